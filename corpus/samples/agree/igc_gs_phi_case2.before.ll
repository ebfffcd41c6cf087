; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i32 @f(i32 %a, i32 %b, i1 %p) {
entry:
  %x = bitcast i32 %a to <2 x i16>
  %i0 = insertelement <2 x i16> undef, i16 5, i32 0
  %i1 = insertelement <2 x i16> %i0, i16 6, i32 0
  br i1 %p, label %t, label %j
t:
  br label %j
j:
  %v = phi <2 x i16> [ %i1, %entry ], [ <i16 3, i16 4>, %t ]
  %e = extractelement <2 x i16> %v, i32 0
  %r = zext i16 %e to i32
  ret i32 %r
}


!igc.functions = !{!0}
!0 = !{i32 (i32, i32, i1)* @f, !1}
!1 = !{}
