; Constant offsets for each row are taken for one for each lane, so the direct region has another width.
; lanediff: --igc GenXRegionCollapsing => differs wrong-value
; lanediff: => differs wrong-value
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <2 x i8> @kernel(<3 x i8> %0) {
  %2 = call <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.v1i16(<3 x i8> %0, i32 0, i32 2, i32 1, <1 x i16> <i16 1>, i32 undef)
  ret <2 x i8> %2
}

declare <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.v1i16(<3 x i8>, i32, i32, i32, <1 x i16>, i32) nounwind readnone
