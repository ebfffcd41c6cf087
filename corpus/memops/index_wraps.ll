; The index may wrap between an inactive lane 0 and the active lanes.
; lanediff: --pass memops => agrees
; fires: linear-load anchored-index
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, i32 %k, <4 x i1> %on) {
  %s.0 = insertelement <4 x i32> poison, i32 %k, i32 0
  %s = shufflevector <4 x i32> %s.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %i = add <4 x i32> %s, <i32 0, i32 1, i32 2, i32 3>
  %w = sext <4 x i32> %i to <4 x i64>
  %back = add <4 x i64> %w, <i64 2147483648, i64 2147483648, i64 2147483648, i64 2147483648>
  %o = shl <4 x i64> %back, <i64 2, i64 2, i64 2, i64 2>
  %p.int = ptrtoint ptr %a to i64
  %p_base.0 = insertelement <4 x i64> poison, i64 %p.int, i32 0
  %p_base = shufflevector <4 x i64> %p_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %p = add <4 x i64> %p_base, %o
  %m = sext <4 x i1> %on to <4 x i32>
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> %m)
  ret <4 x i32> %r
}

!lanediff.ispc = !{!0}
!0 = !{!"--target=sse4-i32x4"}
