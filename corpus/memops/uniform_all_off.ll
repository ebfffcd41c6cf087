; With every lane off, the address may be anything.
; lanediff: --pass memops => agrees
; fires: guarded-uniform-load
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, i64 %k, <4 x i1> %on) {
  %o.0 = insertelement <4 x i64> poison, i64 %k, i32 0
  %o = shufflevector <4 x i64> %o.0, <4 x i64> poison, <4 x i32> zeroinitializer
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
