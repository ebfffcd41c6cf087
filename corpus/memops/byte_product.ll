; Part of a multiplier comes out of an i8 product.
; lanediff: --pass memops => agrees
; fires: base-offsets scale-4 narrow-offsets
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, <4 x i8> %i) {
  %o = mul nsw <4 x i8> %i, <i8 12, i8 12, i8 12, i8 12>
  %w = sext <4 x i8> %o to <4 x i64>
  %p.int = ptrtoint ptr %a to i64
  %p_base.0 = insertelement <4 x i64> poison, i64 %p.int, i32 0
  %p_base = shufflevector <4 x i64> %p_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %p = add <4 x i64> %p_base, %w
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  ret <4 x i32> %r
}

!lanediff.ispc = !{!0}
!0 = !{!"--target=avx2-i32x4"}
