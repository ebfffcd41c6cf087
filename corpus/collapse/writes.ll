; lanediff: --pass collapse => agrees
; Nested and repeated writes.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

; expect: 1 left, merge-writes
define <64 x i32> @three_deep(<64 x i32> %a, <2 x i32> %v, <2 x i1> %m) {
  %b = call <16 x i32> @llvm.genx.rdregioni.v16i32.v64i32.i16(<64 x i32> %a, i32 16, i32 4, i32 1, i16 8, i32 undef)
  %c = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %b, i32 0, i32 4, i32 1, i16 16, i32 undef)
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.v2i1(<4 x i32> %c, <2 x i32> %v, i32 0, i32 2, i32 2, i16 4, i32 undef, <2 x i1> %m)
  %y = call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32> %b, <4 x i32> %x, i32 0, i32 4, i32 1, i16 16, i32 undef, i1 true)
  %r = call <64 x i32> @llvm.genx.wrregioni.v64i32.v16i32.i16.i1(<64 x i32> %a, <16 x i32> %y, i32 16, i32 4, i32 1, i16 8, i32 undef, i1 true)
  ret <64 x i32> %r
}

; expect: 1 left, merge-writes-bitcast
define <16 x i32> @narrower(<16 x i32> %a, <2 x i16> %v) {
  %b = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %a, i32 0, i32 4, i32 2, i16 4, i32 undef)
  %c = bitcast <4 x i32> %b to <8 x i16>
  %x = call <8 x i16> @llvm.genx.wrregioni.v8i16.v2i16.i16.i1(<8 x i16> %c, <2 x i16> %v, i32 0, i32 2, i32 2, i16 2, i32 undef, i1 true)
  %y = bitcast <8 x i16> %x to <4 x i32>
  %r = call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32> %a, <4 x i32> %y, i32 0, i32 4, i32 2, i16 4, i32 undef, i1 true)
  ret <16 x i32> %r
}

; expect: 1 left, merge-writes-indirect
define <32 x i32> @indirect(<32 x i32> %a, i32 %v, i16 %i) {
  %j = and i16 %i, 28
  %b = call <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32> %a, i32 8, i32 2, i32 3, i16 4, i32 undef)
  %x = call <8 x i32> @llvm.genx.wrregioni.v8i32.i32.i16.i1(<8 x i32> %b, i32 %v, i32 0, i32 1, i32 1, i16 %j, i32 undef, i1 true)
  %r = call <32 x i32> @llvm.genx.wrregioni.v32i32.v8i32.i16.i1(<32 x i32> %a, <8 x i32> %x, i32 8, i32 2, i32 3, i16 4, i32 undef, i1 true)
  ret <32 x i32> %r
}

; Lane 2 of %x, which is old, lands on lane 1, which is new.
; expect: 3 left
define <8 x i32> @outer_overlaps_itself(<8 x i32> %a, i32 %v) {
  %b = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %a, i32 1, i32 2, i32 1, i16 0, i32 undef)
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.i32.i16.i1(<4 x i32> %b, i32 %v, i32 0, i32 1, i32 1, i16 4, i32 undef, i1 true)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %a, <4 x i32> %x, i32 1, i32 2, i32 1, i16 0, i32 undef, i1 true)
  ret <8 x i32> %r
}

; Lane 2 comes last, so it is kept.
; expect: 1 left, merge-writes
define <8 x i32> @overlap_spares_the_new_lane(<8 x i32> %a, i32 %v) {
  %b = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %a, i32 1, i32 2, i32 1, i16 0, i32 undef)
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.i32.i16.i1(<4 x i32> %b, i32 %v, i32 0, i32 1, i32 1, i16 8, i32 undef, i1 true)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %a, <4 x i32> %x, i32 1, i32 2, i32 1, i16 0, i32 undef, i1 true)
  ret <8 x i32> %r
}

; expect: 3 left
define <8 x i32> @outer_is_masked(<8 x i32> %a, <2 x i32> %v, <4 x i1> %m) {
  %b = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %a, i32 0, i32 4, i32 2, i16 0, i32 undef)
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> %b, <2 x i32> %v, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.v4i1(<8 x i32> %a, <4 x i32> %x, i32 0, i32 4, i32 2, i16 0, i32 undef, <4 x i1> %m)
  ret <8 x i32> %r
}

; expect: 1 left, merge-writes-undef
define <16 x i32> @into_undef(<16 x i32> %a, <2 x i32> %v) {
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> undef, <2 x i32> %v, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  %r = call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32> %a, <4 x i32> %x, i32 0, i32 4, i32 2, i16 8, i32 undef, i1 true)
  ret <16 x i32> %r
}

; expect: 1 left, merge-writes-splat
define <4 x i32> @same_background(<2 x i16> %v) {
  %x = call <4 x i16> @llvm.genx.wrregioni.v4i16.v2i16.i16.i1(<4 x i16> <i16 7, i16 7, i16 7, i16 7>, <2 x i16> %v, i32 0, i32 2, i32 1, i16 2, i32 undef, i1 true)
  %y = bitcast <4 x i16> %x to <2 x i32>
  %r = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> <i32 458759, i32 458759, i32 458759, i32 458759>, <2 x i32> %y, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  ret <4 x i32> %r
}

; expect: 2 left
define <8 x i32> @other_background(<2 x i32> %v) {
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> <i32 7, i32 7, i32 7, i32 7>, <2 x i32> %v, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> zeroinitializer, <4 x i32> %x, i32 0, i32 4, i32 2, i16 0, i32 undef, i1 true)
  ret <8 x i32> %r
}

; expect: 1 left, dead-write
define <16 x i32> @covered(<16 x i32> %a, <2 x i32> %v, <8 x i32> %w, <2 x i1> %m) {
  %x = call <16 x i32> @llvm.genx.wrregioni.v16i32.v2i32.i16.v2i1(<16 x i32> %a, <2 x i32> %v, i32 0, i32 2, i32 8, i16 4, i32 undef, <2 x i1> %m)
  %r = call <16 x i32> @llvm.genx.wrregioni.v16i32.v8i32.i16.i1(<16 x i32> %x, <8 x i32> %w, i32 8, i32 4, i32 1, i16 0, i32 undef, i1 true)
  ret <16 x i32> %r
}

; expect: 1 left, dead-write
define <4 x i32> @covered_by_other_elements(<8 x i16> %a, <2 x i16> %v, <2 x i32> %w) {
  %x = call <8 x i16> @llvm.genx.wrregioni.v8i16.v2i16.i16.i1(<8 x i16> %a, <2 x i16> %v, i32 0, i32 2, i32 3, i16 2, i32 undef, i1 true)
  %b = bitcast <8 x i16> %x to <4 x i32>
  %r = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> %b, <2 x i32> %w, i32 0, i32 2, i32 2, i16 0, i32 undef, i1 true)
  ret <4 x i32> %r
}

; expect: 1 left, dead-write
define <8 x i32> @same_mask(<8 x i32> %a, <4 x i32> %v, <4 x i32> %w, <4 x i1> %m) {
  %x = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.v4i1(<8 x i32> %a, <4 x i32> %v, i32 0, i32 4, i32 1, i16 4, i32 undef, <4 x i1> %m)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.v4i1(<8 x i32> %x, <4 x i32> %w, i32 0, i32 4, i32 1, i16 4, i32 undef, <4 x i1> %m)
  ret <8 x i32> %r
}

; The regions differ in their number of rows alone.
; expect: 2 left
define <16 x i32> @second_is_shorter(<16 x i32> %a, <6 x i32> %v, <4 x i32> %w) {
  %x = call <16 x i32> @llvm.genx.wrregioni.v16i32.v6i32.i16.i1(<16 x i32> %a, <6 x i32> %v, i32 4, i32 2, i32 1, i16 0, i32 undef, i1 true)
  %r = call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32> %x, <4 x i32> %w, i32 4, i32 2, i32 1, i16 0, i32 undef, i1 true)
  ret <16 x i32> %r
}

; expect: 2 left
define <8 x i32> @second_is_masked(<8 x i32> %a, <4 x i32> %v, <4 x i32> %w, i1 %m) {
  %x = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %a, <4 x i32> %v, i32 0, i32 4, i32 1, i16 4, i32 undef, i1 true)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %x, <4 x i32> %w, i32 0, i32 4, i32 1, i16 4, i32 undef, i1 %m)
  ret <8 x i32> %r
}

; expect: 1 left, write-scalar
define <8 x i32> @scalar(<8 x i32> %a, i32 %v) {
  %b = bitcast i32 %v to <1 x i32>
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v1i32.i16.i1(<8 x i32> %a, <1 x i32> %b, i32 0, i32 1, i32 1, i16 12, i32 undef, i1 true)
  ret <8 x i32> %r
}

; expect: 1 left, retype-write
define <8 x i32> @retyped(<8 x i32> %a, <4 x i16> %v) {
  %b = bitcast <4 x i16> %v to <2 x i32>
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32> %a, <2 x i32> %b, i32 0, i32 2, i32 3, i16 4, i32 undef, i1 true)
  ret <8 x i32> %r
}

declare <16 x i32> @llvm.genx.rdregioni.v16i32.v64i32.i16(<64 x i32>, i32, i32, i32, i16, i32)
declare <16 x i32> @llvm.genx.wrregioni.v16i32.v2i32.i16.v2i1(<16 x i32>, <2 x i32>, i32, i32, i32, i16, i32, <2 x i1>)
declare <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
declare <16 x i32> @llvm.genx.wrregioni.v16i32.v6i32.i16.i1(<16 x i32>, <6 x i32>, i32, i32, i32, i16, i32, i1)
declare <16 x i32> @llvm.genx.wrregioni.v16i32.v8i32.i16.i1(<16 x i32>, <8 x i32>, i32, i32, i32, i16, i32, i1)
declare <32 x i32> @llvm.genx.wrregioni.v32i32.v8i32.i16.i1(<32 x i32>, <8 x i32>, i32, i32, i32, i16, i32, i1)
declare <4 x i16> @llvm.genx.wrregioni.v4i16.v2i16.i16.i1(<4 x i16>, <2 x i16>, i32, i32, i32, i16, i32, i1)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.i32.i16.i1(<4 x i32>, i32, i32, i32, i32, i16, i32, i1)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.v2i1(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, <2 x i1>)
declare <64 x i32> @llvm.genx.wrregioni.v64i32.v16i32.i16.i1(<64 x i32>, <16 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i16> @llvm.genx.wrregioni.v8i16.v2i16.i16.i1(<8 x i16>, <2 x i16>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.i32.i16.i1(<8 x i32>, i32, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v1i32.i16.i1(<8 x i32>, <1 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.v4i1(<8 x i32>, <4 x i32>, i32, i32, i32, i16, i32, <4 x i1>)
