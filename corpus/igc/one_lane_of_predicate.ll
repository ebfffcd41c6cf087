; A write is masked by the second lane of a two-lane predicate.
; lanediff: --igc-pipeline --inputs 20 => differs crash
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <1 x i8> @kernel(<1 x i8> %0, <2 x i1> %1, <1 x i8> %2, <2 x i1> %3) {
  %5 = shufflevector <2 x i1> %1, <2 x i1> %3, <1 x i32> <i32 1>
  %6 = call <1 x i8> @llvm.genx.wrregioni.v1i8.v1i8.i16.v1i1(<1 x i8> %2, <1 x i8> %0, i32 0, i32 1, i32 0, i16 0, i32 undef, <1 x i1> %5)
  ret <1 x i8> %6
}

declare <1 x i8> @llvm.genx.wrregioni.v1i8.v1i8.i16.v1i1(<1 x i8>, <1 x i8>, i32, i32, i32, i16, i32, <1 x i1>) nounwind readnone
