define <8 x i16> @f(<8 x i16> %a) {
  %r = add <8 x i16> %a, <i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7>
  ret <8 x i16> %r
}
