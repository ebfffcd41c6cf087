; A 64-bit constant is built from a base and a step in 32 bits, and sign-extended.
; lanediff: --igc GenXPostLegalization => differs wrong-value
; lanediff: => differs wrong-value
; lanediff: --pass constants => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <2 x i64> @kernel() {
  ret <2 x i64> <i64 2952790005, i64 0>
}
