; lanediff: --pass simdcf => agrees
; lanediff: --pass simdcf,simdcf-late => agrees
; Hoisting the second store to the dominator would put it before the first.
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @kernel(<8 x i32> %a, <8 x i32> %b, i32* %p) {
entry:
  %c = icmp sgt <8 x i32> %a, zeroinitializer
  %g = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %c)
  %g.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 0
  %g.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 1
  %g.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 2
  br i1 %g.none, label %else, label %then
then:
  store i32 1, i32* %p
  %h = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> %g.em, <8 x i1> zeroinitializer, <8 x i1> zeroinitializer)
  %h.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 0
  %h.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 1
  %h.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 2
  br label %else
else:
  %em = phi <32 x i1> [ %g.em, %entry ], [ %h.em, %then ]
  %rm = phi <8 x i1> [ zeroinitializer, %entry ], [ %h.rm, %then ]
  store i32 2, i32* %p
  %j = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %em, <8 x i1> %g.rm)
  %j.em = extractvalue { <32 x i1>, i1 } %j, 0
  %j.none = extractvalue { <32 x i1>, i1 } %j, 1
  br i1 %j.none, label %end, label %otherwise
otherwise:
  %on = shufflevector <32 x i1> %j.em, <32 x i1> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %masked = select <8 x i1> %on, <8 x i32> %b, <8 x i32> %a
  br label %end
end:
  %result = phi <8 x i32> [ %a, %else ], [ %masked, %otherwise ]
  %k = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %j.em, <8 x i1> %rm)
  ret <8 x i32> %result
}

declare { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1>, <8 x i1>, <8 x i1>)
declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1>, <8 x i1>)
