; The least that the scalar compiler takes for a kernel.
target datalayout = "e-i64:64"
target triple = "spir64-unknown-unknown"

define spir_kernel void @start() !kernel_arg_addr_space !0 !kernel_arg_access_qual !0 !kernel_arg_type !0 !kernel_arg_base_type !0 !kernel_arg_type_qual !0 {
  ret void
}

!opencl.ocl.version = !{!1}
!opencl.spir.version = !{!1}
!0 = !{}
!1 = !{i32 1, i32 2}
