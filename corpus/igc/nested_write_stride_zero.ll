; Nested indirect writes are merged through a region whose stride is 0.
; lanediff: --igc GenXRegionCollapsing => differs crash
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <14 x i8> @kernel(<14 x i8> %0, <2 x i8> %1, i16 %2, i16 %3) {
  %5 = call <14 x i8> @llvm.genx.rdregioni.v14i8.v14i8.i16(<14 x i8> %0, i32 3, i32 7, i32 0, i16 %3, i32 undef)
  %6 = call <14 x i8> @llvm.genx.wrregioni.v14i8.v2i8.i16.i1(<14 x i8> %5, <2 x i8> %1, i32 0, i32 1, i32 0, i16 %2, i32 undef, i1 true)
  %7 = call <14 x i8> @llvm.genx.wrregioni.v14i8.v14i8.i16.i1(<14 x i8> %0, <14 x i8> %6, i32 3, i32 7, i32 0, i16 %3, i32 undef, i1 true)
  ret <14 x i8> %7
}

declare <14 x i8> @llvm.genx.rdregioni.v14i8.v14i8.i16(<14 x i8>, i32, i32, i32, i16, i32) nounwind readnone

declare <14 x i8> @llvm.genx.wrregioni.v14i8.v2i8.i16.i1(<14 x i8>, <2 x i8>, i32, i32, i32, i16, i32, i1) nounwind readnone

declare <14 x i8> @llvm.genx.wrregioni.v14i8.v14i8.i16.i1(<14 x i8>, <14 x i8>, i32, i32, i32, i16, i32, i1) nounwind readnone
