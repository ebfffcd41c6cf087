; A destination is cast to a wider element that does not divide its size.
; lanediff: --igc GenXRegionCollapsing => differs invalid-ir
; lanediff: => differs invalid-ir
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <3 x i8> @kernel(<3 x i8> %0, i16 %1) {
  %3 = bitcast i16 %1 to <2 x i8>
  %4 = call <3 x i8> @llvm.genx.wrregioni.v3i8.v2i8.i16.i1(<3 x i8> %0, <2 x i8> %3, i32 0, i32 2, i32 1, i16 0, i32 undef, i1 true)
  ret <3 x i8> %4
}

declare <3 x i8> @llvm.genx.wrregioni.v3i8.v2i8.i16.i1(<3 x i8>, <2 x i8>, i32, i32, i32, i16, i32, i1) nounwind readnone
