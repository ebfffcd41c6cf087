define <8 x i32> @f(<8 x i32> %a) {
  %c = call <8 x i32> @llvm.genx.constanti.v8i32(<8 x i32> <i32 -1, i32 8, i32 0, i32 1, i32 2, i32 3, i32 4, i32 5>)
  %r = add <8 x i32> %a, %c
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.constanti.v8i32(<8 x i32>)
