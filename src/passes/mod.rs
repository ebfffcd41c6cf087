//! The optimizer core. Passes import only [`crate::ir`]: they share no region arithmetic,
//! encoding or evaluation with the simulator, where a common mistake would cancel out.

mod collapse;
mod constants;
mod pass;
pub mod region;

pub use collapse::Collapse;
pub use constants::LoadConstants;
pub use pass::{Pass, PassContext, Refusal, Remark};

/// The built-in passes, in pipeline order.
pub const BUILT_IN: &[&dyn Pass] = &[&Collapse, &LoadConstants];
