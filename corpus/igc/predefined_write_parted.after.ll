target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define void @kernel(<2 x i8> %0, <1 x i16> %1) {
  %.postcast = bitcast <2 x i8> %0 to <1 x i16>
  %3 = call <1 x i16> @llvm.genx.write.predef.reg.v1i16.v1i16(i32 0, <1 x i16> %.postcast)
  ret void
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <1 x i16> @llvm.genx.wrregioni.v1i16.v1i16.i16.i1(<1 x i16>, <1 x i16>, i32, i32, i32, i16, i32, i1) #0

; Function Attrs: nounwind writeonly
declare !genx_intrinsic_id !1 <1 x i16> @llvm.genx.write.predef.reg.v1i16.v1i16(i32, <1 x i16>) #1

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <2 x i8> @llvm.genx.wrregioni.v2i8.v2i8.i16.i1(<2 x i8>, <2 x i8>, i32, i32, i32, i16, i32, i1) #0

attributes #0 = { nounwind readnone }
attributes #1 = { nounwind writeonly }

!0 = !{i32 11169}
!1 = !{i32 11164}
