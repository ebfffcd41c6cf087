; A truncation to less than a byte becomes a region.
; lanediff: --igc GenXRegionCollapsing => differs crash
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i7 @kernel(<2 x i8> %0) {
  %2 = call i8 @llvm.genx.rdregioni.i8.v2i8.i16(<2 x i8> %0, i32 0, i32 1, i32 0, i16 0, i32 undef)
  %3 = trunc i8 %2 to i7
  ret i7 %3
}

declare i8 @llvm.genx.rdregioni.i8.v2i8.i16(<2 x i8>, i32, i32, i32, i16, i32) nounwind readnone
