; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <4 x i8> @f(<4 x i8> %a) {
  %r = add <4 x i8> %a, <i8 -128, i8 127, i8 127, i8 -128>
  ret <4 x i8> %r
}

