; lanediff: => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <8 x i32> @f(<8 x i32> %a, i1 %u) {
entry:
  %c = icmp sgt <8 x i32> %a, zeroinitializer
  %g = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %c)
  %g.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 0
  %g.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 1
  %g.c = extractvalue { <32 x i1>, <8 x i1>, i1 } %g, 2
  br i1 %g.c, label %j1, label %then
then:
  %t.p = shufflevector <32 x i1> %g.em, <32 x i1> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %t = select <8 x i1> %t.p, <8 x i32> <i32 50, i32 50, i32 50, i32 50, i32 50, i32 50, i32 50, i32 50>, <8 x i32> %a
  %h = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> %g.em, <8 x i1> zeroinitializer, <8 x i1> zeroinitializer)
  %h.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 0
  %h.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 1
  %h.c = extractvalue { <32 x i1>, <8 x i1>, i1 } %h, 2
  br i1 %h.c, label %j1, label %x
x:
  br label %j1
j1:
  %v = phi <8 x i32> [ %a, %entry ], [ %t, %then ], [ %t, %x ]
  %e1 = phi <32 x i1> [ %g.em, %entry ], [ %h.em, %then ], [ %h.em, %x ]
  %r1 = phi <8 x i1> [ zeroinitializer, %entry ], [ %h.rm, %then ], [ %h.rm, %x ]
  %j = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %e1, <8 x i1> %g.rm)
  %j.em = extractvalue { <32 x i1>, i1 } %j, 0
  %j.c = extractvalue { <32 x i1>, i1 } %j, 1
  br i1 %j.c, label %j2, label %else
else:
  %e.p = shufflevector <32 x i1> %j.em, <32 x i1> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %e = select <8 x i1> %e.p, <8 x i32> <i32 70, i32 70, i32 70, i32 70, i32 70, i32 70, i32 70, i32 70>, <8 x i32> %v
  br label %j2
j2:
  %r = phi <8 x i32> [ %v, %j1 ], [ %e, %else ]
  %k = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %j.em, <8 x i1> %r1)
  %k.em = extractvalue { <32 x i1>, i1 } %k, 0
  ret <8 x i32> %r
}

declare { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1>, <8 x i1>, <8 x i1>)
declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1>, <8 x i1>)
