; lanediff: => agrees
; ispc 1.17.0 --target=avx2-i32x8 --addressing=64 -O2: before phase 211 (ImproveMemoryOps)
source_filename = "addr64_gather.ispc"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; Function Attrs: nounwind readonly
declare <8 x i64> @__pseudo_gather64_i64(<8 x i64>, <8 x i32>) #0

; Function Attrs: nounwind
declare void @__pseudo_scatter64_i64(<8 x i64>, <8 x i64>, <8 x i32>) #1

; Function Attrs: alwaysinline nounwind readnone
declare hidden i1 @__all(<8 x i32>) #2

; Function Attrs: nounwind
define void @addr64_gather(i64* noalias %src, i64* noalias %idx, i64* noalias %dst, i32 %k) #1 {
allocas:
  %_all = call i1 @__all(<8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  %k_load_broadcast = insertelement <8 x i32> undef, i32 %k, i32 0
  %k_load_broadcast5 = shufflevector <8 x i32> %k_load_broadcast, <8 x i32> undef, <8 x i32> zeroinitializer
  %add_k_load_broadcast5_ = add <8 x i32> %k_load_broadcast5, <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %add_k_load_broadcast5__sext = sext <8 x i32> %add_k_load_broadcast5_ to <8 x i64>
  %mul__add_k_load_broadcast5__sext = shl nsw <8 x i64> %add_k_load_broadcast5__sext, <i64 3, i64 3, i64 3, i64 3, i64 3, i64 3, i64 3, i64 3>
  %dst_load_ptr2int = ptrtoint i64* %dst to i64
  %dst_load_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %dst_load_ptr2int, i32 0
  %dst_load_ptr2int_broadcast6 = shufflevector <8 x i64> %dst_load_ptr2int_broadcast, <8 x i64> undef, <8 x i32> zeroinitializer
  %dst_load_offset = add <8 x i64> %mul__add_k_load_broadcast5__sext, %dst_load_ptr2int_broadcast6
  %idx_load_ptr2int = ptrtoint i64* %idx to i64
  %idx_load_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %idx_load_ptr2int, i32 0
  %idx_load_ptr2int_broadcast7 = shufflevector <8 x i64> %idx_load_ptr2int_broadcast, <8 x i64> undef, <8 x i32> zeroinitializer
  %idx_load_offset = add <8 x i64> %idx_load_ptr2int_broadcast7, <i64 0, i64 8, i64 16, i64 24, i64 32, i64 40, i64 48, i64 56>
  %idx_load_offset_load = call <8 x i64> @__pseudo_gather64_i64(<8 x i64> %idx_load_offset, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  %add_mul_idx_load_offset_load__ = mul <8 x i64> %idx_load_offset_load, <i64 24, i64 24, i64 24, i64 24, i64 24, i64 24, i64 24, i64 24>
  %src_load_ptr2int = ptrtoint i64* %src to i64
  %src_load_ptr2int_broadcast = insertelement <8 x i64> undef, i64 %src_load_ptr2int, i32 0
  %0 = add <8 x i64> %src_load_ptr2int_broadcast, <i64 16, i64 poison, i64 poison, i64 poison, i64 poison, i64 poison, i64 poison, i64 poison>
  %1 = shufflevector <8 x i64> %0, <8 x i64> poison, <8 x i32> zeroinitializer
  %src_load_offset = add <8 x i64> %1, %add_mul_idx_load_offset_load__
  %src_load_offset_load = call <8 x i64> @__pseudo_gather64_i64(<8 x i64> %src_load_offset, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
  call void @__pseudo_scatter64_i64(<8 x i64> %dst_load_offset, <8 x i64> %src_load_offset_load, <8 x i32> <i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1, i32 -1>)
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
