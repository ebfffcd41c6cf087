; Bytes 4 to 67 lie in three registers of 32 bytes, or two of 64.
; lanediff: => agrees
; lanediff: --machine => differs illegal
; lanediff: --machine --target XeHPC => agrees
define <16 x i32> @f(<32 x i32> %a) {
  %low = call <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32> %a, i32 0, i32 8, i32 1, i16 4, i32 undef)
  %high = call <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32> %a, i32 0, i32 8, i32 1, i16 36, i32 undef)
  %half = call <16 x i32> @llvm.genx.wrregioni.v16i32.v8i32.i16.i1(<16 x i32> undef, <8 x i32> %low, i32 0, i32 8, i32 1, i16 0, i32 undef, i1 true)
  %r = call <16 x i32> @llvm.genx.wrregioni.v16i32.v8i32.i16.i1(<16 x i32> %half, <8 x i32> %high, i32 0, i32 8, i32 1, i16 32, i32 undef, i1 true)
  ret <16 x i32> %r
}

declare <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
declare <16 x i32> @llvm.genx.wrregioni.v16i32.v8i32.i16.i1(<16 x i32>, <8 x i32>, i32, i32, i32, i16, i32, i1)
