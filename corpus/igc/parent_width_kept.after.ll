target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <2 x i8> @kernel(<4 x i8> %0, i16 %1) {
  %.regioncollapsed.indirect_idx_add = add i16 %1, 1
  %.regioncollapsed = call <2 x i8> @llvm.genx.rdregioni.v2i8.v4i8.i16(<4 x i8> %0, i32 0, i32 2, i32 1, i16 %.regioncollapsed.indirect_idx_add, i32 2)
  ret <2 x i8> %.regioncollapsed
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <3 x i8> @llvm.genx.rdregioni.v3i8.v4i8.i16(<4 x i8>, i32, i32, i32, i16, i32) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <2 x i8> @llvm.genx.rdregioni.v2i8.v3i8.i16(<3 x i8>, i32, i32, i32, i16, i32) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <2 x i8> @llvm.genx.rdregioni.v2i8.v4i8.i16(<4 x i8>, i32, i32, i32, i16, i32) #0

attributes #0 = { nounwind readnone }

!0 = !{i32 10964}
