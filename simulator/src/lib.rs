//! LLVM IR with Intel's GenX intrinsics, and what it means.

pub mod ir;
pub mod machine;
pub mod text;
