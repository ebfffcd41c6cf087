define <16 x i16> @f(<16 x i16> %a) {
  %c = call <16 x i16> @llvm.genx.constanti.v16i16(<16 x i16> <i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7, i16 8, i16 9, i16 10, i16 11, i16 12, i16 13, i16 14, i16 15>)
  %r = add <16 x i16> %a, %c
  ret <16 x i16> %r
}

declare <16 x i16> @llvm.genx.constanti.v16i16(<16 x i16>)
