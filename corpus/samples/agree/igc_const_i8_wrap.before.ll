; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i8> @f(<8 x i8> %a) {
  %r = add <8 x i8> %a, <i8 -128, i8 -111, i8 -94, i8 127, i8 110, i8 93, i8 -9, i8 8>
  ret <8 x i8> %r
}

