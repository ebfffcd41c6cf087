define <32 x i32> @f(<32 x i32> %a, i1 %c) {
  %r = select i1 %c, <32 x i32> %a, <32 x i32> zeroinitializer
  ret <32 x i32> %r
}
