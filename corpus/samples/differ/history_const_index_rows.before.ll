; lanediff: => differs
; Per-lane constant byte offsets that start a second row but never a third.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"

define <8 x i32> @f(<16 x i32> %v) {
  %r = call <8 x i32> @llvm.genx.rdregioni.v8i32.v16i32.v8i16(<16 x i32> %v, i32 0, i32 1, i32 0, <8 x i16> <i16 0, i16 4, i16 16, i16 20, i16 24, i16 28, i16 32, i16 36>, i32 0)
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.rdregioni.v8i32.v16i32.v8i16(<16 x i32>, i32, i32, i32, <8 x i16>, i32)
