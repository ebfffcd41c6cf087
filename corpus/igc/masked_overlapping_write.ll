; A masked write that hits an element twice becomes a read, a masked merge and a whole write.
; lanediff: --igc-pipeline --inputs 20 => differs wrong-value
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <2 x i16> @kernel(<2 x i16> %0, <2 x i1> %1, <2 x i16> %2) {
  %4 = call <2 x i16> @llvm.genx.wrregioni.v2i16.v2i16.i16.v2i1(<2 x i16> %0, <2 x i16> %2, i32 0, i32 1, i32 0, i16 0, i32 undef, <2 x i1> %1)
  ret <2 x i16> %4
}

declare <2 x i16> @llvm.genx.wrregioni.v2i16.v2i16.i16.v2i1(<2 x i16>, <2 x i16>, i32, i32, i32, i16, i32, <2 x i1>) nounwind readnone
