; A logic operation takes no UV.
; lanediff: => agrees
; lanediff: --machine => differs illegal
define <8 x i16> @f(<8 x i16> %a) {
  %c = call <8 x i16> @llvm.genx.constanti.v8i16(<8 x i16> <i16 0, i16 1, i16 2, i16 3, i16 4, i16 5, i16 6, i16 7>)
  %r = xor <8 x i16> %a, %c
  ret <8 x i16> %r
}

declare <8 x i16> @llvm.genx.constanti.v8i16(<8 x i16>)
