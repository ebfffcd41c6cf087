target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <32 x i8> @kernel(<32 x i8> %0, <32 x i8> %1, <32 x i1> %2) {
  %4 = select <32 x i1> zeroinitializer, <32 x i8> %1, <32 x i8> %0
  %5 = select <32 x i1> %.subEM, <32 x i8> %1, <32 x i8> %0
  %.notcond = xor <32 x i1> %2, <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>
  %.disabling = and <32 x i1> %.notcond, zeroinitializer
  %.subEM = and <32 x i1> zeroinitializer, %2
  %.subEM.any = call i1 @llvm.genx.any.v32i1(<32 x i1> %.subEM)
  %.subEM.any.not = xor i1 %.subEM.any, true
  br i1 %.subEM.any.not, label %cond_ev_true_split, label %cond_ev_false_split

cond_ev_false_split:                              ; preds = %3
  %6 = select <32 x i1> %.subEM, <32 x i8> %1, <32 x i8> %0
  br label %cond_ev_true_split

cond_ev_true_split:                               ; preds = %cond_ev_false_split, %3
  %ExecMaskEV = phi <32 x i8> [ %6, %cond_ev_false_split ], [ %4, %3 ]
  ret <32 x i8> %ExecMaskEV
}

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !0 { <32 x i1>, <32 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v32i1(<32 x i1>, <32 x i1>, <32 x i1>) #0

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

; Function Attrs: nounwind readnone
declare !genx_intrinsic_id !7 i1 @llvm.genx.any.v32i1(<32 x i1>) #0

; Function Attrs: nounwind writeonly
declare !genx_intrinsic_id !8 <32 x i1> @llvm.genx.simdcf.get.em.v32i1(<32 x i1>) #2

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
!7 = !{i32 10774}
!8 = !{i32 10989}
