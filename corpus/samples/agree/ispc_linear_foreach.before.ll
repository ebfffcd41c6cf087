; lanediff: => agrees
; ispc 1.17.0 --target=avx2-i32x8 -O2: before phase 211 (ImproveMemoryOps)
source_filename = "linear_foreach.ispc"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind readonly
declare <8 x float> @__pseudo_gather64_float(<8 x i64>, <8 x i32>) #0

; Function Attrs: nounwind
declare void @__pseudo_scatter64_float(<8 x i64>, <8 x float>, <8 x i32>) #1

; Function Attrs: nounwind
define void @linear_foreach(float* noalias %x, float* noalias %y, float %s, i32 %n) #1 {
allocas:
  %nextras = srem i32 %n, 8
  %aligned_end = sub i32 %n, %nextras
  br label %outer_not_in_extras

foreach_full_body:                                ; preds = %outer_not_in_extras
  %smear_counter_init11 = insertelement <8 x i32> undef, i32 %counter.1, i32 0
  %smear_counter12 = shufflevector <8 x i32> %smear_counter_init11, <8 x i32> undef, <8 x i32> zeroinitializer
  %iter_val13 = or <8 x i32> %smear_counter12, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %mul__i_load14 = shl <8 x i32> %iter_val13, <i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2>
  %mul__i_load14_to_64 = sext <8 x i32> %mul__i_load14 to <8 x i64>
  %y_load_ptr2int = ptrtoint float* %y to i64
  %y_load_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %y_load_ptr2int, i32 0
  %y_load_ptr2int_broadcast15 = shufflevector <8 x i64> %y_load_ptr2int_broadcast, <8 x i64> undef, <8 x i32> zeroinitializer
  %y_load_offset = add <8 x i64> %y_load_ptr2int_broadcast15, %mul__i_load14_to_64
  %s_load_broadcast = insertelement <8 x float> undef, float %s, i32 0
  %s_load_broadcast16 = shufflevector <8 x float> %s_load_broadcast, <8 x float> undef, <8 x i32> zeroinitializer
  %x_load_ptr2int = ptrtoint float* %x to i64
  %x_load_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %x_load_ptr2int, i32 0
  %x_load_ptr2int_broadcast18 = shufflevector <8 x i64> %x_load_ptr2int_broadcast, <8 x i64> undef, <8 x i32> zeroinitializer
  %x_load_offset = add <8 x i64> %x_load_ptr2int_broadcast18, %mul__i_load14_to_64
  %x_load_offset_load = call <8 x float> @__pseudo_gather64_float(<8 x i64> %x_load_offset, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>), !filename !6, !first_line !7, !first_column !8, !last_line !7, !last_column !9
  %mul_s_load_broadcast16_x_load_offset_load = fmul <8 x float> %s_load_broadcast16, %x_load_offset_load
  %y_load22_offset_load = call <8 x float> @__pseudo_gather64_float(<8 x i64> %y_load_offset, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>), !filename !6, !first_line !7, !first_column !10, !last_line !7, !last_column !11
  %add_mul_s_load_broadcast16_x_load_offset_load_y_load22_offset_load = fadd <8 x float> %mul_s_load_broadcast16_x_load_offset_load, %y_load22_offset_load
  call void @__pseudo_scatter64_float(<8 x i64> %y_load_offset, <8 x float> %add_mul_s_load_broadcast16_x_load_offset_load_y_load22_offset_load, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>), !filename !6, !first_line !7, !first_column !12, !last_line !7, !last_column !13
  %new_counter = add i32 %counter.1, 8
  br label %outer_not_in_extras

foreach_masked_body:                              ; preds = %partial_inner_only, %foreach_masked_body.backedge
  %counter.0 = phi i32 [ %counter.1, %partial_inner_only ], [ %new_counter60, %foreach_masked_body.backedge ]
  %i.0 = phi <8 x i32> [ %iter_val34, %partial_inner_only ], [ %iter_val, %foreach_masked_body.backedge ]
  %internal_mask_memory.0 = phi <8 x i32> [ %cmp37_to_boolvec, %partial_inner_only ], [ %internal_mask_memory.1, %foreach_masked_body.backedge ]
  %step_index.0 = phi i1 [ false, %partial_inner_only ], [ %before_aligned_end, %foreach_masked_body.backedge ]
  %mul__i_load39 = shl <8 x i32> %i.0, <i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2>
  %mul__i_load39_to_64 = sext <8 x i32> %mul__i_load39 to <8 x i64>
  %y_load40_ptr2int = ptrtoint float* %y to i64
  %y_load40_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %y_load40_ptr2int, i32 0
  %y_load40_ptr2int_broadcast41 = shufflevector <8 x i64> %y_load40_ptr2int_broadcast, <8 x i64> undef, <8 x i32> zeroinitializer
  %y_load40_offset = add <8 x i64> %y_load40_ptr2int_broadcast41, %mul__i_load39_to_64
  %s_load42_broadcast = insertelement <8 x float> undef, float %s, i32 0
  %s_load42_broadcast43 = shufflevector <8 x float> %s_load42_broadcast, <8 x float> undef, <8 x i32> zeroinitializer
  %x_load45_ptr2int = ptrtoint float* %x to i64
  %x_load45_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %x_load45_ptr2int, i32 0
  %x_load45_ptr2int_broadcast46 = shufflevector <8 x i64> %x_load45_ptr2int_broadcast, <8 x i64> undef, <8 x i32> zeroinitializer
  %x_load45_offset = add <8 x i64> %x_load45_ptr2int_broadcast46, %mul__i_load39_to_64
  %x_load45_offset_load = call <8 x float> @__pseudo_gather64_float(<8 x i64> %x_load45_offset, <8 x i32> %internal_mask_memory.0)
  %mul_s_load42_broadcast43_x_load45_offset_load = fmul <8 x float> %s_load42_broadcast43, %x_load45_offset_load
  %y_load50_offset_load = call <8 x float> @__pseudo_gather64_float(<8 x i64> %y_load40_offset, <8 x i32> %internal_mask_memory.0)
  %add_mul_s_load42_broadcast43_x_load45_offset_load_y_load50_offset_load = fadd <8 x float> %mul_s_load42_broadcast43_x_load45_offset_load, %y_load50_offset_load
  call void @__pseudo_scatter64_float(<8 x i64> %y_load40_offset, <8 x float> %add_mul_s_load42_broadcast43_x_load45_offset_load_y_load50_offset_load, <8 x i32> %internal_mask_memory.0)
  br i1 %step_index.0, label %step_inner_index, label %foreach_reset

foreach_reset:                                    ; preds = %partial_inner_all_outer, %both_partial, %foreach_masked_body
  ret void

outer_not_in_extras:                              ; preds = %foreach_full_body, %allocas
  %counter.1 = phi i32 [ 0, %allocas ], [ %new_counter, %foreach_full_body ]
  %before_aligned_end9 = icmp slt i32 %counter.1, %aligned_end
  br i1 %before_aligned_end9, label %foreach_full_body, label %partial_inner_all_outer

foreach_masked_body.backedge:                     ; preds = %step_inner_index, %both_partial
  %internal_mask_memory.1 = phi <8 x i32> [ %cmp_to_boolvec, %both_partial ], [ zeroinitializer, %step_inner_index ]
  br label %foreach_masked_body

both_partial:                                     ; preds = %step_inner_index
  %cmp = icmp slt <8 x i32> %iter_val, %smear_end36
  %cmp_to_boolvec = sext <8 x i1> %cmp to <8 x i32>
  %at_end.not = icmp eq i32 %new_counter60, %n
  br i1 %at_end.not, label %foreach_reset, label %foreach_masked_body.backedge

partial_inner_all_outer:                          ; preds = %outer_not_in_extras
  %before_full_end = icmp slt i32 %counter.1, %n
  br i1 %before_full_end, label %partial_inner_only, label %foreach_reset

partial_inner_only:                               ; preds = %partial_inner_all_outer
  %smear_counter_init32 = insertelement <8 x i32> undef, i32 %counter.1, i32 0
  %smear_counter33 = shufflevector <8 x i32> %smear_counter_init32, <8 x i32> undef, <8 x i32> zeroinitializer
  %iter_val34 = or <8 x i32> %smear_counter33, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %smear_end_init35 = insertelement <8 x i32> undef, i32 %n, i32 0
  %smear_end36 = shufflevector <8 x i32> %smear_end_init35, <8 x i32> undef, <8 x i32> zeroinitializer
  %cmp37 = icmp slt <8 x i32> %iter_val34, %smear_end36
  %cmp37_to_boolvec = sext <8 x i1> %cmp37 to <8 x i32>
  br label %foreach_masked_body

step_inner_index:                                 ; preds = %foreach_masked_body
  %new_counter60 = add i32 %counter.0, 8
  %smear_counter_init = insertelement <8 x i32> undef, i32 %new_counter60, i32 0
  %smear_counter = shufflevector <8 x i32> %smear_counter_init, <8 x i32> undef, <8 x i32> zeroinitializer
  %iter_val = or <8 x i32> %smear_counter, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %before_aligned_end = icmp slt i32 %new_counter60, %aligned_end
  br i1 %before_aligned_end, label %foreach_masked_body.backedge, label %both_partial
}

attributes #0 = { nounwind readonly }
attributes #1 = { nounwind }

!llvm.ident = !{!0, !1}
!llvm.module.flags = !{!2, !3, !4, !5}

!0 = !{!"Intel(r) Implicit SPMD Program Compiler (Intel(r) ISPC), 1.17.0 (build commit 7c9f0fb8d5eb4739 @ 20220213, LLVM 13.0.1)"}
!1 = !{!"LLVM version 13.0.1 (https://github.com/conda-forge/clangdev-feedstock b741c7551b48482d08d2f65a791b7602c1f23c9d)"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 7, !"PIC Level", i32 2}
!4 = !{i32 7, !"uwtable", i32 1}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{!"linear_foreach.ispc"}
!7 = !{i32 4}
!8 = !{i32 38}
!9 = !{i32 42}
!10 = !{i32 45}
!11 = !{i32 49}
!12 = !{i32 27}
!13 = !{i32 31}
