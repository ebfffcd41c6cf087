; lanediff: --pass collapse => agrees
; Accesses that vanish or fold, and those that only look as if they could.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

; expect: 0 left, whole-read, whole-write
define <4 x i32> @whole(<4 x i32> %a, <4 x i32> %v) {
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.v4i32.i16.i1(<4 x i32> %a, <4 x i32> %v, i32 2, i32 2, i32 1, i16 0, i32 undef, i1 true)
  %y = add <4 x i32> %x, %a
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v4i32.i16(<4 x i32> %y, i32 1, i32 1, i32 0, i16 0, i32 undef)
  ret <4 x i32> %r
}

; expect: 0 left, empty-write
define <4 x i32> @nothing_written(<4 x i32> %a, i32 %v) {
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> %a, <2 x i32> undef, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  %r = call <4 x i32> @llvm.genx.wrregioni.v4i32.i32.i16.i1(<4 x i32> %x, i32 %v, i32 0, i32 1, i32 1, i16 4, i32 undef, i1 false)
  ret <4 x i32> %r
}

; The upper halves are zero, which they would not be of poison.
; expect: 0 left, empty-write, fold-constant
define <2 x i32> @undef_over_poison() {
  %x = call <2 x i16> @llvm.genx.wrregioni.v2i16.v2i16.i16.i1(<2 x i16> poison, <2 x i16> undef, i32 0, i32 2, i32 -1, i16 2, i32 undef, i1 true)
  %r = zext <2 x i16> %x to <2 x i32>
  ret <2 x i32> %r
}

; expect: 0 left, write-back
define <16 x i32> @written_back(<16 x i32> %a, <4 x i1> %m) {
  %x = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %a, i32 1, i32 2, i32 1, i16 8, i32 undef)
  %r = call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.v4i1(<16 x i32> %a, <4 x i32> %x, i32 1, i32 2, i32 1, i16 8, i32 undef, <4 x i1> %m)
  ret <16 x i32> %r
}

; expect: 0 left, read-of-write
define <4 x i32> @read_back(<16 x i32> %a, <4 x i32> %v) {
  %x = call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32> %a, <4 x i32> %v, i32 4, i32 2, i32 1, i16 8, i32 undef, i1 true)
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %x, i32 4, i32 2, i32 1, i16 8, i32 undef)
  ret <4 x i32> %r
}

; Lane 1 reads what lane 2 wrote.
; expect: 2 left
define <4 x i32> @read_back_overlapping(<16 x i32> %a, <4 x i32> %v) {
  %x = call <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32> %a, <4 x i32> %v, i32 1, i32 2, i32 1, i16 8, i32 undef, i1 true)
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %x, i32 1, i32 2, i32 1, i16 8, i32 undef)
  ret <4 x i32> %r
}

; expect: 0 left, read-of-splat
define <2 x i32> @splat(i16 %i) {
  %j = and i16 %i, 4
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> <i32 9, i32 9, i32 9, i32 9>, i32 0, i32 2, i32 1, i16 %j, i32 undef)
  ret <2 x i32> %r
}

; expect: 0 left, fold-read
define <4 x i16> @constant_rows() {
  %r = call <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.v2i16(<8 x i16> <i16 0, i16 1, i16 undef, i16 3, i16 4, i16 5, i16 6, i16 poison>, i32 3, i32 2, i32 1, <2 x i16> <i16 10, i16 2>, i32 undef)
  ret <4 x i16> %r
}

; expect: 0 left, fold-write
define <4 x i32> @constant_under_a_mask() {
  %r = call <4 x i32> @llvm.genx.wrregioni.v4i32.v4i32.i16.v4i1(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, <4 x i32> <i32 5, i32 6, i32 7, i32 8>, i32 1, i32 2, i32 1, i16 0, i32 undef, <4 x i1> <i1 true, i1 true, i1 false, i1 true>)
  ret <4 x i32> %r
}

; expect: 1 left, direct-offsets
define <6 x i32> @offsets_of_wide_rows(<32 x i32> %a) {
  %r = call <6 x i32> @llvm.genx.rdregioni.v6i32.v32i32.v3i16(<32 x i32> %a, i32 0, i32 2, i32 1, <3 x i16> <i16 4, i16 36, i16 68>, i32 undef)
  ret <6 x i32> %r
}

; expect: 1 left
define <6 x i32> @offsets_jump_once(<32 x i32> %a) {
  %r = call <6 x i32> @llvm.genx.rdregioni.v6i32.v32i32.v6i16(<32 x i32> %a, i32 0, i32 1, i32 0, <6 x i16> <i16 0, i16 4, i16 32, i16 36, i16 40, i16 44>, i32 undef)
  ret <6 x i32> %r
}

; With `nuw` kept, the multiplication of -4 would be poison.
; expect: 1 left, sink-add
define <2 x i32> @sunk(<32 x i32> %a, i32 %i) {
  %n = or i32 %i, -4
  %s = add nsw i32 %n, 4
  %m = mul nuw i32 %s, 12
  %j = trunc i32 %m to i16
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v32i32.i16(<32 x i32> %a, i32 0, i32 2, i32 1, i16 %j, i32 undef)
  ret <2 x i32> %r
}

; The bits of %n and 1 meet, so the `or` is no addition.
; expect: 1 left
define <2 x i32> @or_is_not_add(<32 x i32> %a, i16 %i) {
  %n = and i16 %i, 7
  %s = or i16 %n, 1
  %j = shl i16 %s, 2
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v32i32.i16(<32 x i32> %a, i32 0, i32 2, i32 1, i16 %j, i32 undef)
  ret <2 x i32> %r
}

declare <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.i1(<16 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
declare <16 x i32> @llvm.genx.wrregioni.v16i32.v4i32.i16.v4i1(<16 x i32>, <4 x i32>, i32, i32, i32, i16, i32, <4 x i1>)
declare <2 x i16> @llvm.genx.wrregioni.v2i16.v2i16.i16.i1(<2 x i16>, <2 x i16>, i32, i32, i32, i16, i32, i1)
declare <2 x i32> @llvm.genx.rdregioni.v2i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
declare <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32>, i32, i32, i32, i16, i32)
declare <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.v2i16(<8 x i16>, i32, i32, i32, <2 x i16>, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v4i32.i16(<4 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.i32.i16.i1(<4 x i32>, i32, i32, i32, i32, i16, i32, i1)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.v4i32.i16.i1(<4 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.v4i32.i16.v4i1(<4 x i32>, <4 x i32>, i32, i32, i32, i16, i32, <4 x i1>)
declare <6 x i32> @llvm.genx.rdregioni.v6i32.v32i32.v3i16(<32 x i32>, i32, i32, i32, <3 x i16>, i32)
declare <6 x i32> @llvm.genx.rdregioni.v6i32.v32i32.v6i16(<32 x i32>, i32, i32, i32, <6 x i16>, i32)
