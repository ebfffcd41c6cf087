@g = internal global <8 x i32> zeroinitializer, align 32 #0

define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b, <4 x i32> %x, <4 x i32> %y) {
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %a, <8 x i32>* @g)
  %v = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %b, <8 x i32>* @g)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %v, <4 x i32> %y, i32 0, i32 4, i32 1, i16 0, i32 undef, i1 true)
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>*)
declare void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32>, <8 x i32>*)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)

attributes #0 = { "genx_volatile" }
