; nsw is copied from (x + c) << 2 to x << 2, which overflows.
; lanediff: => differs new-ub
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, <4 x i32> %i) {
  %low = and <4 x i32> %i, <i32 3, i32 3, i32 3, i32 3>
  %v = add <4 x i32> %low, <i32 536870911, i32 536870911, i32 536870911, i32 536870911>
  %x = freeze <4 x i32> %v
  %sum = add <4 x i32> %x, <i32 -536870911, i32 -536870911, i32 -536870911, i32 -536870911>
  %o = shl nsw <4 x i32> %sum, <i32 2, i32 2, i32 2, i32 2>
  %w = sext <4 x i32> %o to <4 x i64>
  %p.int = ptrtoint ptr %a to i64
  %p_base.0 = insertelement <4 x i64> poison, i64 %p.int, i32 0
  %p_base = shufflevector <4 x i64> %p_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %p = add <4 x i64> %p_base, %w
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  ret <4 x i32> %r
}
