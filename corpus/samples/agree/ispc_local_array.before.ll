; lanediff: => agrees
; ispc 1.17.0 --target=avx512skx-i32x16 -O2: before phase 211 (ImproveMemoryOps)
source_filename = "local_array.ispc"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind readonly
declare <16 x i32> @__pseudo_gather64_i32(<16 x i64>, <16 x i1>) #0

; Function Attrs: nounwind
declare void @__pseudo_scatter64_i32(<16 x i64>, <16 x i32>, <16 x i1>) #1

; Function Attrs: nounwind
declare void @__pseudo_prefetch_read_varying_1(<16 x i64>, <16 x i1>) #1

; Function Attrs: alwaysinline nounwind
define hidden void @prefetch_l1___vy_3C_Cunv_3E_(<16 x i64> %ptr, <16 x i1> %__mask) #2 {
allocas:
  call void @__pseudo_prefetch_read_varying_1(<16 x i64> %ptr, <16 x i1> %__mask)
  ret void
}

; Function Attrs: nounwind
define void @local_array(i32* noalias %src, i32* noalias %idx, i32* noalias %out) #1 {
allocas:
  %t = alloca [4 x <16 x i32>], align 64
  br label %for_test

for_test:                                         ; preds = %for_loop, %allocas
  %j.0 = phi i32 [ 0, %allocas ], [ %j_load11_plus1, %for_loop ]
  %less_j_load_ = icmp slt i32 %j.0, 4
  br i1 %less_j_load_, label %for_loop, label %for_exit

for_loop:                                         ; preds = %for_test
  %j_load5_to_int64 = sext i32 %j.0 to i64
  %t_offset = getelementptr [4 x <16 x i32>], [4 x <16 x i32>]* %t, i64 0, i64 %j_load5_to_int64
  %mul_j_load6_ = shl i32 %j.0, 4
  %mul_j_load6__broadcast = insertelement <16 x i32> undef, i32 %mul_j_load6_, i32 0
  %mul_j_load6__broadcast7 = shufflevector <16 x i32> %mul_j_load6__broadcast, <16 x i32> undef, <16 x i32> zeroinitializer
  %add_mul_j_load6__broadcast7_ = or <16 x i32> %mul_j_load6__broadcast7, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>
  %mul__add_mul_j_load6__broadcast7_ = shl <16 x i32> %add_mul_j_load6__broadcast7_, <i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2>
  %mul__add_mul_j_load6__broadcast7__to_64 = sext <16 x i32> %mul__add_mul_j_load6__broadcast7_ to <16 x i64>
  %src_load_ptr2int = ptrtoint i32* %src to i64
  %src_load_ptr2int_broadcast = insertelement <16 x i64> undef, i64 %src_load_ptr2int, i32 0
  %src_load_ptr2int_broadcast8 = shufflevector <16 x i64> %src_load_ptr2int_broadcast, <16 x i64> undef, <16 x i32> zeroinitializer
  %src_load_offset = add <16 x i64> %src_load_ptr2int_broadcast8, %mul__add_mul_j_load6__broadcast7__to_64
  %src_load_offset_load = call <16 x i32> @__pseudo_gather64_i32(<16 x i64> %src_load_offset, <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>), !filename !6, !first_line !7, !first_column !8, !last_line !7, !last_column !9
  store <16 x i32> %src_load_offset_load, <16 x i32>* %t_offset, align 64
  %j_load11_plus1 = add i32 %j.0, 1
  br label %for_test

for_exit:                                         ; preds = %for_test
  %idx_load_ptr2int = ptrtoint i32* %idx to i64
  %idx_load_ptr2int_broadcast = insertelement <16 x i64> undef, i64 %idx_load_ptr2int, i32 0
  %idx_load_ptr2int_broadcast12 = shufflevector <16 x i64> %idx_load_ptr2int_broadcast, <16 x i64> undef, <16 x i32> zeroinitializer
  %idx_load_offset = add <16 x i64> %idx_load_ptr2int_broadcast12, <i64 0, i64 4, i64 8, i64 12, i64 16, i64 20, i64 24, i64 28, i64 32, i64 36, i64 40, i64 44, i64 48, i64 52, i64 56, i64 60>
  %idx_load_offset_load = call <16 x i32> @__pseudo_gather64_i32(<16 x i64> %idx_load_offset, <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>), !filename !6, !first_line !10, !first_column !11, !last_line !10, !last_column !12
  %bitop = and <16 x i32> %idx_load_offset_load, <i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3, i32 3>
  %src_load15_ptr2int = ptrtoint i32* %src to i64
  %src_load15_ptr2int_broadcast = insertelement <16 x i64> undef, i64 %src_load15_ptr2int, i32 0
  %src_load15_ptr2int_broadcast16 = shufflevector <16 x i64> %src_load15_ptr2int_broadcast, <16 x i64> undef, <16 x i32> zeroinitializer
  %mul__i_load_to_int64_trunc = shl nuw nsw <16 x i32> %bitop, <i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2>
  %mul__i_load_to_int64_trunc_to_64 = zext <16 x i32> %mul__i_load_to_int64_trunc to <16 x i64>
  %src_load15_ptr2int_broadcast16_offset = add <16 x i64> %src_load15_ptr2int_broadcast16, %mul__i_load_to_int64_trunc_to_64
  call void @prefetch_l1___vy_3C_Cunv_3E_(<16 x i64> %src_load15_ptr2int_broadcast16_offset, <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>)
  %out_load_ptr2int = ptrtoint i32* %out to i64
  %out_load_ptr2int_broadcast = insertelement <16 x i64> undef, i64 %out_load_ptr2int, i32 0
  %out_load_ptr2int_broadcast19 = shufflevector <16 x i64> %out_load_ptr2int_broadcast, <16 x i64> undef, <16 x i32> zeroinitializer
  %out_load_offset = add <16 x i64> %out_load_ptr2int_broadcast19, <i64 0, i64 4, i64 8, i64 12, i64 16, i64 20, i64 24, i64 28, i64 32, i64 36, i64 40, i64 44, i64 48, i64 52, i64 56, i64 60>
  %mul__i_load20 = shl nuw nsw <16 x i32> %bitop, <i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6, i32 6>
  %mul__i_load20_to_64 = zext <16 x i32> %mul__i_load20 to <16 x i64>
  %gep_ptr2int = ptrtoint [4 x <16 x i32>]* %t to i64
  %gep_ptr2int_broadcast = insertelement <16 x i64> undef, i64 %gep_ptr2int, i32 0
  %gep_ptr2int_broadcast21 = shufflevector <16 x i64> %gep_ptr2int_broadcast, <16 x i64> undef, <16 x i32> zeroinitializer
  %gep_offset = or <16 x i64> %gep_ptr2int_broadcast21, <i64 0, i64 4, i64 8, i64 12, i64 16, i64 20, i64 24, i64 28, i64 32, i64 36, i64 40, i64 44, i64 48, i64 52, i64 56, i64 60>
  %gep_offset_offset = add <16 x i64> %gep_offset, %mul__i_load20_to_64
  %gep_offset_offset_load = call <16 x i32> @__pseudo_gather64_i32(<16 x i64> %gep_offset_offset, <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>), !filename !6, !first_line !13, !first_column !14, !last_line !13, !last_column !15
  call void @__pseudo_scatter64_i32(<16 x i64> %out_load_offset, <16 x i32> %gep_offset_offset_load, <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>), !filename !6, !first_line !13, !first_column !7, !last_line !13, !last_column !16
  ret void
}

attributes #0 = { nounwind readonly "min-legal-vector-width"="512" "prefer-vector-width"="512" }
attributes #1 = { nounwind "min-legal-vector-width"="512" "prefer-vector-width"="512" }
attributes #2 = { alwaysinline nounwind "min-legal-vector-width"="512" "prefer-vector-width"="512" }

!llvm.ident = !{!0, !1}
!llvm.module.flags = !{!2, !3, !4, !5}

!0 = !{!"Intel(r) Implicit SPMD Program Compiler (Intel(r) ISPC), 1.17.0 (build commit 7c9f0fb8d5eb4739 @ 20220213, LLVM 13.0.1)"}
!1 = !{!"LLVM version 13.0.1 (https://github.com/conda-forge/clangdev-feedstock b741c7551b48482d08d2f65a791b7602c1f23c9d)"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 7, !"PIC Level", i32 2}
!4 = !{i32 7, !"uwtable", i32 1}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{!"local_array.ispc"}
!7 = !{i32 5}
!8 = !{i32 48}
!9 = !{i32 84}
!10 = !{i32 6}
!11 = !{i32 13}
!12 = !{i32 30}
!13 = !{i32 8}
!14 = !{i32 25}
!15 = !{i32 29}
!16 = !{i32 22}
