; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; Zeros and null pointers of sizes that no instruction takes.
target triple = "genx64-unknown-unknown"

define <64 x i32> @numbers(<64 x i32> %a, i1 %c) {
  %r = select i1 %c, <64 x i32> %a, <64 x i32> zeroinitializer
  ret <64 x i32> %r
}

define <32 x i1> @pointers(<32 x i64> %a) {
  %p = inttoptr <32 x i64> %a to <32 x i8*>
  %r = icmp eq <32 x i8*> %p, zeroinitializer
  ret <32 x i1> %r
}
