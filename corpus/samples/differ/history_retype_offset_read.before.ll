; lanediff: => differs
; Two 16-bit lanes, starting in the middle of a dword, read out of a variable-index dword region.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"

define <2 x i16> @f(<8 x i32> %v, i16 %n) {
  %i = and i16 %n, 12
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %v, i32 0, i32 4, i32 1, i16 %i, i32 0)
  %h = bitcast <4 x i32> %o to <8 x i16>
  %r = call <2 x i16> @llvm.genx.rdregioni.v2i16.v8i16.i16(<8 x i16> %h, i32 0, i32 2, i32 1, i16 2, i32 undef)
  ret <2 x i16> %r
}

declare <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)
declare <2 x i16> @llvm.genx.rdregioni.v2i16.v8i16.i16(<8 x i16>, i32, i32, i32, i16, i32)
