; A user of a goto's mask is cloned for both edges, above the instruction that computes the mask.
; lanediff: --igc GenXEarlySimdCFConformance => differs invalid-ir
; lanediff: => differs invalid-ir
; lanediff: --pass simdcf => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <32 x i8> @kernel(<32 x i8> %0, <32 x i8> %1, <32 x i1> %2) {
  %4 = call { <32 x i1>, <32 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v32i1(<32 x i1> zeroinitializer, <32 x i1> zeroinitializer, <32 x i1> %2)
  %5 = extractvalue { <32 x i1>, <32 x i1>, i1 } %4, 0
  %6 = select <32 x i1> %5, <32 x i8> %1, <32 x i8> %0
  ret <32 x i8> %6
}

declare { <32 x i1>, <32 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v32i1(<32 x i1>, <32 x i1>, <32 x i1>) nounwind readnone
