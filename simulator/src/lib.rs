//! LLVM IR with Intel's GenX intrinsics, and what it means.

pub mod exec;
pub mod ir;
pub mod lower;
pub mod machine;
pub mod symbolic;
pub mod text;
