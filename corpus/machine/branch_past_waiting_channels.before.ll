; The inner goto is threaded to the outer join, over the one where its channels wait.
; lanediff: => agrees
; lanediff: --machine => differs illegal
define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b) {
entry:
  %c = icmp sgt <8 x i32> %a, zeroinitializer
  %d = icmp sgt <8 x i32> %b, zeroinitializer
  %one = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %c)
  %one.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %one, 0
  %one.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %one, 1
  %one.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %one, 2
  br i1 %one.none, label %outer, label %middle
middle:
  %two = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> %one.em, <8 x i1> zeroinitializer, <8 x i1> %d)
  %two.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %two, 0
  %two.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %two, 1
  %two.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %two, 2
  br i1 %two.none, label %inner, label %then
then:
  %on = call <8 x i1> @llvm.genx.rdpredregion.v8i1.v32i1(<32 x i1> %two.em, i32 0)
  %t = select <8 x i1> %on, <8 x i32> %b, <8 x i32> %a
  br label %inner
inner:
  %s = phi <8 x i32> [ %a, %middle ], [ %t, %then ]
  %first = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %two.em, <8 x i1> %two.rm)
  %first.em = extractvalue { <32 x i1>, i1 } %first, 0
  br label %outer
outer:
  %r = phi <8 x i32> [ %a, %entry ], [ %s, %inner ]
  %em = phi <32 x i1> [ %one.em, %entry ], [ %first.em, %inner ]
  %second = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %em, <8 x i1> %one.rm)
  %second.em = extractvalue { <32 x i1>, i1 } %second, 0
  ret <8 x i32> %r
}

declare <8 x i1> @llvm.genx.rdpredregion.v8i1.v32i1(<32 x i1>, i32)
declare { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1>, <8 x i1>, <8 x i1>)
declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1>, <8 x i1>)
