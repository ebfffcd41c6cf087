; lanediff: --pass simdcf => agrees
; lanediff: --pass simdcf,simdcf-late => agrees
; The callee takes all channels to be on, but is called while some wait. Only its goto must go.
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define internal <8 x i32> @callee(<8 x i32> %a, <8 x i32> %b) {
entry:
  %c = icmp sgt <8 x i32> %b, zeroinitializer
  %g = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %c)
  %g.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 0
  %g.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 1
  %g.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 2
  br i1 %g.none, label %end, label %then
then:
  %on = shufflevector <32 x i1> %g.em, <32 x i1> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %masked = select <8 x i1> %on, <8 x i32> %b, <8 x i32> %a
  br label %end
end:
  %result = phi <8 x i32> [ %a, %entry ], [ %masked, %then ]
  %j = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %g.em, <8 x i1> %g.rm)
  ret <8 x i32> %result
}

define <8 x i32> @kernel(<8 x i32> %a, <8 x i32> %b) {
entry:
  %c = icmp sgt <8 x i32> %a, zeroinitializer
  %g = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %c)
  %g.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 0
  %g.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 1
  %g.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 2
  br i1 %g.none, label %end, label %then
then:
  %called = call <8 x i32> @callee(<8 x i32> %a, <8 x i32> %b)
  br label %end
end:
  %result = phi <8 x i32> [ %a, %entry ], [ %called, %then ]
  %j = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %g.em, <8 x i1> %g.rm)
  ret <8 x i32> %result
}

declare { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1>, <8 x i1>, <8 x i1>)
declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1>, <8 x i1>)
