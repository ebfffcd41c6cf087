//! Differential testing and fuzzing for SIMD GPU optimizer passes.

pub mod check;
pub mod generate;
pub mod passes;

pub use lanediff_simulator::ir;
