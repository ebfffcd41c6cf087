define <4 x i1> @f(<2 x i1> %p) {
  %r = call <4 x i1> @llvm.genx.rdpredregion.v4i1.v2i1(<2 x i1> %p, i32 0)
  ret <4 x i1> %r
}
