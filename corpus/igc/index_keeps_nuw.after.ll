target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i16 @kernel(<2 x i16> %0, i16 %1, i16 %2) {
  %4 = add i16 %1, %2
  %5 = mul nuw i16 %4, 2
  %addr_add = add i16 %5, 2
  %6 = call i16 @llvm.genx.rdregioni.i16.v2i16.i16(<2 x i16> %0, i32 0, i32 1, i32 0, i16 %addr_add, i32 0)
  ret i16 %6
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 i16 @llvm.genx.rdregioni.i16.v2i16.i16(<2 x i16>, i32, i32, i32, i16, i32) #0

attributes #0 = { nounwind readnone }

!0 = !{i32 10964}
