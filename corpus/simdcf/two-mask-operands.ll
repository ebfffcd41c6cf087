; lanediff: --pass simdcf => agrees
; lanediff: --pass simdcf,simdcf-late => agrees
; The hardware's mask can be the condition of a select, but not its data as well.
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i32 @kernel(<8 x i32> %a, i32 %b) {
entry:
  %c = icmp sgt <8 x i32> %a, zeroinitializer
  %other = bitcast i32 %b to <32 x i1>
  %g = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %c)
  %g.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 0
  %g.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 1
  %g.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 2
  br i1 %g.none, label %end, label %then
then:
  %both = select <32 x i1> %g.em, <32 x i1> %g.em, <32 x i1> %other
  %bits = bitcast <32 x i1> %both to i32
  br label %end
end:
  %result = phi i32 [ 0, %entry ], [ %bits, %then ]
  %j = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %g.em, <8 x i1> %g.rm)
  ret i32 %result
}

declare { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1>, <8 x i1>, <8 x i1>)
declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1>, <8 x i1>)
