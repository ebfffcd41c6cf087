; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; Lanes near the ends of their range, whose differences overflow.
target triple = "genx64-unknown-unknown"

define <4 x i64> @wide(<4 x i64> %a) {
  %r = add <4 x i64> %a, <i64 -9223372036854775808, i64 9223372036854775807, i64 -9223372036854775807, i64 9223372036854775806>
  ret <4 x i64> %r
}

define <8 x i16> @across_the_sign(<8 x i16> %a) {
  %r = xor <8 x i16> %a, <i16 32764, i16 32765, i16 32766, i16 32767, i16 -32768, i16 -32767, i16 -32766, i16 -32765>
  ret <8 x i16> %r
}
