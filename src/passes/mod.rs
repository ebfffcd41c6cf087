//! The optimizer core. Passes import only [`crate::ir`]: they share no region arithmetic,
//! encoding or evaluation with the simulator, where a common mistake would cancel out.

mod bitcast;
mod collapse;
mod constants;
mod memops;
mod pass;
mod pinned;
pub mod region;
mod simdcf;
mod simplify;

pub use collapse::Collapse;
pub use constants::LoadConstants;
pub use memops::MemOps;
pub(crate) use pass::Runaway;
pub use pass::{Pass, PassContext, Refusal, Remark};
pub use simdcf::{EarlySimdCf, LateSimdCf};
pub use simplify::Simplify;

/// The built-in passes, in pipeline order.
pub const BUILT_IN: &[&dyn Pass] =
    &[&MemOps, &Simplify, &Collapse, &LoadConstants, &EarlySimdCf, &LateSimdCf];
