; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <16 x i32> @f(<2 x i32> %v) {
  %c = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> zeroinitializer, <2 x i32> %v, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  %r = call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32> zeroinitializer, <4 x i32> %c, i32 0, i32 4, i32 2, i16 8, i32 undef, i1 true)
  ret <16 x i32> %r
}

declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
declare <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
