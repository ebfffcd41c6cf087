//! What is under test: steps that run in order, each checked against the one before. A step is a
//! pass in this process, a command, or a pass of Intel's compiler.
//!
//! [`Runner`] is the one path from a kernel to a verdict. Campaigns, `check`, the reducer and the
//! fuzz targets all take it.

mod baseline;
mod built_in;
mod external;
pub(crate) mod fingerprint;
pub(crate) mod igc;
pub(crate) mod outside;
mod panics;
mod pipeline;
pub(crate) mod place;
pub(crate) mod process;
mod runner;
mod step;
mod stop;
mod symptom;
mod trial;
mod unchanged;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub use baseline::Standing;
pub use external::ExternalOptions;
pub(crate) use external::link::link;
pub use igc::IgcOptions;
pub use outside::SubjectError;
pub(crate) use panics::catch;
pub use pipeline::PipelineOptions;
pub use runner::{Job, Runner};
pub use step::Step;
pub use stop::Stop;
pub use symptom::Symptom;
pub(crate) use symptom::{Region, Role, Shape, shape, traits};
pub use trial::{Fault, Trial};

use crate::check::promise::Contract;
use crate::generate::Profile;
use crate::ir::Target;
use crate::passes::{BUILT_IN, Pass};
use outside::{Compiler, Pipeline};
use step::Engine;

/// The name that is blamed for a fault of the harness itself, rather than of a pass.
pub const HARNESS: &str = "lanediff";

/// How long a subject may take on one kernel, unless it is given another limit.
pub const TIMEOUT: Duration = Duration::from_secs(10);

/// A list of steps under test.
#[derive(Clone)]
pub struct Subject<'p> {
    /// All of one kind.
    steps: Vec<Step<'p>>,
    machine: bool,
    baseline: Option<Box<Self>>,
}

/// A name in a list of passes that no pass has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown pass `{name}`{}", choices(name, known))]
pub struct UnknownPass {
    name: String,
    known: Vec<String>,
}

fn choices(name: &str, known: &[String]) -> String {
    let scored = known.iter().map(|it| (strsim::jaro(name, it), it));
    let nearest = scored.filter(|(score, _)| *score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0));
    let hint =
        nearest.map_or(".".to_owned(), |(_, nearest)| format!("; did you mean `{nearest}`?"));
    format!("{hint} The passes are: {}", known.join(", "))
}

impl<'p> Subject<'p> {
    /// These passes, in this order.
    pub fn new(passes: &[&'p dyn Pass]) -> Self {
        Self::of(passes.iter().map(|&pass| Engine::BuiltIn(pass)))
    }

    fn of(engines: impl IntoIterator<Item = Engine<'p>>) -> Self {
        Self { steps: engines.into_iter().map(Step).collect(), machine: false, baseline: None }
    }

    /// Built-in passes, as `--pass` lists them: `collapse`, `simplify,collapse` or `all`.
    pub fn built_in(list: &str) -> Result<Self, UnknownPass> {
        Self::named(list, BUILT_IN)
    }

    /// The passes of `catalog` that a comma-separated list names; `all` stands for the whole of it.
    pub fn named(list: &str, catalog: &[&'p dyn Pass]) -> Result<Self, UnknownPass> {
        let mut passes = Vec::new();
        for name in list.split(',').map(str::trim) {
            if let Some(pass) = catalog.iter().find(|pass| pass.name() == name) {
                passes.push(*pass);
            } else if name == "all" {
                passes.extend(catalog);
            } else {
                let known = catalog.iter().map(|pass| pass.name()).chain(["all"]);
                let known = known.map(str::to_owned).collect();
                return Err(UnknownPass { name: name.to_owned(), known });
            }
        }
        Ok(Self::new(&passes))
    }

    /// A command that reads a module on standard input, and prints one. It is tried at once.
    pub fn external(options: &ExternalOptions) -> Result<Self, SubjectError> {
        Ok(Self::of([Engine::Outside(Arc::new(external::External::start(options)?))]))
    }

    /// Passes of Intel's compiler, from its installed library. Each is tried at once.
    pub fn igc(options: &IgcOptions) -> Result<Self, SubjectError> {
        Ok(Self::of(igc::start(options)?.into_iter().map(Engine::Outside)))
    }

    /// A compiler that names its own passes as it runs.
    pub(crate) fn pipeline(pipeline: Arc<dyn Pipeline>) -> Self {
        Self::of([Engine::Pipeline(pipeline)])
    }

    /// Whether it makes kernels of what it is given, so that an input is one for those.
    pub fn is_pipeline(&self) -> bool {
        self.engines().any(|engine| matches!(engine, Engine::Pipeline(_)))
    }

    /// With `true`, every machine rule binds from the start, not only from the pass that promises
    /// it.
    pub fn on_machine(self, machine: bool) -> Self {
        let baseline = self.baseline.map(|baseline| Box::new(baseline.on_machine(machine)));
        Self { machine, baseline, ..self }
    }

    /// Makes a failure count only on a kernel that another subject gets right.
    pub fn with_baseline(self, baseline: Self) -> Self {
        Self { baseline: Some(Box::new(baseline.on_machine(self.machine))), ..self }
    }

    /// Whether every machine rule binds from the start.
    pub fn is_on_machine(&self) -> bool {
        self.machine
    }

    /// The subject that this one is measured against.
    pub fn baseline(&self) -> Option<&Self> {
        self.baseline.as_deref()
    }

    /// The steps, in order.
    pub fn passes(&self) -> &[Step<'p>] {
        &self.steps
    }

    /// Some of the steps, by position.
    pub fn part(&self, steps: Range<usize>) -> Self {
        let in_step = |baseline: &Self| baseline.names() == self.names();
        let baseline = self.baseline().map(|baseline| {
            Box::new(if in_step(baseline) {
                baseline.part(steps.clone())
            } else {
                baseline.clone()
            })
        });
        Self { steps: self.steps[steps].to_vec(), machine: self.machine, baseline }
    }

    /// The steps of the subject, and then those of its baseline.
    fn engines(&self) -> impl Iterator<Item = &Engine<'p>> {
        let baseline = self.baseline().into_iter().flat_map(|baseline| &baseline.steps);
        self.steps.iter().chain(baseline).map(|step| &step.0)
    }

    fn compilers(&self) -> impl Iterator<Item = &dyn Compiler> {
        self.engines().filter_map(|engine| match engine {
            Engine::Outside(compiler) => Some(&**compiler),
            _ => None,
        })
    }

    /// Whether the subject or its baseline runs in another process, under its own time limit.
    pub fn is_outside(&self) -> bool {
        self.engines().any(|engine| !matches!(engine, Engine::BuiltIn(_)))
    }

    /// Whether the subject or its baseline is a shell command.
    pub fn names_command(&self) -> bool {
        self.compilers().any(|compiler| compiler.command().is_some())
    }

    /// How many kernels [`Runner::test_many`] should be given at once. With 1, a kernel costs no
    /// more alone than among others.
    pub fn batch_size(&self) -> usize {
        self.compilers().map(Compiler::batch_size).max().unwrap_or(1)
    }

    /// Refuses a target that the subject or its baseline does not know.
    pub fn supports(&self, target: &Target) -> Result<(), SubjectError> {
        self.engines().try_for_each(|engine| match engine {
            Engine::BuiltIn(_) => Ok(()),
            Engine::Outside(compiler) => compiler.supports(target),
            Engine::Pipeline(pipeline) => pipeline.supports(target),
        })
    }

    fn names(&self) -> String {
        self.steps.iter().map(Step::name).collect::<Vec<_>>().join(",")
    }

    /// The options that name this subject on the command line.
    pub fn words(&self) -> Vec<String> {
        let mut words = match self.steps.first().map(|step| &step.0) {
            Some(Engine::Outside(compiler)) => compiler.words(&self.names()),
            Some(Engine::Pipeline(pipeline)) => pipeline.words(),
            _ => vec!["--pass".into(), self.names()],
        };
        let baseline = self.baseline().and_then(|baseline| baseline.compilers().next());
        words.extend(baseline.into_iter().flat_map(Compiler::words_as_baseline));
        let timeout = self.compilers().find_map(Compiler::timeout);
        words.extend(timeout.map(|time| format!("--timeout={}ms", time.as_millis())));
        words.extend(self.machine.then(|| "--machine".into()));
        words
    }

    /// A short text that changes when the subject does: its options, or the programs behind it.
    /// It reads those programs, so take it once.
    pub fn fingerprint(&self) -> String {
        let programs = self.engines().map(|engine| match engine {
            Engine::BuiltIn(_) => fingerprint::of_this_program().to_owned(),
            Engine::Outside(compiler) => compiler.fingerprint(),
            Engine::Pipeline(pipeline) => pipeline.fingerprint(),
        });
        fingerprint::of_texts(self.words().into_iter().chain(programs))
    }

    /// The profile that suits every step, or else `mixed`.
    pub fn profile(&self) -> Profile {
        let common = |first, next| match (first, next) {
            // The early pass makes what the late one needs.
            (Profile::SimdCf | Profile::SimdCfSized, Profile::SimdCfLate) => first,
            _ if first == next => first,
            _ => Profile::Mixed,
        };
        self.steps.iter().map(Step::profile).reduce(common).unwrap_or(Profile::Mixed)
    }

    /// The pass and name of each rule, in the order in which they are counted.
    pub fn rules(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.steps.iter().flat_map(|step| step.rules().iter().map(|&rule| (step.name(), rule)))
    }

    /// What binds the output of each step.
    fn contracts(&self) -> impl Iterator<Item = Contract> {
        let start = if self.machine { Contract::machine() } else { Contract::default() };
        self.steps.iter().scan(start, |contract, step| {
            *contract = step.contract_after(*contract);
            Some(*contract)
        })
    }
}

/// The command, or the list that follows `--pass` or `--igc`.
impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.steps[..] {
            [Step(Engine::Outside(compiler))] if let Some(command) = compiler.command() => {
                f.write_str(command)
            }
            _ => f.write_str(&self.names()),
        }
    }
}
