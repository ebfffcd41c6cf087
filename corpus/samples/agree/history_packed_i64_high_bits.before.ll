; lanediff: => agrees
; Consecutive 64-bit constants just above 2^32.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"

define <4 x i64> @f(<4 x i64> %x) {
  %r = add <4 x i64> %x, <i64 4294967301, i64 4294967302, i64 4294967303, i64 4294967304>
  ret <4 x i64> %r
}
