; IGC 673db5782: retyping a write puts casts between it and its register.
; lanediff: => agrees
; lanediff: --machine => differs illegal
define <8 x i32> @f(<8 x i32> %a, <8 x i16> %x) {
  %first = call <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32> undef, <8 x i32> %a, i32 0, i32 8, i32 1, i16 0, i32 undef, i1 true)
  %first.set = call <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32 8, <8 x i32> %first)
  %old = call <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32 8, <8 x i32> undef)
  %new = bitcast <8 x i16> %x to <4 x i32>
  %w = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %old, <4 x i32> %new, i32 0, i32 4, i32 1, i16 0, i32 undef, i1 true)
  %set = call <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32 8, <8 x i32> %w)
  ret <8 x i32> %w
}

declare <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v8i32.i16.i1(<8 x i32>, <8 x i32>, i32, i32, i32, i16, i32, i1)
