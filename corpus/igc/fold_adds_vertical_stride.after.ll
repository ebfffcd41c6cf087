target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <4 x i8> @kernel(<4 x i8> %0) {
  ret <4 x i8> %0
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <4 x i8> @llvm.genx.rdregioni.v4i8.v8i8.v4i16(<8 x i8>, i32, i32, i32, <4 x i16>, i32) #0

attributes #0 = { nounwind readnone }

!0 = !{i32 10964}
