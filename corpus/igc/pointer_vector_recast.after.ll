target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define void @kernel(<1 x void ()*> %0) {
  %2 = bitcast <1 x void ()*> %0 to <0 x i32*>
  %3 = call i32* @llvm.genx.rdregioni.p0i32.v0p0i32.i16(<0 x i32*> %2, i32 0, i32 1, i32 1, i16 0, i32 undef)
  call void @llvm.genx.output.1.p0i32(i32* %3)
  ret void
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 void ()* @llvm.genx.rdregioni.p0f_isVoidf.v1p0f_isVoidf.i16(<1 x void ()*>, i32, i32, i32, i16, i32) #0

; Function Attrs: nounwind
declare !genx_intrinsic_id !1 void @llvm.genx.output.1.p0i32(i32*) #1

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 i32* @llvm.genx.rdregioni.p0i32.v0p0i32.i16(<0 x i32*>, i32, i32, i32, i16, i32) #0

attributes #0 = { nounwind readnone }
attributes #1 = { nounwind }

!0 = !{i32 10964}
!1 = !{i32 10940}
