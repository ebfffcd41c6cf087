; The region write that feeds a predefined register becomes a bitcast.
; lanediff: --igc GenXRegionCollapsing => differs illegal
; lanediff: --machine => differs illegal
; lanediff: --pass collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define void @kernel(<2 x i8> %0, <1 x i16> %1) {
  %3 = bitcast <2 x i8> %0 to <1 x i16>
  %4 = call <1 x i16> @llvm.genx.wrregioni.v1i16.v1i16.i16.i1(<1 x i16> %1, <1 x i16> %3, i32 0, i32 1, i32 0, i16 0, i32 undef, i1 true)
  %5 = call <1 x i16> @llvm.genx.write.predef.reg.v1i16.v1i16(i32 0, <1 x i16> %4)
  ret void
}

declare <1 x i16> @llvm.genx.wrregioni.v1i16.v1i16.i16.i1(<1 x i16>, <1 x i16>, i32, i32, i32, i16, i32, i1) nounwind readnone

declare <1 x i16> @llvm.genx.write.predef.reg.v1i16.v1i16(i32, <1 x i16>) nounwind
