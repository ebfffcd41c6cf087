; The ends of VF, which Xe2 lacks.
; lanediff: => agrees
; lanediff: --machine => agrees
; lanediff: --machine --target Xe2 => differs illegal
define <4 x float> @f(<4 x float> %a) {
  %r = fadd <4 x float> %a, <float 0.1328125, float -31.0, float -0.0, float 1.0>
  ret <4 x float> %r
}
