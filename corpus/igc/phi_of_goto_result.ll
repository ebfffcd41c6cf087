; A goto's whole result passes through a phi.
; lanediff: --igc GenXEarlySimdCFConformance => differs crash
; lanediff: --pass simdcf => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <1 x i8> @kernel(<1 x i1> %0, <1 x i1> %1, <1 x i8> %2, <32 x i1> %3, <1 x i8> %4, <1 x i1> %5, <32 x i1> %6) {
  %8 = call { <32 x i1>, <1 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v1i1(<32 x i1> %3, <1 x i1> %1, <1 x i1> %0)
  br label %9

9:
  %10 = phi { <32 x i1>, <1 x i1>, i1 } [ %8, %7 ]
  %11 = extractvalue { <32 x i1>, <1 x i1>, i1 } %10, 0
  %12 = extractvalue { <32 x i1>, <1 x i1>, i1 } %10, 0
  %13 = shufflevector <32 x i1> %12, <32 x i1> %6, <1 x i32> zeroinitializer
  %14 = call <1 x i8> @llvm.genx.wrregioni.v1i8.v1i8.i16.v1i1(<1 x i8> %2, <1 x i8> %4, i32 0, i32 1, i32 0, i16 0, i32 undef, <1 x i1> %13)
  %15 = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v1i1(<32 x i1> %11, <1 x i1> %5)
  ret <1 x i8> %14
}

declare { <32 x i1>, <1 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v1i1(<32 x i1>, <1 x i1>, <1 x i1>) nounwind readnone

declare <1 x i8> @llvm.genx.wrregioni.v1i8.v1i8.i16.v1i1(<1 x i8>, <1 x i8>, i32, i32, i32, i16, i32, <1 x i1>) nounwind readnone

declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v1i1(<32 x i1>, <1 x i1>) nounwind
