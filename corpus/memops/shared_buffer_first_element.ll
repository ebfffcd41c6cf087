; Two pointers into one buffer each have a readable first element, which a software gather reads.
; lanediff: --pass memops => agrees
declare <2 x half> @__pseudo_gather64_half(<2 x i64>, <2 x i16>)

define void @kernel(i8* %0, half* %1, <2 x i64> %2, <2 x i1> %3, <2 x i16> %4) {
  %6 = ptrtoint half* %1 to i64
  %7 = insertelement <2 x i64> undef, i64 %6, i32 0
  %8 = add <2 x i64> %7, %2
  %9 = call <2 x half> @__pseudo_gather64_half(<2 x i64> %8, <2 x i16> %4)
  ret void
}

!lanediff.ispc = !{!0}

!0 = !{!"--target=sse4.1-i16x8"}
