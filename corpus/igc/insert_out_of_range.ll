; An insert that feeds a phi has an index out of range.
; lanediff: --igc igc-shuffle-simplification => differs crash
; lanediff: --pass simplify => agrees
define i8 @kernel(i8 %0, <1 x i8> %1) {
  %3 = insertelement <1 x i8> %1, i8 %0, i64 -1
  br label %4

4:
  %5 = phi <1 x i8> [ %3, %2 ]
  %6 = extractelement <1 x i8> %5, i64 0
  ret i8 %6
}
