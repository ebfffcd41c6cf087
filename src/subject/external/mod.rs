//! Any command that reads a module on standard input and prints one on standard output.
//!
//! Starting a compiler costs more than compiling a kernel, so many are linked into one module
//! (`link`), which is taken apart again afterwards (`split`). If the command fails on it, the
//! kernel at fault is found (`narrow`).

mod failure;
pub(crate) mod link;
mod narrow;
mod split;

use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::outside::{Compiler, read_output, time_limit};
use super::process::{self, Ending, Finished, Limits};
use super::stop::Output;
use super::{Job, Stop, SubjectError, TIMEOUT, fingerprint, place};
use crate::ir::Module;
use crate::text::{self, Dialect};
use narrow::Pace;

const NAME: &str = "external";

/// The most kernels in one module.
const BATCH: usize = 256;

/// A command may print this much, and this many times its input.
const OUTPUT_BYTES: usize = 64 << 20;
const OUTPUT_GROWTH: usize = 16;

/// What the command is tried on first. Only a recent LLVM reads it as it is written.
const PROBE: &str = "\
define i32 @probe(ptr %p, i32 %x) {
  %y = load i32, ptr %p
  %z = or disjoint i32 %x, %y
  %c = icmp samesign ugt i32 %z, %y
  %r = zext i1 %c to i32
  ret i32 %r
}";
const PLAIN_PROBE: &str = "define void @probe() { ret void }";

/// A command to test, for [`super::Subject::external`].
#[derive(Clone, Debug)]
pub struct ExternalOptions {
    /// It is run by `sh -c`.
    pub command: String,
    /// The built-in pass whose profile and machine rules apply to it. Without one it gets plain
    /// LLVM kernels.
    pub acts_as: Option<String>,
    /// The IR that it reads; none to find out by trying.
    pub dialect: Option<Dialect>,
    /// How long it may take on one kernel; none for 10 seconds, and more on a large module.
    pub timeout: Option<Duration>,
}

impl ExternalOptions {
    /// A command, with every default.
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), acts_as: None, dialect: None, timeout: None }
    }
}

pub(super) struct External {
    options: ExternalOptions,
    dialect: Dialect,
    pace: Mutex<Pace>,
}

impl External {
    /// Tries the command on a small module, in each dialect until it reads one.
    pub fn start(options: &ExternalOptions) -> Result<Self, SubjectError> {
        if options.command.trim().is_empty() {
            return Err(SubjectError("the command is empty".into()));
        }
        // The dialect is the user's word, so with one it is enough that the command reads anything.
        let (probe, dialect) =
            options.dialect.map_or((PROBE, Dialect::AsWritten), |it| (PLAIN_PROBE, it));
        let probe = text::parse(probe).expect("a valid module");
        let pace = Mutex::new(Pace::new(Duration::ZERO));
        let mut external = Self { options: options.clone(), dialect, pace };
        let (start, mut objection) = (Instant::now(), external.objection(&probe)?);
        external.pace = Mutex::new(Pace::new(start.elapsed()));
        if objection.is_some() && options.dialect.is_none() {
            external.dialect = Dialect::Typed;
            objection = external.objection(&probe)?;
        }
        objection.map_or(Ok(external), |why| {
            let command = &options.command;
            Err(SubjectError(format!("`{command}` compiles not even a trivial module: {why}")))
        })
    }

    /// What the command has against a module. Only a complaint counts: a signal, silence or
    /// nonsense is a fault to be found.
    fn objection(&self, probe: &Module) -> Result<Option<String>, SubjectError> {
        let input = probe.display(self.dialect).to_string();
        let Finished { ending, stdout, stderr } = self.run(&input, self.time_alone(&input))?;
        let Ending::Exited(status) = ending else { return Ok(None) };
        if stdout.starts_with(b"BC\xC0\xDE") {
            return Ok(Some("it prints bitcode, not text; `opt` needs -S".into()));
        }
        let gave_up = place::signal(status).is_none() && (!status.success() || stdout.is_empty());
        Ok(Some(failure::excerpt(&stderr)).filter(|complaint| gave_up && !complaint.is_empty()))
    }

    fn time_alone(&self, input: &str) -> Duration {
        time_limit(self.options.timeout, TIMEOUT, input.len())
    }

    fn run(&self, input: &str, time: Duration) -> Result<Finished, SubjectError> {
        let line = &self.options.command;
        let mut command = Command::new("sh");
        command.args(["-c", line]);
        // Looking up the source lines of a crash takes LLVM seconds.
        command.env("LLVM_DISABLE_SYMBOLIZATION", "1");
        let limits = Limits { time, output: OUTPUT_BYTES + OUTPUT_GROWTH * input.len() };
        let cannot_start = |why: &str| SubjectError(format!("cannot start `{line}`: {why}"));
        let finished = process::run(command, input.into(), limits)
            .map_err(|error| cannot_start(&error.to_string()))?;
        match finished.ending {
            // The shell's codes for a program that is missing, or cannot be executed.
            Ending::Exited(status) if matches!(status.code(), Some(126 | 127)) => {
                Err(cannot_start(&failure::excerpt(&finished.stderr)))
            }
            _ => Ok(finished),
        }
    }

    /// Compiles one kernel, under its own names.
    fn alone(&self, kernel: &Module) -> Output {
        let input = kernel.display(self.dialect).to_string();
        let time = self.time_alone(&input);
        let finished = self
            .run(&input, time)
            .map_err(Stop::from)
            .and_then(|finished| failure::of(&finished, &input, time).map_or(Ok(finished), Err));
        finished.map_or_else(Output::from, |it| read_output(NAME, kernel, self.dialect, &it.stdout))
    }
}

impl Compiler for External {
    fn name(&self) -> &str {
        NAME
    }

    fn acts_as(&self) -> Option<&str> {
        self.options.acts_as.as_deref()
    }

    fn command(&self) -> Option<&str> {
        Some(&self.options.command)
    }

    fn words(&self, _: &str) -> Vec<String> {
        let ExternalOptions { command, acts_as, dialect, .. } = &self.options;
        let mut words = vec!["--external".into(), command.clone()];
        words.extend(acts_as.as_ref().map(|pass| format!("--as={pass}")));
        words.extend(dialect.map(|dialect| format!("--dialect={dialect}")));
        words
    }

    fn words_as_baseline(&self) -> Vec<String> {
        vec!["--baseline".into(), self.options.command.clone()]
    }

    fn timeout(&self) -> Option<Duration> {
        self.options.timeout
    }

    fn fingerprint(&self) -> String {
        fingerprint::of_command(&self.options.command)
    }

    fn batch_size(&self) -> usize {
        BATCH
    }

    fn compile(&self, (kernel, _): Job<'_>) -> Output {
        self.alone(kernel)
    }

    fn compile_many(&self, jobs: &[Job<'_>]) -> Vec<Output> {
        narrow::compile(self, &jobs.iter().map(|job| job.0).collect::<Vec<_>>())
    }
}
