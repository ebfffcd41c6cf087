; lanediff: --pass collapse => agrees
; Nested reads, and the casts around them.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

; expect: 1 left, merge-reads
define <4 x i32> @negative_stride(<32 x i32> %a) {
  %o = call <16 x i32> @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32> %a, i32 8, i32 4, i32 -1, i16 12, i32 undef)
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %o, i32 0, i32 4, i32 1, i16 8, i32 undef)
  ret <4 x i32> %r
}

; A diagonal: each lane is in another row and another column.
; expect: 1 left, merge-reads
define <4 x i32> @diagonal(<32 x i32> %a) {
  %o = call <16 x i32> @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32> %a, i32 8, i32 4, i32 1, i16 0, i32 undef)
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %o, i32 0, i32 4, i32 5, i16 0, i32 undef)
  ret <4 x i32> %r
}

; Elements 3, 8, 9 and 10 are no region.
; expect: 2 left
define <4 x i32> @uneven_rows(<32 x i32> %a) {
  %o = call <16 x i32> @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32> %a, i32 8, i32 4, i32 1, i16 0, i32 undef)
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %o, i32 0, i32 4, i32 1, i16 12, i32 undef)
  ret <4 x i32> %r
}

; expect: 1 left, merge-reads-bitcast
define <4 x i16> @narrower(<16 x i32> %a) {
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %a, i32 0, i32 4, i32 2, i16 4, i32 undef)
  %b = bitcast <4 x i32> %o to <8 x i16>
  %r = call <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.i16(<8 x i16> %b, i32 0, i32 4, i32 2, i16 2, i32 undef)
  ret <4 x i16> %r
}

; expect: 1 left, merge-reads-extend
define <4 x i32> @extended(<32 x i8> %a) {
  %o = call <8 x i8> @llvm.genx.rdregioni.v8i8.v32i8.i16(<32 x i8> %a, i32 0, i32 8, i32 3, i16 1, i32 undef)
  %e = sext <8 x i8> %o to <8 x i32>
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %e, i32 0, i32 4, i32 2, i16 4, i32 undef)
  ret <4 x i32> %r
}

; expect: 1 left, merge-reads-indirect
define <4 x i32> @indirect_in_line(<32 x i32> %a, i16 %i) {
  %m = and i16 %i, 12
  %j = add i16 %m, 4
  %o = call <16 x i32> @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32> %a, i32 0, i32 16, i32 2, i16 4, i32 undef)
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %o, i32 0, i32 4, i32 1, i16 %j, i32 undef)
  ret <4 x i32> %r
}

; expect: 1 left, merge-reads-indirect-rows
define <2 x i32> @indirect_within_a_row(<32 x i32> %a, i16 %i) {
  %j = and i16 %i, 56
  %o = call <16 x i32> @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32> %a, i32 7, i32 4, i32 1, i16 0, i32 undef)
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v16i32.i16(<16 x i32> %o, i32 0, i32 2, i32 1, i16 %j, i32 4)
  ret <2 x i32> %r
}

; Without the promise, the two lanes may lie in two rows.
; expect: 2 left
define <2 x i32> @indirect_across_rows(<32 x i32> %a, i16 %i) {
  %j = and i16 %i, 28
  %o = call <16 x i32> @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32> %a, i32 7, i32 4, i32 1, i16 0, i32 undef)
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v16i32.i16(<16 x i32> %o, i32 0, i32 2, i32 1, i16 %j, i32 undef)
  ret <2 x i32> %r
}

; The promise is about %o. Kept as it is, it would be false of %a.
; expect: 1 left, merge-reads-indirect
define <4 x i32> @promise_after_a_shift(<32 x i32> %a, i16 %i) {
  %j = and i16 %i, 48
  %o = call <16 x i32> @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32> %a, i32 0, i32 16, i32 1, i16 4, i32 undef)
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32> %o, i32 0, i32 4, i32 1, i16 %j, i32 4)
  ret <4 x i32> %r
}

; expect: 3 left
define i32 @lanes_of_one_indirect_read(<32 x i32> %a, i16 %i) {
  %j = and i16 %i, 28
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v32i32.i16(<32 x i32> %a, i32 0, i32 4, i32 1, i16 %j, i32 undef)
  %x = call i32 @llvm.genx.rdregioni.i32.v4i32.i16(<4 x i32> %o, i32 0, i32 1, i32 1, i16 0, i32 undef)
  %y = call i32 @llvm.genx.rdregioni.i32.v4i32.i16(<4 x i32> %o, i32 0, i32 1, i32 1, i16 8, i32 undef)
  %r = sub i32 %x, %y
  ret i32 %r
}

; expect: 2 left
define <4 x double> @swizzle(<16 x double> %a, <4 x double> %b) {
  %o = call <8 x double> @llvm.genx.rdregionf.v8f64.v16f64.i16(<16 x double> %a, i32 0, i32 8, i32 1, i16 8, i32 undef)
  %s = call <4 x double> @llvm.genx.rdregionf.v4f64.v8f64.i16(<8 x double> %o, i32 2, i32 2, i32 0, i16 0, i32 undef)
  %p = fmul <4 x double> %s, %b
  %r = fadd <4 x double> %p, %b
  ret <4 x double> %r
}

; expect: 1 left, trunc-as-region
define <4 x i16> @truncated(<16 x i64> %a) {
  %o = call <4 x i64> @llvm.genx.rdregioni.v4i64.v16i64.i16(<16 x i64> %a, i32 8, i32 2, i32 1, i16 8, i32 undef)
  %r = trunc <4 x i64> %o to <4 x i16>
  ret <4 x i16> %r
}

; expect: 1 left, extract-as-region
define float @only_lane(<8 x float> %a) {
  %o = call <1 x float> @llvm.genx.rdregionf.v1f32.v8f32.i16(<8 x float> %a, i32 0, i32 1, i32 0, i16 20, i32 undef)
  %r = extractelement <1 x float> %o, i32 0
  ret float %r
}

; expect: 1 left, retype-read
define i64 @to_scalar(<8 x i16> %a) {
  %o = call <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.i16(<8 x i16> %a, i32 0, i32 4, i32 1, i16 8, i32 undef)
  %r = bitcast <4 x i16> %o to i64
  ret i64 %r
}

; expect: 1 left, retype-read
define <2 x i32> @offset_known_to_be_aligned(<16 x i16> %a, i16 %i) {
  %j = and i16 %i, 12
  %o = call <4 x i16> @llvm.genx.rdregioni.v4i16.v16i16.i16(<16 x i16> %a, i32 0, i32 4, i32 1, i16 %j, i32 undef)
  %r = bitcast <4 x i16> %o to <2 x i32>
  ret <2 x i32> %r
}

; expect: 2 left, split-rows
define <8 x i32> @repeated_rows(<32 x i32> %a, i16 %i) {
  %j = and i16 %i, 28
  %r = call <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32> %a, i32 0, i32 4, i32 2, i16 %j, i32 undef)
  ret <8 x i32> %r
}

; expect: 2 left, split-columns
define <8 x i32> @repeated_columns(<32 x i32> %a, <2 x i16> %i) {
  %j = and <2 x i16> %i, <i16 124, i16 124>
  %r = call <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.v2i16(<32 x i32> %a, i32 0, i32 4, i32 0, <2 x i16> %j, i32 undef)
  ret <8 x i32> %r
}

; expect: 1 left, merge-reads-bitcast
define <2 x i8*> @pointer_lanes(<8 x i32*> %a) {
  %o = call <4 x i32*> @llvm.genx.rdregioni.v4p0i32.v8p0i32.i16(<8 x i32*> %a, i32 0, i32 4, i32 2, i16 8, i32 undef)
  %b = bitcast <4 x i32*> %o to <4 x i8*>
  %r = call <2 x i8*> @llvm.genx.rdregioni.v2p0i8.v4p0i8.i16(<4 x i8*> %b, i32 0, i32 2, i32 1, i16 8, i32 undef)
  ret <2 x i8*> %r
}

declare <1 x float> @llvm.genx.rdregionf.v1f32.v8f32.i16(<8 x float>, i32, i32, i32, i16, i32)
declare <16 x i32> @llvm.genx.rdregioni.v16i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
declare <2 x i32> @llvm.genx.rdregioni.v2i32.v16i32.i16(<16 x i32>, i32, i32, i32, i16, i32)
declare <2 x i8*> @llvm.genx.rdregioni.v2p0i8.v4p0i8.i16(<4 x i8*>, i32, i32, i32, i16, i32)
declare <4 x double> @llvm.genx.rdregionf.v4f64.v8f64.i16(<8 x double>, i32, i32, i32, i16, i32)
declare <4 x i16> @llvm.genx.rdregioni.v4i16.v16i16.i16(<16 x i16>, i32, i32, i32, i16, i32)
declare <4 x i16> @llvm.genx.rdregioni.v4i16.v8i16.i16(<8 x i16>, i32, i32, i32, i16, i32)
declare <4 x i32*> @llvm.genx.rdregioni.v4p0i32.v8p0i32.i16(<8 x i32*>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v16i32.i16(<16 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)
declare <4 x i64> @llvm.genx.rdregioni.v4i64.v16i64.i16(<16 x i64>, i32, i32, i32, i16, i32)
declare <8 x double> @llvm.genx.rdregionf.v8f64.v16f64.i16(<16 x double>, i32, i32, i32, i16, i32)
declare <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.i16(<32 x i32>, i32, i32, i32, i16, i32)
declare <8 x i32> @llvm.genx.rdregioni.v8i32.v32i32.v2i16(<32 x i32>, i32, i32, i32, <2 x i16>, i32)
declare <8 x i8> @llvm.genx.rdregioni.v8i8.v32i8.i16(<32 x i8>, i32, i32, i32, i16, i32)
declare i32 @llvm.genx.rdregioni.i32.v4i32.i16(<4 x i32>, i32, i32, i32, i16, i32)
