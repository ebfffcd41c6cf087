; A read of the region just written gets the written value, though the write hits an element twice.
; lanediff: --igc GenXRegionCollapsing => differs wrong-value
; lanediff: => differs wrong-value
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <2 x i8> @kernel(<2 x i8> %0, <3 x i8> %1) {
  %3 = call <3 x i8> @llvm.genx.wrregioni.v3i8.v2i8.i16.i1(<3 x i8> %1, <2 x i8> %0, i32 0, i32 1, i32 0, i16 2, i32 undef, i1 true)
  %4 = call <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.i16(<3 x i8> %3, i32 0, i32 1, i32 0, i16 2, i32 undef)
  ret <2 x i8> %4
}

declare <3 x i8> @llvm.genx.wrregioni.v3i8.v2i8.i16.i1(<3 x i8>, <2 x i8>, i32, i32, i32, i16, i32, i1) nounwind readnone

declare <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.i16(<3 x i8>, i32, i32, i32, i16, i32) nounwind readnone
