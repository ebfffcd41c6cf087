; A constant mask reaches a join through an integer, in another block.
; lanediff: --igc GenXEarlySimdCFConformance => differs crash
; lanediff: --pass simdcf => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <1 x i1> @kernel(<1 x i1> %0, i1 %1, <1 x i1> %2, <1 x i1> %3) {
  %5 = bitcast <32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true> to i32
  br i1 %1, label %8, label %6

6:
  br label %7

7:
  ret <1 x i1> %3

8:
  %9 = bitcast i32 %5 to <32 x i1>
  %10 = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v1i1(<32 x i1> %9, <1 x i1> %0)
  ret <1 x i1> %2
}

declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v1i1(<32 x i1>, <1 x i1>) nounwind
