target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <3 x i8> @kernel(<3 x i8> %0, i16 %1) {
  %3 = bitcast i16 %1 to <1 x i16>
  %.postcast = bitcast <1 x i16> %3 to <3 x i8>
  ret <3 x i8> %.postcast
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <3 x i8> @llvm.genx.wrregioni.v3i8.v2i8.i16.i1(<3 x i8>, <2 x i8>, i32, i32, i32, i16, i32, i1) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <1 x i16> @llvm.genx.wrregioni.v1i16.i16.i16.i1(<1 x i16>, i16, i32, i32, i32, i16, i32, i1) #0

attributes #0 = { nounwind readnone }

!0 = !{i32 11169}
