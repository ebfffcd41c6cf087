; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; Vectors without a defined lane, and with one.
target triple = "genx64-unknown-unknown"

define <4 x i32> @none(<4 x i32> %a, <4 x i1> %c) {
  %r = select <4 x i1> %c, <4 x i32> %a, <4 x i32> <i32 undef, i32 poison, i32 poison, i32 undef>
  ret <4 x i32> %r
}

define <4 x i32> @one(<4 x i32> %a) {
  %r = add <4 x i32> %a, <i32 undef, i32 poison, i32 1234, i32 undef>
  ret <4 x i32> %r
}
