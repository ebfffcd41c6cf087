; The constant folder adds the vertical stride to offsets that are given for each row.
; lanediff: --igc GenXRegionCollapsing => differs wrong-value
; lanediff: => differs wrong-value
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <4 x i8> @kernel(<4 x i8> %0) {
  %2 = call <4 x i8> @llvm.genx.rdregioni.v4i8.v8i8.v4i16(<8 x i8> <i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 -1>, i32 1, i32 1, i32 0, <4 x i16> <i16 0, i16 0, i16 1, i16 7>, i32 undef)
  %3 = add <4 x i8> %0, %2
  ret <4 x i8> %3
}

declare <4 x i8> @llvm.genx.rdregioni.v4i8.v8i8.v4i16(<8 x i8>, i32, i32, i32, <4 x i16>, i32) nounwind readnone
