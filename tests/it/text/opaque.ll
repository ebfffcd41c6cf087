; One of everything that LLVM 22 prints.
source_filename = "a \22quoted\22 name.c"
target datalayout = "e-p:64:64-p3:32:32-i64:64-n8:16:32:64"
target triple = "spir64-unknown-unknown"

module asm "nop"

%list = type { ptr, %"pair of two" }
%"pair of two" = type <{ i8, [2 x double] }>
%0 = type opaque

$shared = comdat any

@0 = private unnamed_addr constant [4 x i8] c"a\22\0A\00", align 1
@head = internal global %list { ptr @head, %"pair of two" <{ i8 -1, [2 x double] [double 1.5, double 0x7FF0000000000001] }> }, section "lists", align 8, !note !0 #1
@shared = linkonce_odr addrspace(3) externally_initialized global i128 -170141183460469231731687303715884105727, comdat
@outside = external thread_local(initialexec) global %0
@field = global ptr getelementptr inbounds nuw (%list, ptr @head, i64 0, i32 1, i32 1)
@number = global i64 add (i64 ptrtoint (ptr @head to i64), i64 8)
@floats = global { half, bfloat, float, fp128 } { half 0xH7C01, bfloat 1.0, float 0x7FF4000000000000, fp128 0xL00000000000000003FFF000000000000 }
@other = weak alias %list, ptr @head
@inner = alias i8, getelementptr (i8, ptr @head, i64 8)

define dso_local spir_func noundef range(i32 0, 9) <4 x i32> @arithmetic(<4 x i32> noundef %a, float nofpclass(nan) %"x y", i64) local_unnamed_addr #0 !dbg !4 {
    #dbg_value(!DIArgList(float %"x y", <4 x i32> %later), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_stack_value), !6)
  %2 = add nuw nsw <4 x i32> %a, splat (i32 7), !dbg !6
  %later = or disjoint <4 x i32> %2, <i32 1, i32 undef, i32 poison, i32 ptrtoint (ptr @head to i32)>
  %3 = trunc nuw i64 %0 to i8
  %4 = zext nneg i8 %3 to i32
  %5 = icmp samesign ult i32 %4, u0x10
  %6 = fneg fast float %"x y"
  %7 = fcmp nnan ninf une float %6, -0.000000e+00
  %8 = select nsz i1 %7, float %6, float 0x3FB99999A0000000
  %9 = fpext float %8 to fp128
  %10 = fadd fp128 %9, %9
  %11 = freeze <4 x i32> %later
  %12 = shufflevector <4 x i32> %11, <4 x i32> poison, <2 x i32> <i32 7, i32 poison>
  %13 = extractelement <2 x i32> %12, i64 1
  %14 = insertelement <4 x i32> zeroinitializer, i32 %13, i8 %3
  %15 = insertvalue { i32, [2 x i1] } undef, i1 %5, 1, 0
  %16 = extractvalue { i32, [2 x i1] } %15, 1
  ret <4 x i32> %14
}

define void @memory(ptr byval(%list) align 8 %list, <2 x ptr> %two, ptr captures(none) %callee) {
entry:
  %slot = alloca <4 x float>, i32 2, align 16
  %local = alloca i32, align 4, addrspace(3)
  %next = load volatile ptr, ptr %list, align 8, !nonnull !1
  %lanes = getelementptr inbounds %list, <2 x ptr> %two, i64 1, i32 1
  %last = getelementptr nusw <4 x float>, ptr %slot, i64 1, i64 3
  store float 1.0, ptr %last
  store ptr @memory, ptr @field, align 8
  %flat = addrspacecast ptr addrspace(3) %local to ptr
  %seen = load atomic i32, ptr %flat syncscope("workgroup") acquire, align 4
  store atomic volatile i32 %seen, ptr %next release, align 4
  %old = atomicrmw add ptr %next, i32 %seen monotonic, align 4, !note !0
  %swap = cmpxchg weak ptr %next, i32 %old, i32 0 acq_rel monotonic, align 4
  fence seq_cst
  %argument = va_arg ptr %next, i64
  %count = tail call i32 (ptr, ...) @print(ptr noundef nonnull @0, i64 %argument) #2
  notail call fastcc void %callee(ptr %slot)
  call void @memory(ptr byval(%list) align 8 @other, <2 x ptr> zeroinitializer, ptr null)
  %r = call i32 asm sideeffect "mov $0, $1", "=r,r"(i32 %count)
  call void @llvm.assume(i1 true) [ "align"(ptr %next, i64 16) ]
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %next, i64 16, i1 false)
  %v = call <4 x float> @llvm.genx.vload.v4f32.p0(ptr %slot)
  ret void
}

define i32 @control(i32 %n) {
  br label %loop

done:
  ret i32 %next

loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ], [ %next, %loop ]
  %next = add i32 %i, 1
  switch i32 %next, label %loop [
    i32 1, label %loop
    i32 -2, label %"7 jumps"
  ]

"7 jumps":
  indirectbr ptr undef, [label %done, label %never]

never:
  unreachable
}

declare i32 @print(ptr noundef, ...) #0
declare void @llvm.assume(i1 noundef)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1 immarg)
declare !note !0 <4 x float> @llvm.genx.vload.v4f32.p0(ptr)

attributes #0 = { nounwind memory(argmem: read) alignstack=16 "frame-pointer"="all" }
attributes #1 = { "genx_volatile" }
attributes #2 = { memory(none) }

!llvm.module.flags = !{!2}
!llvm.dbg.cu = !{!3}
!kernels = !{!0}

!0 = distinct !{ptr @memory, !"text\00", null, i32 -1, !1}
!1 = !{}
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !5, emissionKind: FullDebug)
!4 = distinct !DISubprogram(name: "f (", file: !5, type: !8, spFlags: DISPFlagDefinition | DISPFlagOptimized,
                            unit: !3)
!5 = !DIFile(filename: "a.c", directory: "/")
!6 = !DILocation(line: 1, column: 2, scope: !4)
!7 = !DILocalVariable(name: "v", scope: !4)
!8 = !DISubroutineType(types: !1)
