; IGC 90c0000c2: 128 bytes of zeros are left as an immediate instead of loaded in pieces.
; lanediff: => agrees
; lanediff: --machine => differs illegal
; lanediff: --machine --target XeHPC => agrees
define <32 x i32> @f(<32 x i32> %a, i1 %c) {
  %zeros = call <16 x i32> @llvm.genx.constanti.v16i32(<16 x i32> zeroinitializer)
  %half = call <32 x i32> @llvm.genx.wrregioni.v32i32.v16i32.i16.i1(<32 x i32> undef, <16 x i32> %zeros, i32 0, i32 16, i32 1, i16 0, i32 undef, i1 true)
  %all = call <32 x i32> @llvm.genx.wrregioni.v32i32.v16i32.i16.i1(<32 x i32> %half, <16 x i32> %zeros, i32 0, i32 16, i32 1, i16 64, i32 undef, i1 true)
  %r = select i1 %c, <32 x i32> %a, <32 x i32> %all
  ret <32 x i32> %r
}

declare <16 x i32> @llvm.genx.constanti.v16i32(<16 x i32>)
declare <32 x i32> @llvm.genx.wrregioni.v32i32.v16i32.i16.i1(<32 x i32>, <16 x i32>, i32, i32, i32, i16, i32, i1)
