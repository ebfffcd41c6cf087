; The code of 0.125 is taken by zero.
; lanediff: => agrees
; lanediff: --machine => differs illegal
define <4 x float> @f(<4 x float> %a) {
  %r = fadd <4 x float> %a, <float 0.125, float 2.0, float 0.0, float 1.0>
  ret <4 x float> %r
}
