; A phi without users has no type to take.
; lanediff: --pass simplify => agrees
; fires:
define i32 @f(i32 %a, i1 %p) {
entry:
  br i1 %p, label %side, label %join
side:
  br label %join
join:
  %v = phi <2 x i16> [ <i16 1, i16 2>, %entry ], [ zeroinitializer, %side ]
  ret i32 %a
}
