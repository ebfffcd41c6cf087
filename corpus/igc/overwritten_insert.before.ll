; An extract with a variable index takes the earliest insert at a lane, not the last.
; lanediff: --igc igc-shuffle-simplification => differs wrong-value
; lanediff: => differs wrong-value
; lanediff: --pass simplify => agrees
define i8 @kernel(i8 %0, i1 %1, <2 x i8> %2, i8 %3) {
  %5 = insertelement <2 x i8> %2, i8 %0, i8 1
  %6 = insertelement <2 x i8> %5, i8 %0, i8 0
  %7 = insertelement <2 x i8> %6, i8 %3, i8 0
  %8 = zext i1 %1 to i8
  %9 = extractelement <2 x i8> %7, i8 %8
  ret i8 %9
}
