; A read that is dropped stretches a load of a register variable past a store to it.
; lanediff: --igc GenXRegionCollapsing => differs wrong-value
; lanediff: --machine => differs wrong-value
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

@g0 = global <1 x i8> zeroinitializer, align 32 "genx_volatile"

define <1 x i8> @kernel(<1 x i8> %0) {
  %2 = call <1 x i8> @llvm.genx.vload.v1i8.p0v1i8(<1 x i8>* @g0)
  %3 = call <1 x i8> @llvm.genx.rdregioni.v1i8.v1i8.i16(<1 x i8> %2, i32 0, i32 1, i32 0, i16 0, i32 undef)
  call void @llvm.genx.vstore.v1i8.p0v1i8(<1 x i8> %0, <1 x i8>* @g0)
  ret <1 x i8> %3
}

declare <1 x i8> @llvm.genx.vload.v1i8.p0v1i8(<1 x i8>*) nounwind

declare <1 x i8> @llvm.genx.rdregioni.v1i8.v1i8.i16(<1 x i8>, i32, i32, i32, i16, i32) nounwind readnone

declare void @llvm.genx.vstore.v1i8.p0v1i8(<1 x i8>, <1 x i8>*) nounwind
