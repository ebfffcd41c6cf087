define <4 x i32> @f(ptr %a, i32 %k) {
  %start = shl i32 %k, 2
  %q = ashr i32 %start, 3
  %o = shl i32 %q, 2
  %p = getelementptr i8, ptr %a, i32 %o
  %one = load i32, ptr %p
  %r.0 = insertelement <4 x i32> poison, i32 %one, i32 0
  %r = shufflevector <4 x i32> %r.0, <4 x i32> poison, <4 x i32> zeroinitializer
  ret <4 x i32> %r
}
