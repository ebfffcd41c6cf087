define <4 x i8> @f(<4 x i8> %a) {
  %c = call <4 x i8> @llvm.genx.constanti.v4i8(<4 x i8> <i8 15, i8 0, i8 8, i8 7>)
  %r = add <4 x i8> %a, %c
  ret <4 x i8> %r
}

declare <4 x i8> @llvm.genx.constanti.v4i8(<4 x i8>)
