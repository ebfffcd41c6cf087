; lanediff: => differs
; An all-constant region write whose mask turns the second lane off.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"

define <4 x i32> @f(<4 x i32> %x) {
  %c = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.v2i1(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <2 x i32> <i32 50, i32 60>, i32 0, i32 2, i32 1, i16 4, i32 undef, <2 x i1> <i1 true, i1 false>)
  %r = add <4 x i32> %x, %c
  ret <4 x i32> %r
}

declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.v2i1(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, <2 x i1>)
