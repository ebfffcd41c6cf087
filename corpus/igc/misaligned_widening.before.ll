; A widening bitcast is moved above a read whose offset is no multiple of the wider element.
; lanediff: --igc GenXRegionCollapsing => differs new-ub
; lanediff: => differs new-ub
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i32 @kernel(<4 x i16> %0) {
  %2 = call <2 x i16> @llvm.genx.rdregioni.v2i16.v4i16.i16(<4 x i16> %0, i32 0, i32 2, i32 1, i16 2, i32 undef)
  %3 = bitcast <2 x i16> %2 to i32
  ret i32 %3
}

declare <2 x i16> @llvm.genx.rdregioni.v2i16.v4i16.i16(<4 x i16>, i32, i32, i32, i16, i32) nounwind readnone
