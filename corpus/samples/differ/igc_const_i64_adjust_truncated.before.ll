; lanediff: => differs
target datalayout = "e-p:64:64-p6:32:32-i64:64-n8:16:32:64"
target triple = "genx64-unknown-unknown"

define <4 x i64> @f(<4 x i64> %a) {
  %r = add <4 x i64> %a, <i64 4294967296, i64 4294967297, i64 4294967298, i64 4294967299>
  ret <4 x i64> %r
}

