; Lane 0 may be inactive and poison, so the scalar address must carry no nsw.
; lanediff: --pass memops => agrees
; fires: linear-load
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, i32 %k, <4 x i1> %on) {
  %s.0 = insertelement <4 x i32> poison, i32 %k, i32 0
  %s = shufflevector <4 x i32> %s.0, <4 x i32> poison, <4 x i32> zeroinitializer
  %i = add nsw <4 x i32> %s, <i32 -3, i32 -2, i32 -1, i32 0>
  %o = shl nsw <4 x i32> %i, <i32 2, i32 2, i32 2, i32 2>
  %w = sext <4 x i32> %o to <4 x i64>
  %p.int = ptrtoint ptr %a to i64
  %p_base.0 = insertelement <4 x i64> poison, i64 %p.int, i32 0
  %p_base = shufflevector <4 x i64> %p_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %p = add <4 x i64> %p_base, %w
  %m = sext <4 x i1> %on to <4 x i32>
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> %m)
  ret <4 x i32> %r
}

!lanediff.ispc = !{!0}
!0 = !{!"--target=sse4-i32x4"}
