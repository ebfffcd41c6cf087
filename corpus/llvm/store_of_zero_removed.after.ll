@table = global [2 x i8] [i8 14, i8 3]

define void @kernel() {
  ret void
}
