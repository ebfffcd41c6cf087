; The constant folder is given `zeroinitializer` as the vector of offsets.
; lanediff: --igc GenXRegionCollapsing => differs crash
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <2 x i8> @kernel() {
  %1 = call <2 x i8> @llvm.genx.rdregioni.v2i8.v2i8.v1i16(<2 x i8> zeroinitializer, i32 0, i32 2, i32 1, <1 x i16> zeroinitializer, i32 undef)
  ret <2 x i8> %1
}

declare <2 x i8> @llvm.genx.rdregioni.v2i8.v2i8.v1i16(<2 x i8>, i32, i32, i32, <1 x i16>, i32) nounwind readnone
