; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <4 x i32> @f(<4 x i32> %a) {
  %r = add <4 x i32> %a, <i32 -2147483648, i32 2147483647, i32 2147483647, i32 -2147483648>
  ret <4 x i32> %r
}

