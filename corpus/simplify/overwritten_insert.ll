; The latest insert into a lane wins.
; lanediff: --pass simplify => agrees
; fires: extract-to-select
define i32 @f(i32 %a, i32 %b, i32 %c, i1 %p) {
  %v0 = insertelement <2 x i32> undef, i32 %a, i32 0
  %v1 = insertelement <2 x i32> %v0, i32 %b, i32 1
  %v2 = insertelement <2 x i32> %v1, i32 %c, i32 1
  %i = zext i1 %p to i32
  %r = extractelement <2 x i32> %v2, i32 %i
  ret i32 %r
}
