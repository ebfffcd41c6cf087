; The input breaks the limits itself, so they do not bind.
; lanediff: => agrees
; lanediff: --machine => agrees
define <16 x i32> @f(<32 x i32> %a) {
  %outer = call <24 x i32> @llvm.genx.rdregioni.v24i32.v32i32.i16(<32 x i32> %a, i32 0, i32 24, i32 1, i16 0, i32 undef)
  %r = call <16 x i32> @llvm.genx.rdregioni.v16i32.v24i32.i16(<24 x i32> %outer, i32 0, i32 16, i32 1, i16 4, i32 undef)
  ret <16 x i32> %r
}

declare <24 x i32> @llvm.genx.rdregioni.v24i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
declare <16 x i32> @llvm.genx.rdregioni.v16i32.v24i32.i16(<24 x i32>, i32, i32, i32, i16, i32)
