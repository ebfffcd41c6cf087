; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; Close and evenly spaced i64 lanes that 32 bits cannot hold.
target triple = "genx64-unknown-unknown"

define <4 x i64> @close(<4 x i64> %a) {
  %r = add <4 x i64> %a, <i64 4294967294, i64 4294967295, i64 4294967296, i64 4294967297>
  ret <4 x i64> %r
}

define <8 x i64> @spaced(<8 x i64> %a) {
  %r = add <8 x i64> %a, <i64 0, i64 1000000000, i64 2000000000, i64 3000000000, i64 4000000000, i64 5000000000, i64 6000000000, i64 7000000000>
  ret <8 x i64> %r
}
