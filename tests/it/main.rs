//! The integration tests, in one binary so that they link once.

mod cli;
mod constants;
mod debian;
mod igc;
mod intrinsics;
mod lli;
mod llvm_tools;
mod memops;
#[cfg(unix)]
mod nightly;
mod outside;
mod prove;
mod reduce;
mod refinement;
mod text;
mod trace;
