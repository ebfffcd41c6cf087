; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i32 @f(i32 %a, i32 %b, i32 %c, i1 %p) {
  %v0 = insertelement <2 x i32> undef, i32 %a, i32 0
  %v1 = insertelement <2 x i32> %v0, i32 %b, i32 1
  %i = zext i1 %p to i32
  %r = extractelement <2 x i32> %v1, i32 %i
  ret i32 %r
}


!igc.functions = !{!0}
!0 = !{i32 (i32, i32, i32, i1)* @f, !1}
!1 = !{}
