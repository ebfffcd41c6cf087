; Each scalar phi takes the other as its input.
; lanediff: --pass simplify => agrees
; fires: scalarize-phi
define i32 @f(i32 %a, i2 %n) {
entry:
  %first = insertelement <2 x i32> <i32 0, i32 9>, i32 %a, i32 0
  br label %loop
loop:
  %v = phi <2 x i32> [ %first, %entry ], [ %swapped, %loop ]
  %i = phi i2 [ 0, %entry ], [ %next, %loop ]
  %x = extractelement <2 x i32> %v, i1 false
  %y = extractelement <2 x i32> %v, i1 true
  %half = insertelement <2 x i32> poison, i32 %y, i32 0
  %swapped = insertelement <2 x i32> %half, i32 %x, i32 1
  %next = add i2 %i, 1
  %more = icmp ne i2 %i, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %x
}
