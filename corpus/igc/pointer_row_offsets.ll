; A read of pointers has constant offsets for each row.
; lanediff: --igc GenXRegionCollapsing => differs crash
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define void ()* @kernel(<7 x void ()*> %0) {
  %2 = call <8 x void ()*> @llvm.genx.rdregioni.v8p0f_isVoidf.v7p0f_isVoidf.v2i16(<7 x void ()*> %0, i32 0, i32 4, i32 1, <2 x i16> <i16 0, i16 24>, i32 undef)
  %3 = call <1 x void ()*> @llvm.genx.rdregioni.v1p0f_isVoidf.v8p0f_isVoidf.i16(<8 x void ()*> %2, i32 0, i32 1, i32 0, i16 0, i32 undef)
  %4 = extractelement <1 x void ()*> %3, i32 0
  ret void ()* %4
}

declare <8 x void ()*> @llvm.genx.rdregioni.v8p0f_isVoidf.v7p0f_isVoidf.v2i16(<7 x void ()*>, i32, i32, i32, <2 x i16>, i32) nounwind readnone

declare <1 x void ()*> @llvm.genx.rdregioni.v1p0f_isVoidf.v8p0f_isVoidf.i16(<8 x void ()*>, i32, i32, i32, i16, i32) nounwind readnone
