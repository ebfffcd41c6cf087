; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @f(<8 x i32> %a) {
  %r = add <8 x i32> %a, <i32 undef, i32 1000, i32 undef, i32 7, i32 7, i32 undef, i32 99999, i32 7>
  ret <8 x i32> %r
}

