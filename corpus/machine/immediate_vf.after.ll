define <4 x float> @f(<4 x float> %a) {
  %c = call <4 x float> @llvm.genx.constantf.v4f32(<4 x float> <float 0.1328125, float -31.0, float -0.0, float 1.0>)
  %r = fadd <4 x float> %a, %c
  ret <4 x float> %r
}

declare <4 x float> @llvm.genx.constantf.v4f32(<4 x float>)
