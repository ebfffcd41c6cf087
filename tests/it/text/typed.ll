; What only LLVM 14 and earlier print, and exception handling. The word ptr is only a comment.
%node = type { i32, [2 x %node*], %visitor }
%visitor = type { void (%node*)* }

@table = addrspace(1) constant [2 x %node*] [%node* @root, %node* null]
@root = global %node zeroinitializer
@mixed = global i32 select (i1 icmp eq (%node* @root, %node* null), i32 1, i32 zext (i8 ptrtoint (%node* @root to i8) to i32))

define dllexport spir_kernel void @kernel(<8 x i32> addrspace(1)* nocapture %ptr, i16 %offset) {
  %slot = alloca %node
  %left = getelementptr inbounds %node, %node* %slot, i32 0, i32 1, i32 0
  store %node* %slot, %node** %left
  %visit = load void (%node*)*, void (%node*)** getelementptr (%node, %node* @root, i32 0, i32 2, i32 0)
  call void %visit(%node* %slot)
  call void bitcast (i32 (...)* @handler to void (i8)*)(i8 1)
  %v = load <8 x i32>, <8 x i32> addrspace(1)* %ptr
  %r = tail call i32 @llvm.genx.rdregioni.as.written(<8 x i32> %v, i32 0, i32 1, i32 0, i16 %offset, i32 undef) readnone
  call void @llvm.dbg.value(metadata i32 %r, metadata !0, metadata !DIExpression())
  ret void
}

define i32 @throws() personality i32 (...)* @handler {
  %r = invoke i32 (...) @handler(i32 signext 1, %node* @root)
          to label %fine unwind label %caught

fine:
  ret i32 %r

caught:
  %pad = landingpad { i8*, i32 }
          cleanup
          catch i8* bitcast (%node* @root to i8*)
          filter [0 x i8*] zeroinitializer
  resume { i8*, i32 } %pad
}

define i8* @funclets() personality i32 (...)* @handler {
  invoke void @kernel(<8 x i32> addrspace(1)* null, i16 0) to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handle] unwind to caller

handle:
  %pad = catchpad within %switch [i8* null, i32 64]
  catchret from %pad to label %done

done:
  ret i8* blockaddress(@funclets, %done)
}

declare i32 @handler(...)
declare i32 @llvm.genx.rdregioni.as.written(<8 x i32>, i32, i32, i32, i16, i32)
declare void @llvm.dbg.value(metadata, metadata, metadata)

!0 = !DILocalVariable(name: "r", scope: !1)
!1 = distinct !DISubprogram(name: "kernel")
