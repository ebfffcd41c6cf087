; From a multiple of 4, a byte index cannot wrap between lanes.
; lanediff: --pass memops => agrees
; fires: linear-load all-on-load
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, i8 %k) {
  %start = shl i8 %k, 2
  %s.0 = insertelement <4 x i8> poison, i8 %start, i32 0
  %s = shufflevector <4 x i8> %s.0, <4 x i8> poison, <4 x i32> zeroinitializer
  %i = add <4 x i8> %s, <i8 0, i8 1, i8 2, i8 3>
  %w = zext <4 x i8> %i to <4 x i64>
  %o = shl <4 x i64> %w, <i64 2, i64 2, i64 2, i64 2>
  %p.int = ptrtoint ptr %a to i64
  %p_base.0 = insertelement <4 x i64> poison, i64 %p.int, i32 0
  %p_base = shufflevector <4 x i64> %p_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %p = add <4 x i64> %p_base, %o
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  ret <4 x i32> %r
}

!lanediff.ispc = !{!0}
!0 = !{!"--target=sse4-i32x4"}
