; lanediff: => agrees
; A phi of two different constant vectors of one type.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"

define <4 x i32> @f(<4 x i32> %x, i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  br label %merge
right:
  br label %merge
merge:
  %k = phi <4 x i32> [ <i32 1, i32 2, i32 3, i32 4>, %left ], [ <i32 1, i32 2, i32 7, i32 4>, %right ]
  %r = add <4 x i32> %x, %k
  ret <4 x i32> %r
}
