; A use of the vload after the vstore would read the new content.
; lanediff: --pass simplify => agrees
; fires:
@g = internal global i32 5 #0

declare i32 @llvm.genx.vload.i32.p0(ptr)
declare void @llvm.genx.vstore.i32.p0(i32, ptr)

attributes #0 = { "genx_volatile" }

define i32 @f(i32 %a, i1 %p) {
entry:
  %old = call i32 @llvm.genx.vload.i32.p0(ptr @g)
  %x = insertelement <2 x i32> zeroinitializer, i32 %old, i32 0
  call void @llvm.genx.vstore.i32.p0(i32 %a, ptr @g)
  br i1 %p, label %side, label %join
side:
  br label %join
join:
  %v = phi <2 x i32> [ %x, %entry ], [ zeroinitializer, %side ]
  %r = extractelement <2 x i32> %v, i32 0
  ret i32 %r
}
