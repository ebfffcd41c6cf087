target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <2 x i64> @kernel() {
  %constant = call <2 x i32> @llvm.genx.constanti.v2i32(<2 x i32> <i32 1, i32 0>)
  %constantscale = mul <2 x i32> %constant, <i32 -1342177291, i32 -1342177291>
  %constantsext = sext <2 x i32> %constantscale to <2 x i64>
  ret <2 x i64> %constantsext
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 <2 x i32> @llvm.genx.constanti.v2i32(<2 x i32>) #0

attributes #0 = { nounwind readnone }

!0 = !{i32 10785}
