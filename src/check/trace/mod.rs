//! Naming the first pass that changes behaviour, from the dumps that a compiler prints.
//!
//! [`log`] cuts a log into dumps. A [`Follower`] keeps the program as they have shown it so far,
//! and checks each function that a dump changes against its last state. It holds two dumps at a
//! time, whatever the size of the log.

mod compare;
mod dead;
mod excerpt;
mod follow;
mod interface;
mod kernels;
mod known;
pub mod log;
mod loops;
mod pair;
mod snapshot;
mod standalone;
mod steps;
mod unseen;

pub use follow::Follower;
pub(crate) use known::counterpart;
pub use steps::{Guilt, Place, Step, Trace};
