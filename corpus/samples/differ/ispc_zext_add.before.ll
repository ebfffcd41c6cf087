; lanediff: => differs
; ispc 1.17.0 --target=sse4-i32x4 -O2: before phase 211 (ImproveMemoryOps)
source_filename = "zext_add.ispc"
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
  %inp_load_ptr2int = ptrtoint i32* %inp to i64
  %inp_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %inp_load_ptr2int, i32 0
  %inp_load_ptr2int_broadcast5 = shufflevector <4 x i64> %inp_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %inp_load_offset = add <4 x i64> %inp_load_ptr2int_broadcast5, <i64 0, i64 4, i64 8, i64 12>
  %inp_load_offset_load = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %inp_load_offset, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  %k_load_broadcast = insertelement <4 x i32> undef, i32 %k, i32 0
  %k_load_broadcast7 = shufflevector <4 x i32> %k_load_broadcast, <4 x i32> undef, <4 x i32> zeroinitializer
  %add_inp_load_offset_load_k_load_broadcast7 = add <4 x i32> %inp_load_offset_load, %k_load_broadcast7
  %add_inp_load_offset_load_k_load_broadcast7_to_uint8 = trunc <4 x i32> %add_inp_load_offset_load_k_load_broadcast7 to <4 x i8>
  %add_x_load_ = add <4 x i8> %add_inp_load_offset_load_k_load_broadcast7_to_uint8, <i8 -56, i8 -56, i8 -56, i8 -56>
  %out_load_ptr2int = ptrtoint i32* %out to i64
  %out_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %out_load_ptr2int, i32 0
  %out_load_ptr2int_broadcast10 = shufflevector <4 x i64> %out_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %out_load_offset = add <4 x i64> %out_load_ptr2int_broadcast10, <i64 0, i64 4, i64 8, i64 12>
  %x_load11_to_int32 = zext <4 x i8> %add_x_load_ to <4 x i32>
  %mul__x_load11_to_int32 = shl nuw nsw <4 x i32> %x_load11_to_int32, <i32 2, i32 2, i32 2, i32 2>
  %mul__x_load11_to_int32_to_64 = zext <4 x i32> %mul__x_load11_to_int32 to <4 x i64>
  %a_load_ptr2int = ptrtoint i32* %a to i64
  %a_load_ptr2int_broadcast = insertelement <4 x i64> undef, i64 %a_load_ptr2int, i32 0
  %a_load_ptr2int_broadcast12 = shufflevector <4 x i64> %a_load_ptr2int_broadcast, <4 x i64> undef, <4 x i32> zeroinitializer
  %a_load_offset = add <4 x i64> %a_load_ptr2int_broadcast12, %mul__x_load11_to_int32_to_64
  %a_load_offset_load = call <4 x i32> @__pseudo_gather64_i32(<4 x i64> %a_load_offset, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
  call void @__pseudo_scatter64_i32(<4 x i64> %out_load_offset, <4 x i32> %a_load_offset_load, <4 x i32> <i32 -1, i32 -1, i32 -1, i32 -1>)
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
