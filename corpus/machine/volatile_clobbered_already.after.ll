@g = internal global <8 x i32> zeroinitializer, align 32 #0

define <2 x i32> @f(<8 x i32> %a, <8 x i32> %b) {
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %a, <8 x i32>* @g)
  %v = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %b, <8 x i32>* @g)
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v8i32.i16(<8 x i32> %v, i32 0, i32 2, i32 1, i16 20, i32 undef)
  ret <2 x i32> %r
}

declare <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>*)
declare void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32>, <8 x i32>*)
declare <2 x i32> @llvm.genx.rdregioni.v2i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)

attributes #0 = { "genx_volatile" }
