//! Seeded campaigns: many generated kernels through one subject, on every core.
//!
//! A campaign goes in rounds of about a quarter of a second. A `Worker` scans a round's cases in
//! parallel, sharing nothing; then their failures are triaged in the order of their numbers. So
//! totals and findings depend on the seed, and not on the threads or on where the rounds fall.

mod batch;
mod local;
mod proofs;
mod rounds;
mod shard;
mod summary;
#[cfg(feature = "cli")]
pub(crate) mod supervisor;
mod totals;
mod triage;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use proofs::{Proofs, Share};
#[cfg(feature = "cli")]
pub(crate) use rounds::Deadline;
pub use shard::{BadShard, Shard};
pub use summary::Summary;
pub use totals::{Occurrences, Totals};
pub use triage::{Group, Triage};

use crate::check::CheckOptions;
use crate::fuzzing::{Artifact, Case};
use crate::generate::{GenerateOptions, Profile, generate_seeded};
use crate::ir::Module;
use crate::reduce::Finding;
use crate::subject::{Shape, Subject, Symptom};

/// What to test, on which kernels, for how long. Start from [`Campaign::new`].
#[derive(Clone)]
pub struct Campaign<'p> {
    /// The passes under test.
    pub subject: Subject<'p>,
    /// The kind of kernel.
    pub profile: Profile,
    /// With a case's number, it decides the kernel and its inputs.
    pub seed: u64,
    /// How many cases there are over all shards; none for no limit.
    pub cases: Option<u64>,
    /// When to stop; none for no limit.
    pub time: Option<Duration>,
    /// Which of the cases to run.
    pub shard: Shard,
    /// How many threads to use; 0 for one on each core.
    pub jobs: usize,
    /// The size of kernels, and the target and ISPC options, which passes and checks get too.
    pub kernels: GenerateOptions,
    /// The most inputs to try on a kernel.
    pub inputs: u32,
    /// Whether to report the float liberties that Intel's compiler takes.
    pub strict_fp: bool,
    /// If there are any, case N is what the Nth of these gives a fuzz target, whatever the seed.
    pub artifacts: Vec<Artifact>,
    /// How long to try to prove each function that agrees; none not to.
    pub prove: Option<Duration>,
    /// Set it to end the campaign.
    pub interrupt: Arc<AtomicBool>,
}

/// Why a campaign could not go on. A pass's failure is a finding, never an error.
#[derive(Clone, Debug, thiserror::Error, Serialize, Deserialize)]
pub enum CampaignError {
    /// The generator panicked, or made an invalid kernel.
    #[error("lanediff's generator is at fault in case {case}: {reason}")]
    Generator {
        /// The case's number.
        case: u64,
        /// What went wrong.
        reason: String,
    },
    /// Threads or a process could not be started, or files written.
    #[error("{0}")]
    System(String),
    /// Work was given up because the campaign had to end. [`Campaign::run`] never returns this.
    #[error("the campaign was stopped")]
    Stopped,
}

/// A case that failed, not yet reduced.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    case: u64,
    symptom: Symptom,
}

/// What came of some cases.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scan {
    totals: Totals,
    /// In the order of their numbers.
    failures: Vec<Failure>,
}

impl Scan {
    fn followed_by(mut self, later: Self) -> Self {
        self.totals.add(later.totals);
        self.failures.extend(later.failures);
        self
    }
}

/// Where the passes run: in this process, or in one that may hang or die.
pub(crate) trait Worker {
    /// Runs these of the shard's cases, by their positions in it.
    fn scan(&mut self, positions: Range<u64>) -> Result<Scan, CampaignError>;

    /// The shape that each of these failures, which [`Self::scan`] reported, needs.
    fn localize(&mut self, failures: &[Failure]) -> Result<Vec<Shape>, CampaignError>;

    /// Minimizes each of them.
    fn minimize(&mut self, failures: &[Failure]) -> Result<Vec<Finding>, CampaignError>;

    /// Has it do what it is asked from now on although the campaign must end, but briefly.
    fn hurry(&mut self) {}
}

impl<'p> Campaign<'p> {
    /// The default of [`Self::inputs`].
    pub const INPUTS: u32 = 4;

    /// 10,000 cases of seed 0, in the profile that suits the subject, on every core.
    pub fn new(subject: Subject<'p>) -> Self {
        Self {
            profile: subject.profile(),
            subject,
            seed: 0,
            cases: Some(10_000),
            time: None,
            shard: Shard::WHOLE,
            jobs: 0,
            kernels: GenerateOptions::default(),
            inputs: Self::INPUTS,
            strict_fp: false,
            artifacts: Vec::new(),
            prove: None,
            interrupt: Arc::default(),
        }
    }

    /// The kernel of a case.
    pub fn kernel(&self, case: u64) -> Module {
        match self.decoded(case) {
            Some((kernel, _)) => kernel,
            None => generate_seeded(self.profile, &self.kernels, self.seed, case),
        }
    }

    fn decoded(&self, case: u64) -> Option<(Module, CheckOptions)> {
        let artifact = self.artifacts.get(usize::try_from(case).ok()?)?;
        Some(Case(&artifact.bytes).decode(&self.subject))
    }

    /// The options with which a case is checked.
    pub fn check_options(&self, case: u64) -> CheckOptions {
        if let Some((_, options)) = self.decoded(case) {
            return options;
        }
        let mut options = CheckOptions {
            inputs: self.inputs,
            seed: self.seed ^ case.wrapping_mul(0x9e37_79b9_7f4a_7c15),
            strict_fp: self.strict_fp,
            prove: self.prove,
            ..CheckOptions::default()
        };
        options.rules.target = self.kernels.target;
        options.rules.ispc = self.kernels.ispc.unwrap_or_default();
        options
    }

    /// Runs the campaign in this process. Panics, and rules that fire without end, are findings;
    /// for a pass that may abort or loop in silence, use the command line, which supervises it.
    pub fn run(&self) -> Result<Summary, CampaignError> {
        let (mut worker, mut summary) = (local::Local::new(self)?, Summary::default());
        self.run_on(&mut worker, &self.deadline(&summary), &mut summary, |_| Ok(()))?;
        summary.take_in_late();
        Ok(summary)
    }
}
