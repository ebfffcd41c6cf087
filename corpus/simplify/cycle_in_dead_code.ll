; In unreachable code an insert may be its own operand.
; lanediff: --pass simplify => agrees
; fires:
define i32 @f(i32 %a) {
entry:
  br label %join
dead:
  %x = insertelement <2 x i32> %x, i32 %a, i32 0
  br label %join
join:
  %v = phi <2 x i32> [ zeroinitializer, %entry ], [ %x, %dead ]
  %r = extractelement <2 x i32> %v, i32 1
  ret i32 %r
}
