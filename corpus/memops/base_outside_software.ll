; A software gather would read this base, which is outside the buffer.
; lanediff: --pass memops => agrees
; fires:
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, i64 %far, <4 x i64> %i, <4 x i1> %on) {
  %b = getelementptr i8, ptr %a, i64 %far
  %back.0 = insertelement <4 x i64> poison, i64 %far, i32 0
  %back = shufflevector <4 x i64> %back.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %small = and <4 x i64> %i, <i64 60, i64 60, i64 60, i64 60>
  %o = sub <4 x i64> %small, %back
  %p.int = ptrtoint ptr %b to i64
  %p_base.0 = insertelement <4 x i64> poison, i64 %p.int, i32 0
  %p_base = shufflevector <4 x i64> %p_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %p = add <4 x i64> %p_base, %o
  %m = sext <4 x i1> %on to <4 x i32>
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> %m)
  ret <4 x i32> %r
}

!lanediff.ispc = !{!0}
!0 = !{!"--target=sse4-i32x4"}
