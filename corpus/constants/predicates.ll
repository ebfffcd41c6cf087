; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; A constant old predicate needs a register, and so does one of an odd size.
target triple = "genx64-unknown-unknown"

define <16 x i1> @old(<8 x i1> %p) {
  %r = call <16 x i1> @llvm.genx.wrpredregion.v16i1.v8i1(<16 x i1> zeroinitializer, <8 x i1> %p, i32 8)
  ret <16 x i1> %r
}

define <5 x i1> @odd(<5 x i1> %p) {
  %r = xor <5 x i1> %p, <i1 true, i1 false, i1 true, i1 true, i1 false>
  ret <5 x i1> %r
}

declare <16 x i1> @llvm.genx.wrpredregion.v16i1.v8i1(<16 x i1>, <8 x i1>, i32)
