target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

@g0 = global <1 x i8> zeroinitializer, align 32 #0

define <1 x i8> @kernel(<1 x i8> %0) {
  %2 = call <1 x i8> @llvm.genx.vload.v1i8.p0v1i8(<1 x i8>* @g0)
  call void @llvm.genx.vstore.v1i8.p0v1i8(<1 x i8> %0, <1 x i8>* @g0)
  ret <1 x i8> %2
}

; Function Attrs: nounwind
declare !genx_intrinsic_id !0 <1 x i8> @llvm.genx.vload.v1i8.p0v1i8(<1 x i8>*) #1

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !1 <1 x i8> @llvm.genx.rdregioni.v1i8.v1i8.i16(<1 x i8>, i32, i32, i32, i16, i32) #2

; Function Attrs: nounwind
declare !genx_intrinsic_id !2 void @llvm.genx.vstore.v1i8.p0v1i8(<1 x i8>, <1 x i8>*) #1

attributes #0 = { "genx_volatile" }
attributes #1 = { nounwind }
attributes #2 = { nounwind readnone }

!0 = !{i32 11160}
!1 = !{i32 10964}
!2 = !{i32 11161}
