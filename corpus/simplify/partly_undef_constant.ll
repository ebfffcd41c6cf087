; The defined half of a constant survives its cast.
; lanediff: --pass simplify => agrees
; fires: retype-phi
define i32 @f(i32 %a, i1 %p) {
entry:
  %x = bitcast i32 %a to <2 x i16>
  br i1 %p, label %side, label %join
side:
  br label %join
join:
  %v = phi <2 x i16> [ %x, %entry ], [ <i16 undef, i16 7>, %side ]
  %r = bitcast <2 x i16> %v to i32
  ret i32 %r
}
