; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <16 x i32> @f(<2 x i16> %v) {
  %c = call <8 x i16> @llvm.genx.wrregioni.v8i16.v2i16.i16.i1(<8 x i16> zeroinitializer, <2 x i16> %v, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  %b = bitcast <8 x i16> %c to <4 x i32>
  %r = call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32> zeroinitializer, <4 x i32> %b, i32 0, i32 4, i32 2, i16 8, i32 undef, i1 true)
  ret <16 x i32> %r
}

declare <8 x i16> @llvm.genx.wrregioni.v8i16.v2i16.i16.i1(<8 x i16>, <2 x i16>, i32, i32, i32, i16, i32, i1)
declare <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
