; lanediff: => agrees
; ispc 1.17.0 --target=avx512skx-i32x16 -O2: before phase 211 (ImproveMemoryOps)
source_filename = "varying_loop.ispc"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind readonly
declare <16 x i32> @__pseudo_gather64_i32(<16 x i64>, <16 x i1>) #0

; Function Attrs: nounwind
declare void @__pseudo_scatter64_i32(<16 x i64>, <16 x i32>, <16 x i1>) #1

; Function Attrs: alwaysinline nounwind readnone
declare hidden i1 @__any(<16 x i1>) #2

; Function Attrs: nounwind
define void @varying_loop(i32* noalias %src, i32* noalias %dst, i32 %n) #1 {
allocas:
  br label %for_test

for_test:                                         ; preds = %for_loop, %allocas
  %internal_mask_memory.0 = phi <16 x i1> [ <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, %allocas ], [ %"oldMask&test", %for_loop ]
  %i.0 = phi <16 x i32> [ <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11, i32 12, i32 13, i32 14, i32 15>, %allocas ], [ %add_i_load18_, %for_loop ]
  %n_load_broadcast = insertelement <16 x i32> undef, i32 %n, i32 0
  %n_load_broadcast4 = shufflevector <16 x i32> %n_load_broadcast, <16 x i32> undef, <16 x i32> zeroinitializer
  %less_i_load_n_load_broadcast4 = icmp slt <16 x i32> %i.0, %n_load_broadcast4
  %"oldMask&test" = and <16 x i1> %less_i_load_n_load_broadcast4, %internal_mask_memory.0
  %load_mask6_any = call i1 @__any(<16 x i1> %"oldMask&test")
  br i1 %load_mask6_any, label %for_loop, label %for_exit

for_loop:                                         ; preds = %for_test
  %mul__i_load8 = shl <16 x i32> %i.0, <i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2>
  %mul__i_load8_to_64 = sext <16 x i32> %mul__i_load8 to <16 x i64>
  %dst_load_ptr2int = ptrtoint i32* %dst to i64
  %dst_load_ptr2int_broadcast = insertelement <16 x i64> undef, i64 %dst_load_ptr2int, i32 0
  %dst_load_ptr2int_broadcast9 = shufflevector <16 x i64> %dst_load_ptr2int_broadcast, <16 x i64> undef, <16 x i32> zeroinitializer
  %dst_load_offset = add <16 x i64> %dst_load_ptr2int_broadcast9, %mul__i_load8_to_64
  %src_load_ptr2int = ptrtoint i32* %src to i64
  %src_load_ptr2int_broadcast = insertelement <16 x i64> undef, i64 %src_load_ptr2int, i32 0
  %src_load_ptr2int_broadcast11 = shufflevector <16 x i64> %src_load_ptr2int_broadcast, <16 x i64> undef, <16 x i32> zeroinitializer
  %src_load_offset = add <16 x i64> %src_load_ptr2int_broadcast11, %mul__i_load8_to_64
  %src_load_offset_load = call <16 x i32> @__pseudo_gather64_i32(<16 x i64> %src_load_offset, <16 x i1> %"oldMask&test"), !filename !6, !first_line !7, !first_column !8, !last_line !7, !last_column !9
  %mul_src_load_offset_load_ = shl <16 x i32> %src_load_offset_load, <i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  call void @__pseudo_scatter64_i32(<16 x i64> %dst_load_offset, <16 x i32> %mul_src_load_offset_load_, <16 x i1> %"oldMask&test"), !filename !6, !first_line !7, !first_column !10, !last_line !7, !last_column !11
  %add_i_load18_ = add <16 x i32> %i.0, <i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16, i32 16>
  br label %for_test

for_exit:                                         ; preds = %for_test
  ret void
}

attributes #0 = { nounwind readonly "min-legal-vector-width"="512" "prefer-vector-width"="512" }
attributes #1 = { nounwind "min-legal-vector-width"="512" "prefer-vector-width"="512" }
attributes #2 = { alwaysinline nounwind readnone "min-legal-vector-width"="512" "prefer-vector-width"="512" }

!llvm.ident = !{!0, !1}
!llvm.module.flags = !{!2, !3, !4, !5}

!0 = !{!"Intel(r) Implicit SPMD Program Compiler (Intel(r) ISPC), 1.17.0 (build commit 7c9f0fb8d5eb4739 @ 20220213, LLVM 13.0.1)"}
!1 = !{!"LLVM version 13.0.1 (https://github.com/conda-forge/clangdev-feedstock b741c7551b48482d08d2f65a791b7602c1f23c9d)"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 7, !"PIC Level", i32 2}
!4 = !{i32 7, !"uwtable", i32 1}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{!"varying_loop.ispc"}
!7 = !{i32 4}
!8 = !{i32 67}
!9 = !{i32 73}
!10 = !{i32 58}
!11 = !{i32 64}
