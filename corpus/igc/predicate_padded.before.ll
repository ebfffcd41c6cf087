; Lanes that are read past the end of a predicate are undef.
; lanediff: => agrees
define <4 x i1> @f(<2 x i1> %p) {
  %r = shufflevector <2 x i1> %p, <2 x i1> undef, <4 x i32> <i32 0, i32 1, i32 undef, i32 undef>
  ret <4 x i1> %r
}
