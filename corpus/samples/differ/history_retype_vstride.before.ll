; lanediff: => differs
; Rows of two 16-bit lanes, three lanes apart, viewed as dwords.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"

define <2 x i32> @f(<8 x i16> %v) {
  %o = call <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.i16(<8 x i16> %v, i32 3, i32 2, i32 1, i16 0, i32 undef)
  %r = bitcast <4 x i16> %o to <2 x i32>
  ret <2 x i32> %r
}

declare <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.i16(<8 x i16>, i32, i32, i32, i16, i32)
