; lanediff: --pass simdcf => agrees
; lanediff: --pass simdcf,simdcf-late => agrees
; A condition may be poison in channels that are off, so lowering must not `and` it with the mask.
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @kernel(<8 x i32> %a, <8 x i32> %b) "CMStackCall" {
entry:
  %c = icmp sgt <8 x i32> %a, zeroinitializer
  %d = icmp sgt <8 x i32> %b, zeroinitializer
  %loose = select <8 x i1> %c, <8 x i1> %d, <8 x i1> poison
  %g = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %c)
  %g.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 0
  %g.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 1
  %g.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 2
  %h = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> %g.em, <8 x i1> %g.rm, <8 x i1> %loose)
  %h.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 0
  %h.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 1
  %h.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 2
  %on = shufflevector <32 x i1> %h.em, <32 x i1> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %result = select <8 x i1> %on, <8 x i32> %b, <8 x i32> %a
  %j = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %h.em, <8 x i1> %h.rm)
  ret <8 x i32> %result
}

declare { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1>, <8 x i1>, <8 x i1>)
declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1>, <8 x i1>)
