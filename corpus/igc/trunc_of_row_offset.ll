; A truncation becomes a region, and the read has a vector of offsets.
; lanediff: --igc GenXRegionCollapsing => differs crash
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i8 @kernel(<16 x i64> %0) {
  %2 = call i64 @llvm.genx.rdregioni.i64.v16i64.v1i16(<16 x i64> %0, i32 0, i32 1, i32 0, <1 x i16> <i16 120>, i32 undef)
  %3 = trunc i64 %2 to i8
  ret i8 %3
}

declare i64 @llvm.genx.rdregioni.i64.v16i64.v1i16(<16 x i64>, i32, i32, i32, <1 x i16>, i32) nounwind readnone
