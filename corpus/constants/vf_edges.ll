; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; 0.125 is the one value of its shape that VF lacks; -0.0 is not 0.0.
target triple = "genx64-unknown-unknown"

define <8 x float> @f() {
  ret <8 x float> <float 0.125, float 0.1328125, float 31.0, float -0.0, float 32.0, float -0.125, float 1.03125, float 0.0>
}
