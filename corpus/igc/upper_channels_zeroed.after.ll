target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <32 x i1> @kernel(<1 x i1> %0, <1 x i1> %1) {
  %.sub = shufflevector <32 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true>, <32 x i1> undef, <1 x i32> zeroinitializer
  %.notcond = xor <1 x i1> %0, <i1 true>
  %.disabling = and <1 x i1> %.notcond, %.sub
  %.subEM = and <1 x i1> %.sub, %0
  %.subEM.extend = shufflevector <1 x i1> %.subEM, <1 x i1> undef, <32 x i32> <i32 0, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef, i32 undef>
  %.EM = shufflevector <32 x i1> <i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 false, i1 true>, <32 x i1> %.subEM.extend, <32 x i32> <i32 32, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15, i32 16, i32 17, i32 18, i32 19, i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27, i32 28, i32 29, i32 30, i32 31>
  %.subEM.any = call i1 @llvm.genx.any.v1i1(<1 x i1> %.subEM)
  %.subEM.any.not = xor i1 %.subEM.any, true
  br i1 %.subEM.any.not, label %cond_ev_true_split, label %cond_ev_false_split

cond_ev_false_split:                              ; preds = %2
  br label %cond_ev_true_split

cond_ev_true_split:                               ; preds = %cond_ev_false_split, %2
  %ExecMaskEV = phi <32 x i1> [ %.EM, %cond_ev_false_split ], [ zeroinitializer, %2 ]
  ret <32 x i1> %ExecMaskEV
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 { <32 x i1>, <1 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v1i1(<32 x i1>, <1 x i1>, <1 x i1>) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 { <32 x i1>, <2 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v2i1(<32 x i1>, <2 x i1>, <2 x i1>) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 { <32 x i1>, <4 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v4i1(<32 x i1>, <4 x i1>, <4 x i1>) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1>, <8 x i1>, <8 x i1>) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 { <32 x i1>, <16 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v16i1(<32 x i1>, <16 x i1>, <16 x i1>) #0

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 { <32 x i1>, <32 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v32i1(<32 x i1>, <32 x i1>, <32 x i1>) #0

; Function Attrs: nounwind
declare !genx_intrinsic_id !1 { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v1i1(<32 x i1>, <1 x i1>) #1

; Function Attrs: nounwind
declare !genx_intrinsic_id !1 { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v2i1(<32 x i1>, <2 x i1>) #1

; Function Attrs: nounwind
declare !genx_intrinsic_id !1 { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v4i1(<32 x i1>, <4 x i1>) #1

; Function Attrs: nounwind
declare !genx_intrinsic_id !1 { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1>, <8 x i1>) #1

; Function Attrs: nounwind
declare !genx_intrinsic_id !1 { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v16i1(<32 x i1>, <16 x i1>) #1

; Function Attrs: nounwind
declare !genx_intrinsic_id !1 { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v32i1(<32 x i1>, <32 x i1>) #1

; Function Attrs: nounwind writeonly
declare !genx_intrinsic_id !2 i32 @llvm.genx.simdcf.savemask.v32i1(<32 x i1>) #2

; Function Attrs: nounwind writeonly
declare !genx_intrinsic_id !3 <32 x i1> @llvm.genx.simdcf.unmask.v32i1(i32, i32) #2

; Function Attrs: nounwind writeonly
declare !genx_intrinsic_id !4 <32 x i1> @llvm.genx.simdcf.remask.v32i1(<32 x i1>, i32) #2

; Function Attrs: nounwind writeonly
declare !genx_intrinsic_id !5 void @llvm.genx.unmask.end(i32) #2

; Function Attrs: nounwind writeonly
declare !genx_intrinsic_id !6 i32 @llvm.genx.unmask.begin() #2

; Function Attrs: nounwind writeonly
declare !genx_intrinsic_id !7 <32 x i1> @llvm.genx.simdcf.get.em.v32i1(<32 x i1>) #2

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !8 i1 @llvm.genx.any.v1i1(<1 x i1>) #0

attributes #0 = { nounwind readnone }
attributes #1 = { nounwind }
attributes #2 = { nounwind writeonly }

!0 = !{i32 10990}
!1 = !{i32 10991}
!2 = !{i32 10994}
!3 = !{i32 10995}
!4 = !{i32 10993}
!5 = !{i32 11091}
!6 = !{i32 11090}
!7 = !{i32 10989}
!8 = !{i32 10774}
