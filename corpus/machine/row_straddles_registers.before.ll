; IGC ea2fa021e: at offset 12 the second row lies across a 32-byte register boundary.
; lanediff: => agrees
; lanediff: --machine => differs illegal
; lanediff: --machine --target XeHPC => agrees
define <4 x i32> @f(<16 x i32> %a, i16 %i) {
  %at = and i16 %i, 12
  %below = add i16 %at, 16
  %top = call <2 x i32> @llvm.genx.rdregioni.v2i32.v16i32.i16(<16 x i32> %a, i32 0, i32 2, i32 1, i16 %at, i32 undef)
  %bottom = call <2 x i32> @llvm.genx.rdregioni.v2i32.v16i32.i16(<16 x i32> %a, i32 0, i32 2, i32 1, i16 %below, i32 undef)
  %half = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> undef, <2 x i32> %top, i32 0, i32 2, i32 1, i16 0, i32 undef, i1 true)
  %r = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> %half, <2 x i32> %bottom, i32 0, i32 2, i32 1, i16 8, i32 undef, i1 true)
  ret <4 x i32> %r
}

declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
declare <2 x i32> @llvm.genx.rdregioni.v2i32.v16i32.i16(<16 x i32>, i32, i32, i32, i16, i32)
