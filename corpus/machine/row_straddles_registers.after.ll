define <4 x i32> @f(<16 x i32> %a, i16 %i) {
  %at = and i16 %i, 12
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %a, i32 4, i32 2, i32 1, i16 %at, i32 undef)
  ret <4 x i32> %r
}

declare <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32>, i32, i32, i32, i16, i32)
