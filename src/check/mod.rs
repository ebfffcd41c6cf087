//! Whether a pass changed what a kernel computes.
//!
//! The question is refinement: wherever *before* is defined, *after* must be defined and equal.
//! *Before* runs once for every choice of undef at the same time, erring toward allowing too much.
//! *After* runs as one real execution. A difference is thus a concrete input, and a concrete
//! execution of *after* that no execution of *before* matches: it cannot be a false alarm.

mod caveats;
mod describe;
mod duel;
mod entries;
mod function;
mod input;
mod lanes;
mod lineage;
mod observe;
mod place;
pub mod promise;
mod prove;
mod refine;
mod run;
mod search;
pub mod trace;
mod verdict;

use std::time::Duration;

use bumpalo::Bump;
use lanediff_simulator::exec::World;
use lanediff_simulator::lower::Symbols;

pub use entries::entry_points;
pub use function::NEVER_DEFINED;
pub use input::{Argument, Input, InputError};
pub use lanediff_simulator::lower::Rules;
pub use lanes::{LaneText, Lanes};
pub(crate) use lineage::element;
#[cfg(feature = "cli")]
pub(crate) use lineage::operation_name;
pub use lineage::{Bearing, Diagram, DrawnLane, DrawnValue, Lineage, Source};
pub use run::{Execution, RunError, Stored, Tracer, run};
pub use verdict::{Difference, FunctionOutcome, Kind, LaneRow, Outcome, ProofAttempt, Verdict};

use crate::ir::{Module, Name};
use entries::Entry;

/// How to check.
#[derive(Clone, Debug)]
pub struct CheckOptions {
    /// The most inputs to try on a function.
    pub inputs: u32,
    /// The seed of the search for inputs.
    pub seed: u64,
    /// Check only this function.
    pub function: Option<Name>,
    /// Try only this input.
    pub input: Option<Input>,
    /// The hardware and options. Machine rules bind *after* only.
    pub rules: Rules,
    /// Report the float liberties that Intel's compiler takes by default.
    pub strict_fp: bool,
    /// The most instructions that *before* may execute on one input.
    pub steps: u64,
    /// Try to prove each function that agrees, for at most this long. [`Self::input`] overrides it.
    pub prove: Option<Duration>,
    /// Give a difference in an output its [`Diagram`].
    pub diagram: bool,
    /// Of a whole compiler, check only the pass of this name, which spares it the other dumps.
    pub suspect: Option<String>,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            inputs: 1000,
            seed: 0,
            function: None,
            input: None,
            rules: Rules::default(),
            strict_fp: false,
            steps: 1_000_000,
            prove: None,
            diagram: false,
            suspect: None,
        }
    }
}

/// Checks pairs of modules, reusing its memory. Each thread has its own.
#[derive(Default)]
pub struct Checker {
    arena: Bump,
    symbols: Symbols,
    world: World,
    /// Made when the first proof is tried.
    workbench: Option<Box<prove::Workbench>>,
}

impl Checker {
    /// Compares each entry point of two verified modules.
    pub fn check(&mut self, before: &Module, after: &Module, options: &CheckOptions) -> Outcome {
        let genx = before.is_genx() || after.is_genx();
        let functions = entries::entries(before, after, options.function.as_ref()).map(|entry| {
            let (name, reason) = match entry {
                Entry::Both(name) => {
                    let sampled = self.function([before, after], name, genx, options);
                    return self.prove(sampled, [before, after], genx, options);
                }
                Entry::Removed(name) => (name, "only the first module defines it"),
                Entry::Added(name) => (name, "only the second module defines it"),
            };
            FunctionOutcome::new(name, Verdict::Inconclusive(reason.into()))
        });
        Outcome { functions: functions.collect() }
    }
}
