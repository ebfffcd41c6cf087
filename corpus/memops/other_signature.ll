; A builtin that is declared with another signature cannot be called.
; lanediff: --pass memops => agrees
; fires: factored-offsets constant-offsets narrow-offsets
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)
declare <8 x i32> @__masked_load_i32(ptr, <8 x i32>)

define <4 x i32> @f(ptr %a, <4 x i1> %on) {
  %p.int = ptrtoint ptr %a to i64
  %p_base.0 = insertelement <4 x i64> poison, i64 %p.int, i32 0
  %p_base = shufflevector <4 x i64> %p_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %p = add <4 x i64> %p_base, <i64 0, i64 4, i64 8, i64 12>
  %m = sext <4 x i1> %on to <4 x i32>
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> %m)
  ret <4 x i32> %r
}

!lanediff.ispc = !{!0}
!0 = !{!"--target=sse4-i32x4"}
