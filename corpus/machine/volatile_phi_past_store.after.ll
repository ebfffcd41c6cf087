@g = internal global <8 x i32> zeroinitializer, align 32 #0

define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b, i1 %c) {
entry:
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %a, <8 x i32>* @g)
  %v = call <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>* @g)
  br i1 %c, label %store, label %end
store:
  call void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32> %b, <8 x i32>* @g)
  br label %end
end:
  %r = phi <8 x i32> [ zeroinitializer, %entry ], [ %v, %store ]
  ret <8 x i32> %r
}

declare <8 x i32> @llvm.genx.vload.v8i32.p0v8i32(<8 x i32>*)
declare void @llvm.genx.vstore.v8i32.p0v8i32(<8 x i32>, <8 x i32>*)

attributes #0 = { "genx_volatile" }
