; A select of true and false is its condition, unless that would make the execution mask data.
; lanediff: --pass simdcf,collapse => agrees
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define i32 @kernel(<32 x i1> %0) {
  %2 = call { <32 x i1>, <2 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v2i1(<32 x i1> %0, <2 x i1> zeroinitializer, <2 x i1> <i1 true, i1 true>)
  %3 = extractvalue { <32 x i1>, <2 x i1>, i1 } %2, 0
  %4 = extractvalue { <32 x i1>, <2 x i1>, i1 } %2, 1
  %5 = extractvalue { <32 x i1>, <2 x i1>, i1 } %2, 2
  %6 = zext i1 %5 to i32
  %7 = call { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v2i1(<32 x i1> %3, <2 x i1> %4)
  ret i32 %6
}

declare { <32 x i1>, <2 x i1>, i1 } @llvm.genx.simdcf.goto.v32i1.v2i1(<32 x i1>, <2 x i1>, <2 x i1>) nounwind readnone

declare { <32 x i1>, i1 } @llvm.genx.simdcf.join.v32i1.v2i1(<32 x i1>, <2 x i1>) nounwind
