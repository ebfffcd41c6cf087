; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @f(<8 x i32> %a, <4 x i32> %v, <4 x i32> %w, <4 x i1> %m, <4 x i1> %n, i16 %i, i16 %j) {
  %b = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %a, <4 x i32> %v, i32 0, i32 4, i32 1, i16 %i, i32 undef, i1 true)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %b, <4 x i32> %w, i32 0, i32 4, i32 1, i16 %i, i32 undef, i1 true)
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
