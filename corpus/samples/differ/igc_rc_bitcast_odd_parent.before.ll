; lanediff: => differs
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <1 x i32> @f(<3 x i16> %a) {
  %o = call <2 x i16> @llvm.genx.rdregioni.v2i16.v3i16.i16(<3 x i16> %a, i32 0, i32 2, i32 1, i16 0, i32 undef)
  %r = bitcast <2 x i16> %o to <1 x i32>
  ret <1 x i32> %r
}

declare <2 x i16> @llvm.genx.rdregioni.v2i16.v3i16.i16(<3 x i16>, i32, i32, i32, i16, i32)
