//! Whether a pass changed what a kernel computes.

pub mod promise;
