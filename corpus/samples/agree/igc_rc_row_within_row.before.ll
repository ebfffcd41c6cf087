; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @f(<64 x i32> %a) {
  %o = call <32 x i32> @llvm.genx.rdregioni.v32i32.v64i32.i16(<64 x i32> %a, i32 16, i32 8, i32 1, i16 0, i32 undef)
  %r = call <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32> %o, i32 8, i32 2, i32 2, i16 4, i32 undef)
  ret <8 x i32> %r
}

declare <32 x i32> @llvm.genx.rdregioni.v32i32.v64i32.i16(<64 x i32>, i32, i32, i32, i16, i32)
declare <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
