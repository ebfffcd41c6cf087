; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @f(<8 x i32> %a) {
  %r = add <8 x i32> %a, <i32 100, i32 130, i32 160, i32 190, i32 220, i32 250, i32 280, i32 550>
  ret <8 x i32> %r
}

