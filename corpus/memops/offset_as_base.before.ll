; A loaded offset is taken for the base, which inactive lanes then read.
; lanediff: => agrees
; lanediff: --machine => differs new-ub
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>)

define <4 x i32> @f(ptr %a, ptr %count, <4 x i1> %on) {
  %n = load i64, ptr %count
  %skip = and i64 %n, 60
  store i64 %skip, ptr %count
  %k = load i64, ptr %count
  %s.0 = insertelement <4 x i64> poison, i64 %k, i32 0
  %s = shufflevector <4 x i64> %s.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %o.int = ptrtoint ptr %a to i64
  %o_base.0 = insertelement <4 x i64> poison, i64 %o.int, i32 0
  %o_base = shufflevector <4 x i64> %o_base.0, <4 x i64> poison, <4 x i32> zeroinitializer
  %o = add <4 x i64> %o_base, <i64 0, i64 8, i64 16, i64 24>
  %p = add <4 x i64> %s, %o
  %m = sext <4 x i1> %on to <4 x i32>
  %r = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %p, <4 x i32> %m)
  ret <4 x i32> %r
}
