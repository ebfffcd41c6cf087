; lanediff: --pass collapse => agrees
; The instruction simplifier.
target datalayout = "e-p:64:64-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

; expect: 0 left, fold-constant
define i32 @constants() {
  %a = sdiv <2 x i16> <i16 -7, i16 300>, <i16 2, i16 -7>
  %b = bitcast <2 x i16> %a to i32
  %c = sitofp i32 %b to float
  %d = fmul float %c, 0.5
  %r = fptosi float %d to i32
  ret i32 %r
}

; expect: 0 left, fold-constant
define <2 x i16> @partly_undefined_lanes() {
  %r = bitcast <4 x i8> <i8 1, i8 poison, i8 undef, i8 undef> to <2 x i16>
  ret <2 x i16> %r
}

; expect: 0 left, fold-constant, simplify-select
define i32 @reduction(i32 %x, i32 %y) {
  %c = call i1 @llvm.genx.any.v4i1(<4 x i1> <i1 false, i1 true, i1 false, i1 false>)
  %r = select i1 %c, i32 %x, i32 %y
  ret i32 %r
}

; expect: 0 left, simplify-arithmetic, simplify-cast, simplify-compare, simplify-select
define i8 @identities(i8 %x, i32 %y) {
  %w = zext i8 %x to i32
  %s = add i32 %w, %y
  %d = sub i32 %s, %y
  %m = and i32 %d, 255
  %c = icmp ult i32 %m, 256
  %n = trunc i32 %m to i8
  %r = select i1 %c, i8 %n, i8 7
  ret i8 %r
}

; expect: 0 left, simplify-lanes
define i32 @lanes(<4 x i32> %a, i32 %x, i32 %y) {
  %b = insertelement <4 x i32> %a, i32 %x, i32 1
  %c = insertelement <4 x i32> %b, i32 %y, i32 2
  %s = shufflevector <4 x i32> %a, <4 x i32> %c, <2 x i32> <i32 0, i32 5>
  %r = extractelement <2 x i32> %s, i32 1
  ret i32 %r
}

; expect: 1 left, merge-reads, simplify-phi
define <2 x i32> @through_a_phi(<16 x i32> %a, i1 %c) {
entry:
  %o = call <8 x i32> @llvm.genx.rdregioni.v8i32.v16i32.i16(<16 x i32> %a, i32 0, i32 8, i32 2, i16 0, i32 undef)
  br i1 %c, label %side, label %end
side:
  br label %end
end:
  %p = phi <8 x i32> [ %o, %entry ], [ %o, %side ]
  %r = call <2 x i32> @llvm.genx.rdregioni.v2i32.v8i32.i16(<8 x i32> %p, i32 0, i32 2, i32 1, i16 4, i32 undef)
  ret <2 x i32> %r
}

declare <2 x i32> @llvm.genx.rdregioni.v2i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)
declare <8 x i32> @llvm.genx.rdregioni.v8i32.v16i32.i16(<16 x i32>, i32, i32, i32, i16, i32)
declare i1 @llvm.genx.any.v4i1(<4 x i1>)
