; lanediff: => agrees
; ispc 1.17.0 --target=avx2-i32x8 -O2: before phase 211 (ImproveMemoryOps)
source_filename = "global_table.ispc"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@lut = global [16 x i32] [i32 3, i32 1, i32 4, i32 1, i32 5, i32 9, i32 2, i32 6, i32 5, i32 3, i32 5, i32 8, i32 9, i32 7, i32 9, i32 3]

; Function Attrs: nounwind readonly
declare <8 x i32> @__pseudo_gather64_i32(<8 x i64>, <8 x i32>) #0

; Function Attrs: nounwind readonly
declare <8 x i64> @__pseudo_gather64_i64(<8 x i64>, <8 x i32>) #0

; Function Attrs: nounwind
declare void @__pseudo_scatter64_i32(<8 x i64>, <8 x i32>, <8 x i32>) #1

; Function Attrs: alwaysinline nounwind readnone
declare hidden i1 @__all(<8 x i32>) #2

; Function Attrs: nounwind
define void @global_table(i32* noalias %idx, i32** noalias %ptrs, i32* noalias %out) #1 {
allocas:
  %_all = call i1 @__all(<8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  %ptrs_load_ptr2int = ptrtoint i32** %ptrs to i64
  %ptrs_load_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %ptrs_load_ptr2int, i32 0
  %ptrs_load_ptr2int_broadcast4 = shufflevector <8 x i64> %ptrs_load_ptr2int_broadcast, <8 x i64> undef, <8 x i32> zeroinitializer
  %ptrs_load_offset = add <8 x i64> %ptrs_load_ptr2int_broadcast4, <i64 0, i64 8, i64 16, i64 24, i64 32, i64 40, i64 48, i64 56>
  %ptrs_load_offset_load = call <8 x i64> @__pseudo_gather64_i64(<8 x i64> %ptrs_load_offset, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  %out_load_ptr2int = ptrtoint i32* %out to i64
  %out_load_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %out_load_ptr2int, i32 0
  %out_load_ptr2int_broadcast7 = shufflevector <8 x i64> %out_load_ptr2int_broadcast, <8 x i64> undef, <8 x i32> zeroinitializer
  %out_load_offset = add <8 x i64> %out_load_ptr2int_broadcast7, <i64 0, i64 4, i64 8, i64 12, i64 16, i64 20, i64 24, i64 28>
  %gep_offset_load = call <8 x i32> @__pseudo_gather64_i32(<8 x i64> <i64 ptrtoint ([16 x i32]* @lut to i64), i64 add (i64 ptrtoint ([16 x i32]* @lut to i64), i64 4), i64 add (i64 ptrtoint ([16 x i32]* @lut to i64), i64 8), i64 add (i64 ptrtoint ([16 x i32]* @lut to i64), i64 12), i64 add (i64 ptrtoint ([16 x i32]* @lut to i64), i64 16), i64 add (i64 ptrtoint ([16 x i32]* @lut to i64), i64 20), i64 add (i64 ptrtoint ([16 x i32]* @lut to i64), i64 24), i64 add (i64 ptrtoint ([16 x i32]* @lut to i64), i64 28)>, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  %idx_load_ptr2int = ptrtoint i32* %idx to i64
  %idx_load_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %idx_load_ptr2int, i32 0
  %idx_load_ptr2int_broadcast13 = shufflevector <8 x i64> %idx_load_ptr2int_broadcast, <8 x i64> undef, <8 x i32> zeroinitializer
  %idx_load_offset = add <8 x i64> %idx_load_ptr2int_broadcast13, <i64 0, i64 4, i64 8, i64 12, i64 16, i64 20, i64 24, i64 28>
  %idx_load_offset_load = call <8 x i32> @__pseudo_gather64_i32(<8 x i64> %idx_load_offset, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  %bitop = shl <8 x i32> %idx_load_offset_load, <i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2, i32 2>
  %mul__bitop = and <8 x i32> %bitop, <i32 60, i32 60, i32 60, i32 60, i32 60, i32 60, i32 60, i32 60>
  %mul__bitop_to_64 = zext <8 x i32> %mul__bitop to <8 x i64>
  %gep16_offset = add <8 x i64> %mul__bitop_to_64, <i64 ptrtoint ([16 x i32]* @lut to i64), i64 ptrtoint ([16 x i32]* @lut to i64), i64 ptrtoint ([16 x i32]* @lut to i64), i64 ptrtoint ([16 x i32]* @lut to i64), i64 ptrtoint ([16 x i32]* @lut to i64), i64 ptrtoint ([16 x i32]* @lut to i64), i64 ptrtoint ([16 x i32]* @lut to i64), i64 ptrtoint ([16 x i32]* @lut to i64)>
  %gep16_offset_load = call <8 x i32> @__pseudo_gather64_i32(<8 x i64> %gep16_offset, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  %add_gep_offset_load_gep16_offset_load = add <8 x i32> %gep16_offset_load, %gep_offset_load
  %p_load_load = call <8 x i32> @__pseudo_gather64_i32(<8 x i64> %ptrs_load_offset_load, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  %add_add_gep_offset_load_gep16_offset_load_p_load_load = add <8 x i32> %add_gep_offset_load_gep16_offset_load, %p_load_load
  call void @__pseudo_scatter64_i32(<8 x i64> %out_load_offset, <8 x i32> %add_add_gep_offset_load_gep16_offset_load_p_load_load, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  ret void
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
