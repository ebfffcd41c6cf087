; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @f(<32 x i32> %a, <2 x i16> %i) {
  %r = call <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.v2i16(<32 x i32> %a, i32 0, i32 4, i32 0, <2 x i16> %i, i32 undef)
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.v2i16(<32 x i32>, i32, i32, i32, <2 x i16>, i32)
