; An insert beyond the last lane makes the whole vector poison.
; lanediff: --pass simplify => agrees
; fires:
define i32 @f(i32 %a, i1 %p) {
entry:
  %x = insertelement <2 x i32> undef, i32 %a, i32 70
  br i1 %p, label %side, label %join
side:
  br label %join
join:
  %v = phi <2 x i32> [ %x, %entry ], [ zeroinitializer, %side ]
  %r = extractelement <2 x i32> %v, i32 0
  ret i32 %r
}
