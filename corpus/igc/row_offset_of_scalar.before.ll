; The same rule gives a scalar read a vector result.
; lanediff: --igc GenXRegionCollapsing => differs invalid-ir
; lanediff: => differs invalid-ir
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i8 @kernel(<2 x i8> %0) {
  %2 = call i8 @llvm.genx.rdregioni.i8.v2i8.v1i16(<2 x i8> %0, i32 0, i32 1, i32 0, <1 x i16> <i16 1>, i32 undef)
  ret i8 %2
}

declare i8 @llvm.genx.rdregioni.i8.v2i8.v1i16(<2 x i8>, i32, i32, i32, <1 x i16>, i32) nounwind readnone
