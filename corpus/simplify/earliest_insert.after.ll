define i32 @f(i32 %a, i32 %b, i32 %c, i1 %p) {
  %r = select i1 %p, i32 %b, i32 %a
  ret i32 %r
}
