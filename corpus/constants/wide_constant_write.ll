; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; A wrconstregion whose constant is no immediate becomes a wrregion.
target triple = "genx64-unknown-unknown"

define <8 x i32> @f() {
  %r = call <8 x i32> @llvm.genx.wrconstregion.v8i32.v4i32.i16.i1(<8 x i32> zeroinitializer, <4 x i32> <i32 1000, i32 3, i32 77777, i32 -9>, i32 0, i32 4, i32 2, i16 4, i32 undef, i1 true)
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.wrconstregion.v8i32.v4i32.i16.i1(<8 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
