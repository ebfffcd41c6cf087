; A cast between pointer types is moved above a read, with the wrong number of lanes.
; lanediff: --igc GenXRegionCollapsing => differs invalid-ir
; lanediff: => differs invalid-ir
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define void @kernel(<1 x void ()*> %0) {
  %2 = call void ()* @llvm.genx.rdregioni.p0f_isVoidf.v1p0f_isVoidf.i16(<1 x void ()*> %0, i32 0, i32 1, i32 0, i16 0, i32 undef)
  %3 = bitcast void ()* %2 to i32*
  call void @llvm.genx.output.1.p0i32(i32* %3)
  ret void
}

declare void ()* @llvm.genx.rdregioni.p0f_isVoidf.v1p0f_isVoidf.i16(<1 x void ()*>, i32, i32, i32, i16, i32) nounwind readnone

declare void @llvm.genx.output.1.p0i32(i32*) nounwind
