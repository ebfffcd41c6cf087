; lanediff: => differs
; ispc 1.17.0 --target=sse4-i32x4 -O2: before phase 211 (ImproveMemoryOps)
source_filename = "phi_shift.ispc"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind readonly
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>) #0

; Function Attrs: nounwind
declare void @__pseudo_scatter64_i32(<4 x i64>, <4 x i32>, <4 x i32>) #1

; Function Attrs: alwaysinline nounwind readnone
declare hidden i1 @__all(<4 x i32>) #2

; Function Attrs: nounwind
define void @f(i32* noalias %a, i32* noalias %inp, i32* noalias %out, i32 %k) #1 {
allocas:
  %_all = call i1 @__all(<4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  br i1 %_all, label %for_test, label %for_test16

for_test:                                         ; preds = %for_loop, %allocas
  %i.0 = phi <4 x i32> [ %i_load9_plus1, %for_loop ], [ <i32 0, i32 1, i32 2, i32 3>, %allocas ]
  %r.0 = phi <4 x i32> [ %a_load_offset_load, %for_loop ], [ zeroinitializer, %allocas ]
  %n.0 = phi i32 [ %n_load10_plus1, %for_loop ], [ 0, %allocas ]
  %lessequal_n_load_k_load.not = icmp sgt i32 %n.0, %k
  br i1 %lessequal_n_load_k_load.not, label %for_exit, label %for_loop

for_loop:                                         ; preds = %for_test
  %0 = ashr <4 x i32> %i.0, <i32 4, i32 4, i32 4, i32 4>
  %mul__bitop = and <4 x i32> %0, <i32 -4, i32 -4, i32 -4, i32 -4>
  %mul__bitop_to_64 = sext <4 x i32> %mul__bitop to <4 x i64>
  %a_load_ptr2int = ptrtoint i32* %a to i64
  %a_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %a_load_ptr2int, i32 0
  %a_load_ptr2int_broadcast6 = shufflevector <4 x i64> %a_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %a_load_offset = add <4 x i64> %a_load_ptr2int_broadcast6, %mul__bitop_to_64
  %a_load_offset_load = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %a_load_offset, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>), !filename !6, !first_line !7, !first_column !8, !last_line !7, !last_column !9
  %i_load9_plus1 = add <4 x i32> %i.0, <i32 1, i32 1, i32 1, i32 1>
  %n_load10_plus1 = add i32 %n.0, 1
  br label %for_test

common.ret:                                       ; preds = %for_exit19, %for_exit
  ret void

for_exit:                                         ; preds = %for_test
  %out_load_ptr2int = ptrtoint i32* %out to i64
  %out_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %out_load_ptr2int, i32 0
  %out_load_ptr2int_broadcast11 = shufflevector <4 x i64> %out_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %out_load_offset = add <4 x i64> %out_load_ptr2int_broadcast11, <i64 0, i64 4, i64 8, i64 12>
  call void @__pseudo_scatter64_i32(<4 x i64> %out_load_offset, <4 x i32> %r.0, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>), !filename !6, !first_line !10, !first_column !11, !last_line !10, !last_column !12
  br label %common.ret

for_test16:                                       ; preds = %for_loop17, %allocas
  %i14.0 = phi <4 x i32> [ %i_load31_plus1, %for_loop17 ], [ <i32 0, i32 1, i32 2, i32 3>, %allocas ]
  %r15.0 = phi <4 x i32> [ %a_load27_offset_load, %for_loop17 ], [ zeroinitializer, %allocas ]
  %n21.0 = phi i32 [ %n_load32_plus1, %for_loop17 ], [ 0, %allocas ]
  %lessequal_n_load22_k_load23.not = icmp sgt i32 %n21.0, %k
  br i1 %lessequal_n_load22_k_load23.not, label %for_exit19, label %for_loop17

for_loop17:                                       ; preds = %for_test16
  %1 = ashr <4 x i32> %i14.0, <i32 4, i32 4, i32 4, i32 4>
  %mul__bitop26 = and <4 x i32> %1, <i32 -4, i32 -4, i32 -4, i32 -4>
  %mul__bitop26_to_64 = sext <4 x i32> %mul__bitop26 to <4 x i64>
  %a_load27_ptr2int = ptrtoint i32* %a to i64
  %a_load27_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %a_load27_ptr2int, i32 0
  %a_load27_ptr2int_broadcast28 = shufflevector <4 x i64> %a_load27_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %a_load27_offset = add <4 x i64> %a_load27_ptr2int_broadcast28, %mul__bitop26_to_64
  %a_load27_offset_load = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %a_load27_offset, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>), !filename !6, !first_line !7, !first_column !8, !last_line !7, !last_column !9
  %i_load31_plus1 = add <4 x i32> %i14.0, <i32 1, i32 1, i32 1, i32 1>
  %n_load32_plus1 = add i32 %n21.0, 1
  br label %for_test16

for_exit19:                                       ; preds = %for_test16
  %out_load33_ptr2int = ptrtoint i32* %out to i64
  %out_load33_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %out_load33_ptr2int, i32 0
  %out_load33_ptr2int_broadcast35 = shufflevector <4 x i64> %out_load33_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %out_load33_offset = add <4 x i64> %out_load33_ptr2int_broadcast35, <i64 0, i64 4, i64 8, i64 12>
  call void @__pseudo_scatter64_i32(<4 x i64> %out_load33_offset, <4 x i32> %r15.0, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>), !filename !6, !first_line !10, !first_column !11, !last_line !10, !last_column !12
  br label %common.ret
}

attributes #0 = { nounwind readonly }
attributes #1 = { nounwind }
attributes #2 = { alwaysinline nounwind readnone }

!llvm.ident = !{!0, !1}
!llvm.module.flags = !{!2, !3, !4, !5}

!0 = !{!"Intel(r) Implicit SPMD Program Compiler (Intel(r) ISPC), 1.17.0 (build commit 7c9f0fb8d5eb4739 @ 20220213, LLVM 13.0.1)"}
!1 = !{!"LLVM version 13.0.1 (https://github.com/conda-forge/clangdev-feedstock b741c7551b48482d08d2f65a791b7602c1f23c9d)"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 7, !"PIC Level", i32 2}
!4 = !{i32 7, !"uwtable", i32 1}
!5 = !{i32 7, !"frame-pointer", i32 2}
!6 = !{!"phi_shift.ispc"}
!7 = !{i32 7}
!8 = !{i32 48}
!9 = !{i32 57}
!10 = !{i32 8}
!11 = !{i32 5}
!12 = !{i32 22}
