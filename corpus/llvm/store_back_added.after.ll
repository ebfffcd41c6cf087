@table = global [2 x i8] [i8 14, i8 3]

define void @kernel() {
  %old = load i8, ptr @table
  store i8 %old, ptr @table
  ret void
}
