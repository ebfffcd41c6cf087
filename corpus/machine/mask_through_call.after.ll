define internal { <8 x i32>, <32 x i1> } @pick(<8 x i32> %x, <8 x i32> %y, <32 x i1> %em) {
  %on = call <8 x i1> @llvm.genx.rdpredregion.v8i1.v32i1(<32 x i1> %em, i32 0)
  %t = select <8 x i1> %on, <8 x i32> %x, <8 x i32> %y
  %value = insertvalue { <8 x i32>, <32 x i1> } undef, <8 x i32> %t, 0
  %both = insertvalue { <8 x i32>, <32 x i1> } %value, <32 x i1> %em, 1
  ret { <8 x i32>, <32 x i1> } %both
}

define <8 x i32> @f(<8 x i32> %a, <8 x i32> %b) {
entry:
  %c = icmp sgt <8 x i32> %a, zeroinitializer
  %if = call { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, <8 x i1> zeroinitializer, <8 x i1> %c)
  %if.em = extractvalue { <32 x i1>, <8 x i1>, i1 } %if, 0
  %if.rm = extractvalue { <32 x i1>, <8 x i1>, i1 } %if, 1
  %if.none = extractvalue { <32 x i1>, <8 x i1>, i1 } %if, 2
  br i1 %if.none, label %end, label %then
then:
  %picked = call { <8 x i32>, <32 x i1> } @pick(<8 x i32> %b, <8 x i32> %a, <32 x i1> %if.em)
  %t = extractvalue { <8 x i32>, <32 x i1> } %picked, 0
  %back = extractvalue { <8 x i32>, <32 x i1> } %picked, 1
  br label %end
end:
  %r = phi <8 x i32> [ %a, %entry ], [ %t, %then ]
  %em = phi <32 x i1> [ %if.em, %entry ], [ %back, %then ]
  %endif = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1> %em, <8 x i1> %if.rm)
  %endif.em = extractvalue { <32 x i1>, i1 } %endif, 0
  ret <8 x i32> %r
}

declare <8 x i1> @llvm.genx.rdpredregion.v8i1.v32i1(<32 x i1>, i32)
declare { <32 x i1>, <8 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v8i1(<32 x i1>, <8 x i1>, <8 x i1>)
declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v8i1(<32 x i1>, <8 x i1>)
