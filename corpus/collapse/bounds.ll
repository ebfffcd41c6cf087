; lanediff: --pass collapse => agrees
; Code that must be left alone: it is undefined, unreachable, or beyond an i16 offset.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

; expect: 2 left
define <4 x i32> @beyond_the_reach_of_an_offset(<9000 x i32> %a) {
  %o = call <512 x i32> @llvm.genx.rdregioni.v512i32.v9000i32.i16(<9000 x i32> %a, i32 0, i32 512, i32 1, i16 32000, i32 undef)
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v512i32.i16(<512 x i32> %o, i32 0, i32 4, i32 1, i16 1024, i32 undef)
  ret <4 x i32> %r
}

; expect: 2 left
define <2 x i32> @out_of_range_on_one_path(<8 x i32> %a, <2 x i32> %b, i1 %c) {
  br i1 %c, label %bad, label %good
bad:
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %a, i32 0, i32 4, i32 1, i16 0, i32 undef)
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> %o, i32 0, i32 2, i32 1, i16 12, i32 undef)
  ret <2 x i32> %r
good:
  ret <2 x i32> %b
}

; expect: 1 left
define <4 x i32> @reads_itself_where_nothing_runs(<4 x i32> %a) {
  ret <4 x i32> %a
never:
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v4i32.i16(<4 x i32> %r, i32 0, i32 4, i32 -1, i16 12, i32 undef)
  br label %never
}

; expect: 1 left
define <4 x i32> @reversed(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.genx.rdregioni.v4i32.v4i32.i16(<4 x i32> %a, i32 0, i32 4, i32 -1, i16 12, i32 undef)
  ret <4 x i32> %r
}

declare <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v4i32.i16(<4 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v512i32.i16(<512 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)
declare <512 x i32> @llvm.genx.rdregioni.v512i32.v9000i32.i16(<9000 x i32>, i32, i32, i32, i16, i32)
