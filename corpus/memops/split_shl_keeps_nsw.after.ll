declare <4 x i32> @__pseudo_gather_factored_base_offsets32_i32(ptr, <4 x i32>, i32, <4 x i32>, <4 x i32>)

define <4 x i32> @f(ptr %a, <4 x i32> %i) {
  %low = and <4 x i32> %i, <i32 3, i32 3, i32 3, i32 3>
  %v = add <4 x i32> %low, <i32 536870911, i32 536870911, i32 536870911, i32 536870911>
  %x = freeze <4 x i32> %v
  %o = shl nsw <4 x i32> %x, <i32 2, i32 2, i32 2, i32 2>
  %r = call <4 x i32> @__pseudo_gather_factored_base_offsets32_i32(ptr %a, <4 x i32> %o, i32 1, <4 x i32> <i32 -2147483644, i32 -2147483644, i32 -2147483644, i32 -2147483644>, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  ret <4 x i32> %r
}
