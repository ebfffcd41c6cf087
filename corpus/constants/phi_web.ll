; lanediff: --pass constants --target Gen9 => agrees
; lanediff: --pass constants --target XeLP => agrees
; lanediff: --pass constants --target XeHPC => agrees
; Only equal constants may share a load, and two edges from one block must.
target triple = "genx64-unknown-unknown"

define <4 x i32> @f(i32 %n) {
entry:
  switch i32 %n, label %other [ i32 0, label %merge
                                i32 1, label %merge
                                i32 2, label %same ]
same:
  br label %merge
other:
  br label %merge
dead:
  br label %merge
merge:
  %k = phi <4 x i32> [ <i32 100, i32 2, i32 3, i32 4>, %entry ], [ <i32 100, i32 2, i32 3, i32 4>, %entry ], [ <i32 100, i32 2, i32 3, i32 4>, %same ], [ <i32 100, i32 2, i32 3, i32 5>, %other ], [ <i32 100, i32 2, i32 3, i32 5>, %dead ]
  ret <4 x i32> %k
}
