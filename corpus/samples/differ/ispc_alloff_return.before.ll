; lanediff: => differs
; ispc 1.17.0 --target=sse4-i32x4 -O2: before phase 211 (ImproveMemoryOps)
source_filename = "alloff_return.ispc"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind readonly
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>) #0

; Function Attrs: nounwind
declare void @__pseudo_scatter64_i32(<4 x i64>, <4 x i32>, <4 x i32>) #1

; Function Attrs: alwaysinline nounwind readnone
declare hidden i64 @__movmsk(<4 x i32>) #2

; Function Attrs: alwaysinline nounwind readnone
declare hidden i1 @__any(<4 x i32>) #2

; Function Attrs: alwaysinline nounwind readnone
declare hidden i1 @__all(<4 x i32>) #2

; Function Attrs: nounwind
define void @f(i32* noalias %a, i32* noalias %inp, i32* noalias %out, i32 %k) #1 {
allocas:
  %_all = call i1 @__all(<4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  %k_load_broadcast = insertelement <4 x i32> undef, i32 %k, i32 0
  %k_load_broadcast5 = shufflevector <4 x i32> %k_load_broadcast, <4 x i32> undef, <4 x i32> zeroinitializer
  %inp_load_ptr2int = ptrtoint i32* %inp to i64
  %inp_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %inp_load_ptr2int, i32 0
  %inp_load_ptr2int_broadcast6 = shufflevector <4 x i64> %inp_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %inp_load_offset = add <4 x i64> %inp_load_ptr2int_broadcast6, <i64 0, i64 4, i64 8, i64 12>
  %inp_load_offset_load = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %inp_load_offset, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  %out_load_ptr2int = ptrtoint i32* %out to i64
  %out_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %out_load_ptr2int, i32 0
  %out_load_ptr2int_broadcast9 = shufflevector <4 x i64> %out_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %out_load_offset = add <4 x i64> %out_load_ptr2int_broadcast9, <i64 0, i64 4, i64 8, i64 12>
  call void @__pseudo_scatter64_i32(<4 x i64> %out_load_offset, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  %0 = shl <4 x i32> %inp_load_offset_load, <i32 31, i32 31, i32 31, i32 31>
  %bitop_to_bool_to_boolvec = ashr exact <4 x i32> %0, <i32 31, i32 31, i32 31, i32 31>
  %load_mask13_any = call i1 @__any(<4 x i32> %bitop_to_bool_to_boolvec)
  br i1 %_all, label %all_on, label %some_on

all_on:                                           ; preds = %allocas
  br i1 %load_mask13_any, label %safe_if_run_true, label %safe_if_after_true

some_on:                                          ; preds = %allocas
  br i1 %load_mask13_any, label %safe_if_run_true49, label %safe_if_after_true48

common.ret:                                       ; preds = %safe_if_run_true49, %safe_if_after_true48, %safe_if_run_true, %safe_if_after_true
  ret void

safe_if_after_true:                               ; preds = %no_return, %all_on
  %"~test" = xor <4 x i32> %bitop_to_bool_to_boolvec, <i32 -1, i32 -1, i32 -1, i32 -1>
  %load_mask26_any = call i1 @__any(<4 x i32> %"~test")
  br label %common.ret

safe_if_run_true:                                 ; preds = %all_on
  %inp_load_offset_load.lobit113 = ashr <4 x i32> %inp_load_offset_load, <i32 31, i32 31, i32 31, i32 31>
  %inp_load_offset_load.lobit113.not = xor <4 x i32> %inp_load_offset_load.lobit113, <i32 -1, i32 -1, i32 -1, i32 -1>
  %"oldMask&test16" = and <4 x i32> %bitop_to_bool_to_boolvec, %inp_load_offset_load.lobit113.not
  %_movmsk = call i64 @__movmsk(<4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  %"old_mask|returned_lanes_movmsk" = call i64 @__movmsk(<4 x i32> %"oldMask&test16")
  %"equal__old_mask|returned_lanes" = icmp eq i64 %_movmsk, %"old_mask|returned_lanes_movmsk"
  br i1 %"equal__old_mask|returned_lanes", label %common.ret, label %no_return

no_return:                                        ; preds = %safe_if_run_true
  %new_mask = and <4 x i32> %bitop_to_bool_to_boolvec, %inp_load_offset_load.lobit113
  %mul__i_load = shl <4 x i32> %k_load_broadcast5, <i32 2, i32 2, i32 2, i32 2>
  %mul__i_load_to_64 = sext <4 x i32> %mul__i_load to <4 x i64>
  %a_load_ptr2int = ptrtoint i32* %a to i64
  %a_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %a_load_ptr2int, i32 0
  %a_load_ptr2int_broadcast21 = shufflevector <4 x i64> %a_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %a_load_offset = add <4 x i64> %a_load_ptr2int_broadcast21, %mul__i_load_to_64
  %a_load_offset_load = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %a_load_offset, <4 x i32> %new_mask), !filename !6, !first_line !7, !first_column !8, !last_line !7, !last_column !9
  call void @__pseudo_scatter64_i32(<4 x i64> %out_load_offset, <4 x i32> %a_load_offset_load, <4 x i32> %new_mask), !filename !6, !first_line !7, !first_column !10, !last_line !7, !last_column !11
  br label %safe_if_after_true

safe_if_after_true48:                             ; preds = %no_return60, %some_on
  %"~test75" = xor <4 x i32> %bitop_to_bool_to_boolvec, <i32 -1, i32 -1, i32 -1, i32 -1>
  %load_mask77_any = call i1 @__any(<4 x i32> %"~test75")
  br label %common.ret

safe_if_run_true49:                               ; preds = %some_on
  %inp_load_offset_load.lobit = ashr <4 x i32> %inp_load_offset_load, <i32 31, i32 31, i32 31, i32 31>
  %inp_load_offset_load.lobit.not = xor <4 x i32> %inp_load_offset_load.lobit, <i32 -1, i32 -1, i32 -1, i32 -1>
  %"oldMask&test54" = and <4 x i32> %bitop_to_bool_to_boolvec, %inp_load_offset_load.lobit.not
  %_movmsk58 = call i64 @__movmsk(<4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  %"old_mask|returned_lanes57_movmsk" = call i64 @__movmsk(<4 x i32> %"oldMask&test54")
  %"equal__old_mask|returned_lanes57" = icmp eq i64 %_movmsk58, %"old_mask|returned_lanes57_movmsk"
  br i1 %"equal__old_mask|returned_lanes57", label %common.ret, label %no_return60

no_return60:                                      ; preds = %safe_if_run_true49
  %new_mask63 = and <4 x i32> %bitop_to_bool_to_boolvec, %inp_load_offset_load.lobit
  %mul__i_load67 = shl <4 x i32> %k_load_broadcast5, <i32 2, i32 2, i32 2, i32 2>
  %mul__i_load67_to_64 = sext <4 x i32> %mul__i_load67 to <4 x i64>
  %a_load68_ptr2int = ptrtoint i32* %a to i64
  %a_load68_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %a_load68_ptr2int, i32 0
  %a_load68_ptr2int_broadcast69 = shufflevector <4 x i64> %a_load68_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %a_load68_offset = add <4 x i64> %a_load68_ptr2int_broadcast69, %mul__i_load67_to_64
  %a_load68_offset_load = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %a_load68_offset, <4 x i32> %new_mask63), !filename !6, !first_line !7, !first_column !8, !last_line !7, !last_column !9
  call void @__pseudo_scatter64_i32(<4 x i64> %out_load_offset, <4 x i32> %a_load68_offset_load, <4 x i32> %new_mask63), !filename !6, !first_line !7, !first_column !10, !last_line !7, !last_column !11
  br label %safe_if_after_true48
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
!6 = !{!"alloff_return.ispc"}
!7 = !{i32 8}
!8 = !{i32 58}
!9 = !{i32 62}
!10 = !{i32 38}
!11 = !{i32 55}
