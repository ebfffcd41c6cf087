; lanediff: --pass collapse => agrees
; Memory, volatile globals and predefined registers.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

@g = global <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8> #0
@h = global <8 x i32> zeroinitializer #0

; expect: 1 left, merge-reads
define <2 x i32> @store_to_another_global(<8 x i32> %v) {
  %l = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %l, i32 0, i32 4, i32 2, i16 0, i32 undef)
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %v, <8 x i32>* @h)
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> %o, i32 0, i32 2, i32 1, i16 4, i32 undef)
  ret <2 x i32> %r
}

; expect: 2 left
define <2 x i32> @store_between_reads(<8 x i32> %v) {
  %l = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %l, i32 0, i32 4, i32 2, i16 0, i32 undef)
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %v, <8 x i32>* @g)
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> %o, i32 0, i32 2, i32 1, i16 4, i32 undef)
  ret <2 x i32> %r
}

; expect: 2 left
define <2 x i32> @call_between_reads(<8 x i32> %v) {
  %l = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %l, i32 0, i32 4, i32 2, i16 0, i32 undef)
  %ignored = call <8 x i32> @clobber(<8 x i32> %v)
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> %o, i32 0, i32 2, i32 1, i16 4, i32 undef)
  ret <2 x i32> %r
}

; The store follows the second read, but precedes its next turn.
; expect: 2 left
define <2 x i32> @store_later_in_the_loop(<8 x i32> %v) {
entry:
  %l = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %l, i32 0, i32 4, i32 2, i16 0, i32 undef)
  br label %loop
loop:
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32> %o, i32 0, i32 2, i32 1, i16 4, i32 undef)
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %v, <8 x i32>* @g)
  br i1 %again, label %loop, label %end
end:
  ret <2 x i32> %r
}

; The read is the copy that outlives the store.
; expect: 1 left
define <8 x i32> @whole_read_is_a_copy(<8 x i32> %v) {
  %l = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %r = call <8 x i32> @llvm.genx.rdregioni.v8i32.v8i32.i16(<8 x i32> %l, i32 0, i32 8, i32 1, i16 0, i32 undef)
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %v, <8 x i32>* @g)
  ret <8 x i32> %r
}

; expect: 2 left
define <8 x i32> @store_between_writes(<8 x i32> %v, <2 x i32> %x, <2 x i32> %y) {
  %l = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %w = call <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32> %l, <2 x i32> %x, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %v, <8 x i32>* @g)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32> %w, <2 x i32> %y, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  ret <8 x i32> %r
}

; expect: 1 left, merge-writes-reloaded
define <8 x i32> @loaded_twice(<2 x i32> %v) {
  %l = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %b = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %l, i32 0, i32 4, i32 2, i16 0, i32 undef)
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> %b, <2 x i32> %v, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  %k = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %k, <4 x i32> %x, i32 0, i32 4, i32 2, i16 0, i32 undef, i1 true)
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %r, <8 x i32>* @g)
  ret <8 x i32> %r
}

; expect: 3 left
define <8 x i32> @call_between_loads(<8 x i32> %u, <2 x i32> %v) {
  %l = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %b = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %l, i32 0, i32 4, i32 2, i16 0, i32 undef)
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> %b, <2 x i32> %v, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  %ignored = call <8 x i32> @clobber(<8 x i32> %u)
  %k = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %k, <4 x i32> %x, i32 0, i32 4, i32 2, i16 0, i32 undef, i1 true)
  ret <8 x i32> %r
}

; expect: 1 left, merge-writes-reloaded
define <8 x i32> @call_cannot_reach_a_local(<8 x i32> %u, <2 x i32> %v) {
  %p = alloca <8 x i32>
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %u, <8 x i32>* %p)
  %l = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* %p)
  %b = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %l, i32 0, i32 4, i32 2, i16 0, i32 undef)
  %x = call <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32> %b, <2 x i32> %v, i32 0, i32 2, i32 1, i16 4, i32 undef, i1 true)
  %ignored = call <8 x i32> @clobber(<8 x i32> %u)
  %k = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* %p)
  %r = call <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32> %k, <4 x i32> %x, i32 0, i32 4, i32 2, i16 0, i32 undef, i1 true)
  ret <8 x i32> %r
}

; expect: 2 left
define <2 x i16> @predefined_read() {
  %p = call <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32 8, <8 x i32> undef)
  %o = call <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32> %p, i32 0, i32 4, i32 1, i16 0, i32 undef)
  %b = bitcast <4 x i32> %o to <8 x i16>
  %r = call <2 x i16> @llvm.genx.rdregioni.v2i16.v8i16.i16(<8 x i16> %b, i32 0, i32 2, i32 1, i16 4, i32 undef)
  ret <2 x i16> %r
}

; expect: 1 left
define <8 x i32> @predefined_write(<4 x i16> %v) {
  %b = bitcast <4 x i16> %v to <2 x i32>
  %p = call <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32 9, <8 x i32> undef)
  %w = call <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32> %p, <2 x i32> %b, i32 0, i32 2, i32 1, i16 8, i32 undef, i1 true)
  %r = call <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32 9, <8 x i32> %w)
  ret <8 x i32> %r
}

; expect: 0 left
define <8 x i32> @clobber(<8 x i32> %v) {
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %v, <8 x i32>* @g)
  ret <8 x i32> %v
}

declare <2 x i16> @llvm.genx.rdregioni.v2i16.v8i16.i16(<8 x i16>, i32, i32, i32, i16, i32)
declare <2 x i32> @llvm.genx.rdregioni.v2i32.v4i32.i16(<4 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.rdregioni.v4i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)
declare <4 x i32> @llvm.genx.wrregioni.v4i32.v2i32.i16.i1(<4 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.rdregioni.v8i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)
declare <8 x i32> @llvm.genx.read.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>*)
declare <8 x i32> @llvm.genx.write.predef.reg.v8i32.v8i32(i32, <8 x i32>)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v2i32.i16.i1(<8 x i32>, <2 x i32>, i32, i32, i32, i16, i32, i1)
declare <8 x i32> @llvm.genx.wrregioni.v8i32.v4i32.i16.i1(<8 x i32>, <4 x i32>, i32, i32, i32, i16, i32, i1)
declare void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32>, <8 x i32>*)

attributes #0 = { "genx_volatile" }
