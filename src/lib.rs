//! Differential testing and fuzzing for SIMD GPU optimizer passes.
//!
//! Implement [`Pass`], and a [`Campaign`] runs it on generated kernels, interprets each before and
//! after, and hands back every distinct failure as a minimized [`Finding`].
//!
//! ```
//! use lanediff::ir::{BinaryOp, Module, Op};
//! use lanediff::{Campaign, Pass, PassContext, Refusal, Subject};
//!
//! /// Wrong: a logical shift does not keep the sign.
//! struct ForgetSigns;
//!
//! impl Pass for ForgetSigns {
//!     fn name(&self) -> &'static str {
//!         "forget-signs"
//!     }
//!
//!     fn run(&self, module: &mut Module, _: &mut PassContext<'_>) -> Result<(), Refusal> {
//!         for function in module.functions.values_mut() {
//!             for inst in function.all_insts().collect::<Vec<_>>() {
//!                 if function.op(inst) == Op::Binary(BinaryOp::AShr) {
//!                     function.set_op(inst, Op::Binary(BinaryOp::LShr));
//!                 }
//!             }
//!         }
//!         Ok(())
//!     }
//! }
//!
//! let campaign = Campaign { cases: Some(500), ..Campaign::new(Subject::new(&[&ForgetSigns])) };
//! let summary = campaign.run()?;
//! assert!(summary.groups[0].finding.before.contains("ashr"));
//! # Ok::<(), lanediff::campaign::CampaignError>(())
//! ```
//!
//! Data flows one way through the modules: [`generate`], [`subject`], [`check`], [`reduce`],
//! [`report`]. [`campaign`] and [`fuzzing`] drive them from a seed or from a fuzzer's bytes.

pub mod campaign;
pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
pub mod fuzzing;
pub mod generate;
pub mod passes;
mod pulse;
pub mod reduce;
pub mod report;
pub mod subject;

pub use campaign::Campaign;
pub use lanediff_simulator::{ir, text};
pub use passes::{Pass, PassContext, Refusal};
pub use reduce::Finding;
pub use subject::Subject;
