; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @f(<8 x i32> %a) {
  %r = add <8 x i32> %a, <i32 5, i32 1001, i32 5, i32 77777, i32 5, i32 31, i32 5, i32 900001>
  ret <8 x i32> %r
}

