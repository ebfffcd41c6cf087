; The ends of UV.
; lanediff: => agrees
; lanediff: --machine => agrees
define <4 x i8> @f(<4 x i8> %a) {
  %r = add <4 x i8> %a, <i8 15, i8 0, i8 8, i8 7>
  ret <4 x i8> %r
}
