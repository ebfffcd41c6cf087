define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b, <2 x i32> %x, <2 x i32> %y) {
  %first = call <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32> undef, <8 x i32> %a, i32 0, i32 8, i32 1, i16 0, i32 undef, i1 true)
  %first.set = call <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32 8, <8 x i32> %first)
  %old = call <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32 8, <8 x i32> undef)
  %second = call <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32> undef, <8 x i32> %b, i32 0, i32 8, i32 1, i16 0, i32 undef, i1 true)
  %second.set = call <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32 8, <8 x i32> %second)
  %all = call <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32> %old, <2 x i32> %y, i32 0, i32 2, i32 1, i16 24, i32 undef, i1 true)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32> %all, <2 x i32> %x, i32 0, i32 2, i32 1, i16 0, i32 undef, i1 true)
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32>, <8 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
