; a + (b - a) is an access to b, so a is no base.
; lanediff: --pass memops => agrees
; fires:
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, ptr %b, <4 x i64> %i) {
  %small = and <4 x i64> %i, <i64 60, i64 60, i64 60, i64 60>
  %from.int = ptrtoint ptr %a to i64
  %from_base.0 = insertelement <4 x i64> poison, i64 %from.int, i32 0
  %from_base = shufflevector <4 x i64> %from_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %from = add <4 x i64> %from_base, zeroinitializer
  %to.int = ptrtoint ptr %b to i64
  %to_base.0 = insertelement <4 x i64> poison, i64 %to.int, i32 0
  %to_base = shufflevector <4 x i64> %to_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %to = add <4 x i64> %to_base, %small
  %o = sub <4 x i64> %to, %from
  %p.int = ptrtoint ptr %a to i64
  %p_base.0 = insertelement <4 x i64> poison, i64 %p.int, i32 0
  %p_base = shufflevector <4 x i64> %p_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %p = add <4 x i64> %p_base, %o
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  ret <4 x i32> %r
}

!lanediff.ispc = !{!0}
!0 = !{!"--target=avx2-i32x4"}
