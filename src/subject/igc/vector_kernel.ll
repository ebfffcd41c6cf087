; The least that the vector compiler takes for a kernel.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define dllexport spir_kernel void @start() "CMGenxMain" {
  ret void
}

!genx.kernels = !{!1}
!genx.kernel.internal = !{!2}
!0 = !{}
!1 = !{void ()* @start, !"start", !0, i32 0, !0, !0, !0, i32 0}
!2 = !{void ()* @start, null, null, null, null}
