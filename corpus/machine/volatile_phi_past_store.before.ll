; A phi copies its input on the edge, which lies beyond the store.
; lanediff: => agrees
; lanediff: --machine => differs wrong-value
@g = internal global <8 x i32> zeroinitializer, align 32 #0

define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b, i1 %c) {
entry:
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %a, <8 x i32>* @g)
  %v = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  %copy = call <8 x i32> @llvm.genx.rdregioni.v8i32.v8i32.i16(<8 x i32> %v, i32 0, i32 8, i32 1, i16 0, i32 undef)
  br i1 %c, label %store, label %end
store:
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %b, <8 x i32>* @g)
  br label %end
end:
  %r = phi <8 x i32> [ zeroinitializer, %entry ], [ %copy, %store ]
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>*)
declare void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32>, <8 x i32>*)
declare <8 x i32> @llvm.genx.rdregioni.v8i32.v8i32.i16(<8 x i32>, i32, i32, i32, i16, i32)

attributes #0 = { "genx_volatile" }
