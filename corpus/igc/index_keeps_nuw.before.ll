; A constant is moved out of `(x + c) * k`, and the product keeps `nuw` or `nsw`.
; lanediff: --igc GenXRegionCollapsing => differs wrong-value
; lanediff: => differs wrong-value
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i16 @kernel(<2 x i16> %0, i16 %1, i16 %2) {
  %4 = add i16 %1, %2
  %5 = add i16 %4, 1
  %6 = mul nuw i16 %5, 2
  %7 = call i16 @llvm.genx.rdregioni.i16.v2i16.i16(<2 x i16> %0, i32 0, i32 1, i32 0, i16 %6, i32 0)
  ret i16 %7
}

declare i16 @llvm.genx.rdregioni.i16.v2i16.i16(<2 x i16>, i32, i32, i32, i16, i32) nounwind readnone
