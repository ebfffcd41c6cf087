; On a goto's taken edge the whole mask is taken as zero, though the goto is narrower than it.
; lanediff: --igc GenXEarlySimdCFConformance => differs wrong-value
; lanediff: => differs wrong-value
; lanediff: --pass simdcf => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <32 x i1> @kernel(<1 x i1> %0, <1 x i1> %1) {
  %3 = call { <32 x i1>, <1 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v1i1(<32 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true>, <1 x i1> %1, <1 x i1> %0)
  %4 = extractvalue { <32 x i1>, <1 x i1>, i1 } %3, 0
  ret <32 x i1> %4
}

declare { <32 x i1>, <1 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v1i1(<32 x i1>, <1 x i1>, <1 x i1>) nounwind readnone
