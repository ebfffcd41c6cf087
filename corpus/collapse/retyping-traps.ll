; lanediff: --pass collapse => agrees
; Changes of element size that would be wrong.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

; expect: 1 left
define <2 x i32> @misaligned_start(<8 x i16> %a) {
  %o = call <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.i16(<8 x i16> %a, i32 0, i32 4, i32 1, i16 2, i32 undef)
  %r = bitcast <4 x i16> %o to <2 x i32>
  ret <2 x i32> %r
}

; expect: 1 left
define <2 x i32> @misaligned_second_row(<16 x i16> %a) {
  %o = call <4 x i16> @llvm.genx.rdregioni.v4i16.v16i16.i16(<16 x i16> %a, i32 3, i32 2, i32 1, i16 0, i32 undef)
  %r = bitcast <4 x i16> %o to <2 x i32>
  ret <2 x i32> %r
}

; expect: 1 left
define <2 x i32> @offset_may_be_misaligned(<16 x i16> %a, i16 %i) {
  %j = and i16 %i, 14
  %o = call <4 x i16> @llvm.genx.rdregioni.v4i16.v16i16.i16(<16 x i16> %a, i32 0, i32 4, i32 1, i16 %j, i32 undef)
  %r = bitcast <4 x i16> %o to <2 x i32>
  ret <2 x i32> %r
}

; expect: 1 left
define <1 x i32> @odd_parent(<5 x i16> %a) {
  %o = call <2 x i16> @llvm.genx.rdregioni.v2i16.v5i16.i16(<5 x i16> %a, i32 0, i32 2, i32 1, i16 0, i32 undef)
  %r = bitcast <2 x i16> %o to <1 x i32>
  ret <1 x i32> %r
}

; The parent has no whole number of i32, so the merged read is of i16.
; expect: 1 left, merge-reads-bitcast
define <2 x i32> @odd_parent_of_two_reads(<9 x i16> %a) {
  %o = call <8 x i16> @llvm.genx.rdregioni.v8i16.v9i16.i16(<9 x i16> %a, i32 0, i32 8, i32 1, i16 0, i32 undef)
  %b = bitcast <8 x i16> %o to <4 x i32>
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> %b, i32 0, i32 2, i32 2, i16 4, i32 undef)
  ret <2 x i32> %r
}

; expect: 1 left
define <5 x i16> @odd_destination(<5 x i16> %a, <1 x i32> %v) {
  %b = bitcast <1 x i32> %v to <2 x i16>
  %r = call <5 x i16> @llvm.genx.wrregioni.v5i16.v2i16.i16.i1(<5 x i16> %a, <2 x i16> %b, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  ret <5 x i16> %r
}

; expect: 1 left
define <8 x i16> @mask_has_a_lane_for_each_half(<8 x i16> %a, <2 x i32> %v, <4 x i1> %m) {
  %b = bitcast <2 x i32> %v to <4 x i16>
  %r = call <8 x i16> @llvm.genx.wrregioni.v8i16.v4i16.i16.v4i1(<8 x i16> %a, <4 x i16> %b, i32 0, i32 4, i32 1, i16 4, i32 undef, <4 x i1> %m)
  ret <8 x i16> %r
}

; expect: 1 left, merge-reads-bitcast
define <4 x i16> @inner_starts_inside_an_element(<8 x i32> %a, i16 %i) {
  %j = and i16 %i, 12
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %a, i32 0, i32 4, i32 1, i16 %j, i32 undef)
  %b = bitcast <4 x i32> %o to <8 x i16>
  %r = call <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.i16(<8 x i16> %b, i32 0, i32 4, i32 1, i16 2, i32 undef)
  ret <4 x i16> %r
}

declare <2 x i16> @llvm.genx.rdregioni.v2i16.v5i16.i16(<5 x i16>, i32, i32, i32, i16, i32)
declare <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32>, i32, i32, i32, i16, i32)
declare <4 x i16> @llvm.genx.rdregioni.v4i16.v16i16.i16(<16 x i16>, i32, i32, i32, i16, i32)
declare <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.i16(<8 x i16>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)
declare <5 x i16> @llvm.genx.wrregioni.v5i16.v2i16.i16.i1(<5 x i16>, <2 x i16>, i32, i32, i32, i16, i32, i1)
declare <8 x i16> @llvm.genx.rdregioni.v8i16.v9i16.i16(<9 x i16>, i32, i32, i32, i16, i32)
declare <8 x i16> @llvm.genx.wrregioni.v8i16.v4i16.i16.v4i1(<8 x i16>, <4 x i16>, i32, i32, i32, i16, i32, <4 x i1>)
