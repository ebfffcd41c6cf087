target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i32 @kernel(<4 x i16> %0) {
  %2 = bitcast <4 x i16> %0 to <2 x i32>
  %3 = call i32 @llvm.genx.rdregioni.i32.v2i32.i16(<2 x i32> %2, i32 0, i32 1, i32 0, i16 2, i32 undef)
  ret i32 %3
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <2 x i16> @llvm.genx.rdregioni.v2i16.v4i16.i16(<4 x i16>, i32, i32, i32, i16, i32) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 i32 @llvm.genx.rdregioni.i32.v2i32.i16(<2 x i32>, i32, i32, i32, i16, i32) #0

attributes #0 = { nounwind readnone }

!0 = !{i32 10964}
