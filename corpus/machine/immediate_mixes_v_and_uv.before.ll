; -1 needs V and 8 needs UV.
; lanediff: => agrees
; lanediff: --machine => differs illegal
define <8 x i32> @f(<8 x i32> %a) {
  %r = add <8 x i32> %a, <i32 -1, i32 8, i32 0, i32 1, i32 2, i32 3, i32 4, i32 5>
  ret <8 x i32> %r
}
