target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <4 x i8> @kernel(<10 x i8> %0) {
  %.regioncollapsed = call <4 x i8> @llvm.genx.rdregioni.v4i8.v10i8.i16(<10 x i8> %0, i32 4, i32 2, i32 1, i16 1, i32 undef)
  ret <4 x i8> %.regioncollapsed
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <6 x i8> @llvm.genx.rdregioni.v6i8.v10i8.i16(<10 x i8>, i32, i32, i32, i16, i32) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <4 x i8> @llvm.genx.rdregioni.v4i8.v6i8.i16(<6 x i8>, i32, i32, i32, i16, i32) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <4 x i8> @llvm.genx.rdregioni.v4i8.v10i8.i16(<10 x i8>, i32, i32, i32, i16, i32) #0

attributes #0 = { nounwind readnone }

!0 = !{i32 10964}
