; The ends of V.
; lanediff: => agrees
; lanediff: --machine => agrees
define <8 x i32> @f(<8 x i32> %a) {
  %r = add <8 x i32> %a, <i32 -8, i32 7, i32 0, i32 -1, i32 1, i32 undef, i32 3, i32 4>
  ret <8 x i32> %r
}
