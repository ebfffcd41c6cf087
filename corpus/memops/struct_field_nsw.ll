; Of 12, a scale of 4 comes out, and the field is a constant offset.
; lanediff: --pass memops => agrees
; fires: factored-offsets constant-offsets scale-4 narrow-offsets
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, <4 x i32> %i, <4 x i1> %on) {
  %o = mul nsw <4 x i32> %i, <i32 12, i32 12, i32 12, i32 12>
  %w = sext <4 x i32> %o to <4 x i64>
  %field = add <4 x i64> %w, <i64 8, i64 8, i64 8, i64 8>
  %p.int = ptrtoint ptr %a to i64
  %p_base.0 = insertelement <4 x i64> poison, i64 %p.int, i32 0
  %p_base = shufflevector <4 x i64> %p_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %p = add <4 x i64> %p_base, %field
  %m = sext <4 x i1> %on to <4 x i32>
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> %m)
  ret <4 x i32> %r
}

!lanediff.ispc = !{!0}
!0 = !{!"--target=sse4-i32x4"}
