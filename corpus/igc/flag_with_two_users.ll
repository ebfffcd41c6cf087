; A goto's flag has a user besides its branch.
; lanediff: --igc GenXEarlySimdCFConformance => differs crash
; lanediff: --pass simdcf => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define void @kernel(<32 x i1> %0) {
  %2 = call { <32 x i1>, <32 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v32i1(<32 x i1> zeroinitializer, <32 x i1> zeroinitializer, <32 x i1> %0)
  %3 = extractvalue { <32 x i1>, <32 x i1>, i1 } %2, 2
  %4 = zext i1 %3 to i8
  br i1 %3, label %5, label %5

5:
  ret void
}

declare { <32 x i1>, <32 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v32i1(<32 x i1>, <32 x i1>, <32 x i1>) nounwind readnone
