; Two reads are merged by adding offsets, though the inner one starts in the middle of a row of a 2D outer one.
; lanediff: --igc GenXRegionCollapsing => differs wrong-value
; lanediff: => differs wrong-value
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <4 x i8> @kernel(<10 x i8> %0) {
  %2 = call <6 x i8> @llvm.genx.rdregioni.v6i8.v10i8.i16(<10 x i8> %0, i32 4, i32 2, i32 1, i16 0, i32 undef)
  %3 = call <4 x i8> @llvm.genx.rdregioni.v4i8.v6i8.i16(<6 x i8> %2, i32 0, i32 4, i32 1, i16 1, i32 undef)
  ret <4 x i8> %3
}

declare <6 x i8> @llvm.genx.rdregioni.v6i8.v10i8.i16(<10 x i8>, i32, i32, i32, i16, i32) nounwind readnone

declare <4 x i8> @llvm.genx.rdregioni.v4i8.v6i8.i16(<6 x i8>, i32, i32, i32, i16, i32) nounwind readnone
