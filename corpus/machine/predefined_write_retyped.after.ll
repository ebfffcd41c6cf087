define <8 x i32> @f(<8 x i32> %a, <8 x i16> %x) {
  %first = call <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32> undef, <8 x i32> %a, i32 0, i32 8, i32 1, i16 0, i32 undef, i1 true)
  %first.set = call <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32 8, <8 x i32> %first)
  %old = call <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32 8, <8 x i32> undef)
  %words = bitcast <8 x i32> %old to <16 x i16>
  %written = call <16 x i16> @llvm.genx.wrregioni.v16i16.v8i16.i16.i1(<16 x i16> %words, <8 x i16> %x, i32 0, i32 8, i32 1, i16 0, i32 undef, i1 true)
  %w = bitcast <16 x i16> %written to <8 x i32>
  %set = call <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32 8, <8 x i32> %w)
  ret <8 x i32> %w
}

declare <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32>, <8 x i32>, i32, i32, i32, i16, i32, i1)
declare <16 x i16> @llvm.genx.wrregioni.v16i16.v8i16.i16.i1(<16 x i16>, <8 x i16>, i32, i32, i32, i16, i32, i1)
