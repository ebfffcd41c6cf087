; A vector is split into parts, and a write to it has a negative stride.
; lanediff: --igc GenXPostLegalization => differs crash
; lanediff: --pass constants => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <20 x i16> @kernel(<5 x i16> %0) {
  %2 = call <20 x i16> @llvm.genx.wrregioni.v20i16.v5i16.i16.i1(<20 x i16> poison, <5 x i16> %0, i32 0, i32 5, i32 -1, i16 38, i32 undef, i1 true)
  ret <20 x i16> %2
}

declare <20 x i16> @llvm.genx.wrregioni.v20i16.v5i16.i16.i1(<20 x i16>, <5 x i16>, i32, i32, i32, i16, i32, i1) nounwind readnone
