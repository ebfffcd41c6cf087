; The inner read's parent width is kept when the outer read's offset is added to its index.
; lanediff: --igc GenXRegionCollapsing => differs new-ub
; lanediff: => differs new-ub
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <2 x i8> @kernel(<4 x i8> %0, i16 %1) {
  %3 = call <3 x i8> @llvm.genx.rdregioni.v3i8.v4i8.i16(<4 x i8> %0, i32 0, i32 3, i32 1, i16 1, i32 undef)
  %4 = call <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.i16(<3 x i8> %3, i32 0, i32 2, i32 1, i16 %1, i32 2)
  ret <2 x i8> %4
}

declare <3 x i8> @llvm.genx.rdregioni.v3i8.v4i8.i16(<4 x i8>, i32, i32, i32, i16, i32) nounwind readnone

declare <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.i16(<3 x i8>, i32, i32, i32, i16, i32) nounwind readnone
