; An element of a register variable is read, and cast to narrower lanes.
; lanediff: --igc-pipeline --inputs 20 => differs crash
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

@g0 = global <2 x i32> zeroinitializer, align 32 "genx_volatile"

define <2 x i16> @kernel(<2 x i16> %0) {
  %2 = call <2 x i32> @llvm.genx.vload.v2i32.p0v2i32(<2 x i32>* @g0)
  %3 = call i32 @llvm.genx.rdregioni.i32.v2i32.i16(<2 x i32> %2, i32 0, i32 1, i32 0, i16 0, i32 undef)
  %4 = bitcast i32 %3 to <2 x i16>
  %5 = add <2 x i16> %0, %4
  ret <2 x i16> %5
}

declare <2 x i32> @llvm.genx.vload.v2i32.p0v2i32(<2 x i32>*) nounwind

declare i32 @llvm.genx.rdregioni.i32.v2i32.i16(<2 x i32>, i32, i32, i32, i16, i32) nounwind readnone
