; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; A struct is loaded member by member, at any depth.
target triple = "genx64-unknown-unknown"

define internal { <4 x i32>, { float, [2 x i8] } } @make() {
  ret { <4 x i32>, { float, [2 x i8] } } { <4 x i32> <i32 1, i32 200, i32 undef, i32 -7>, { float, [2 x i8] } { float 2.5, [2 x i8] c"ab" } }
}

define { <4 x i32>, { float, [2 x i8] } } @f() {
  %r = call { <4 x i32>, { float, [2 x i8] } } @make()
  ret { <4 x i32>, { float, [2 x i8] } } %r
}
