; IGC 163386155: merging nested writes moves a read of the register past a write to it.
; lanediff: => agrees
; lanediff: --machine => differs wrong-value
define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b, <2 x i32> %x, <2 x i32> %y) {
  %first = call <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32> undef, <8 x i32> %a, i32 0, i32 8, i32 1, i16 0, i32 undef, i1 true)
  %first.set = call <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32 8, <8 x i32> %first)
  %old = call <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32 8, <8 x i32> undef)
  %all = call <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32> %old, <2 x i32> %y, i32 0, i32 2, i32 1, i16 24, i32 undef, i1 true)
  %part = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %all, i32 0, i32 4, i32 1, i16 0, i32 undef)
  %second = call <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32> undef, <8 x i32> %b, i32 0, i32 8, i32 1, i16 0, i32 undef, i1 true)
  %second.set = call <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32 8, <8 x i32> %second)
  %inner = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> %part, <2 x i32> %x, i32 0, i32 2, i32 1, i16 0, i32 undef, i1 true)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %all, <4 x i32> %inner, i32 0, i32 4, i32 1, i16 0, i32 undef, i1 true)
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32>, <8 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
