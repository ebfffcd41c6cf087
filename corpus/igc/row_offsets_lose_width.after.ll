target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <2 x i8> @kernel(<3 x i8> %0) {
  %2 = call <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.i16(<3 x i8> %0, i32 0, i32 1, i32 0, i16 1, i32 undef)
  ret <2 x i8> %2
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.v1i16(<3 x i8>, i32, i32, i32, <1 x i16>, i32) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.i16(<3 x i8>, i32, i32, i32, i16, i32) #0

attributes #0 = { nounwind readnone }

!0 = !{i32 10964}
