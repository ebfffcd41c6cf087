; lanediff: --pass simdcf => agrees
; lanediff: --pass simdcf-late => agrees
; A phi of whole join results, with the mask extracted from it twice.
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @kernel(<8 x i32> %a, <8 x i32> %b, i1 %u) {
entry:
  %c = icmp sgt <8 x i32> %a, zeroinitializer
  %d = icmp sgt <8 x i32> %b, zeroinitializer
  br i1 %u, label %left, label %right
left:
  %g = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %c)
  %g.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 0
  %g.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 1
  %g.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 2
  %j = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %g.em, <8 x i1> %g.rm)
  br label %end
right:
  %h = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %d)
  %h.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 0
  %h.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 1
  %h.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 2
  %k = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %h.em, <8 x i1> %h.rm)
  br label %end
end:
  %both = phi { <32 x i1>, i1 } [ %j, %left ], [ %k, %right ]
  %first = extractvalue { <32 x i1>, i1 } %both, 0
  %second = extractvalue { <32 x i1>, i1 } %both, 0
  %p = shufflevector <32 x i1> %first, <32 x i1> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %q = shufflevector <32 x i1> %second, <32 x i1> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %x = select <8 x i1> %p, <8 x i32> %a, <8 x i32> %b
  %y = select <8 x i1> %q, <8 x i32> %x, <8 x i32> %b
  ret <8 x i32> %y
}

declare { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1>, <8 x i1>, <8 x i1>)
declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1>, <8 x i1>)
