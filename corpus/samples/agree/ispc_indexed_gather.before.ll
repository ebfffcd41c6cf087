; lanediff: => agrees
; ispc 1.17.0 --target=sse4-i32x4 -O2: before phase 211 (ImproveMemoryOps)
source_filename = "indexed_gather.ispc"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind readonly
declare <4 x i32> @__pseudo_gather64_i32(<4 x i64>, <4 x i32>) #0

; Function Attrs: nounwind
declare void @__pseudo_scatter64_i32(<4 x i64>, <4 x i32>, <4 x i32>) #1

; Function Attrs: alwaysinline nounwind readnone
declare hidden i1 @__all(<4 x i32>) #2

; Function Attrs: nounwind
define void @indexed_gather(i32* noalias %table, i32* noalias %idx, i32* noalias %out) #1 {
allocas:
  %_all = call i1 @__all(<4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  %out_load_ptr2int = ptrtoint i32* %out to i64
  %out_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %out_load_ptr2int, i32 0
  %out_load_ptr2int_broadcast4 = shufflevector <4 x i64> %out_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %out_load_offset = add <4 x i64> %out_load_ptr2int_broadcast4, <i64 0, i64 4, i64 8, i64 12>
  %idx_load_ptr2int = ptrtoint i32* %idx to i64
  %idx_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %idx_load_ptr2int, i32 0
  %idx_load_ptr2int_broadcast6 = shufflevector <4 x i64> %idx_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %idx_load_offset = add <4 x i64> %idx_load_ptr2int_broadcast6, <i64 0, i64 4, i64 8, i64 12>
  %idx_load_offset_load = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %idx_load_offset, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  %add_idx_load_offset_load_ = shl <4 x i32> %idx_load_offset_load, <i32 2, i32 2, i32 2, i32 2>
  %mul__add_idx_load_offset_load_ = add <4 x i32> %add_idx_load_offset_load_, <i32 12, i32 12, i32 12, i32 12>
  %mul__add_idx_load_offset_load__to_64 = sext <4 x i32> %mul__add_idx_load_offset_load_ to <4 x i64>
  %table_load_ptr2int = ptrtoint i32* %table to i64
  %table_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %table_load_ptr2int, i32 0
  %table_load_ptr2int_broadcast8 = shufflevector <4 x i64> %table_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %table_load_offset = add <4 x i64> %table_load_ptr2int_broadcast8, %mul__add_idx_load_offset_load__to_64
  %table_load_offset_load = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %table_load_offset, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  call void @__pseudo_scatter64_i32(<4 x i64> %out_load_offset, <4 x i32> %table_load_offset_load, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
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
