; The execution mask reaches a callee whose gotos are lowered. Its copy there must stay a select.
; lanediff: --pass simdcf,collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define internal <32 x i1> @helper0(<32 x i1> %0, <32 x i1> %1) {
  %3 = call { <32 x i1>, <32 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v32i1(<32 x i1> %0, <32 x i1> zeroinitializer, <32 x i1> zeroinitializer)
  %4 = extractvalue { <32 x i1>, <32 x i1>, i1 } %3, 1
  %5 = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v32i1(<32 x i1> %1, <32 x i1> %4)
  %6 = extractvalue { <32 x i1>, i1 } %5, 0
  ret <32 x i1> %6
}

define void @kernel(<32 x i1> %0) {
  br label %2

2:
  %3 = phi <32 x i1> [ <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, %1 ], [ %7, %2 ]
  %4 = phi <32 x i1> [ zeroinitializer, %1 ], [ %8, %2 ]
  %5 = call <32 x i1> @helper0(<32 x i1> %3, <32 x i1> zeroinitializer)
  %6 = call { <32 x i1>, <32 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v32i1(<32 x i1> %3, <32 x i1> %4, <32 x i1> %0)
  %7 = extractvalue { <32 x i1>, <32 x i1>, i1 } %6, 0
  %8 = extractvalue { <32 x i1>, <32 x i1>, i1 } %6, 1
  %9 = extractvalue { <32 x i1>, <32 x i1>, i1 } %6, 2
  br i1 %9, label %10, label %2

10:
  %11 = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v32i1(<32 x i1> %7, <32 x i1> %8)
  ret void
}

declare { <32 x i1>, <32 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v32i1(<32 x i1>, <32 x i1>, <32 x i1>) nounwind readnone

declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v32i1(<32 x i1>, <32 x i1>) nounwind
