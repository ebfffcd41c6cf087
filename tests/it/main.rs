//! The integration tests, in one binary so that they link once.

mod llvm_tools;
mod memops;
mod text;
