; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; The load is the copy that keeps the register's old value across the store.
target triple = "genx64-unknown-unknown"

@g = internal global <8 x i32> zeroinitializer, align 32 #0

define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b) {
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %a, <8 x i32>* @g)
  %old = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %copy = call <8 x i32> @llvm.genx.constanti.v8i32(<8 x i32> %old)
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %b, <8 x i32>* @g)
  %r = add <8 x i32> %copy, <i32 0, i32 4, i32 8, i32 12, i32 16, i32 20, i32 24, i32 28>
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>*)
declare void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32>, <8 x i32>*)
declare <8 x i32> @llvm.genx.constanti.v8i32(<8 x i32>)

attributes #0 = { "genx_volatile" }
