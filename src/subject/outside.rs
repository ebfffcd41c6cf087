//! What every compiler in another process has in common.

use std::time::Duration;

use super::stop::{Change, Output};
use super::{Job, Stop, Trial};
use crate::check::{CheckOptions, Checker};
use crate::generate::Profile;
use crate::ir::{CastOp, Function, Module, Op, Target};
use crate::text::{self, Cause, Dialect, ParseError};

/// Why a subject cannot be run at all. It is an error of usage, never a finding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SubjectError(pub String);

/// One step that runs in another process.
pub(crate) trait Compiler: Send + Sync {
    fn name(&self) -> &str;

    /// The built-in pass whose profile and machine rules apply to it.
    fn acts_as(&self) -> Option<&str>;

    /// The shell command that it is, if it is one.
    fn command(&self) -> Option<&str> {
        None
    }

    /// The options that name it, as the first of the steps that `names` lists.
    fn words(&self, names: &str) -> Vec<String>;

    /// The options that name it as a baseline.
    fn words_as_baseline(&self) -> Vec<String>;

    /// Its time limit, if it was given one.
    fn timeout(&self) -> Option<Duration>;

    /// What changes with the programs behind it.
    fn fingerprint(&self) -> String;

    fn batch_size(&self) -> usize {
        1
    }

    fn supports(&self, _: &Target) -> Result<(), SubjectError> {
        Ok(())
    }

    /// An output that is [`Output::alone`].
    fn compile(&self, job: Job<'_>) -> Output;

    /// An output for each job, in the cheapest way.
    fn compile_many(&self, jobs: &[Job<'_>]) -> Vec<Output>;
}

/// A whole compiler, whose passes are known only once it has run. It judges them itself.
pub(crate) trait Pipeline: Send + Sync {
    fn name(&self) -> &str;

    /// The options that name it.
    fn words(&self) -> Vec<String>;

    /// What changes with the programs behind it.
    fn fingerprint(&self) -> String;

    fn profile(&self) -> Profile;

    fn supports(&self, target: &Target) -> Result<(), SubjectError>;

    fn test(
        &self,
        checker: &mut Checker,
        kernel: &Module,
        options: &CheckOptions,
        machine: bool,
    ) -> Result<Trial, Stop>;

    fn optimize(&self, kernel: &Module, options: &CheckOptions) -> Result<Module, Stop>;
}

/// A default time limit grows by this much for each byte of a module, so that size is no hang.
const TIME_A_BYTE: Duration = Duration::from_micros(20);

/// The time limit for a module of this many bytes: the one that was given, or `least` and more.
pub(super) fn time_limit(given: Option<Duration>, least: Duration, bytes: usize) -> Duration {
    given.unwrap_or_else(|| least + TIME_A_BYTE.mul_f64(bytes as f64))
}

/// Reads what a compiler printed for one kernel, which it was sent in `dialect`.
pub(super) fn read_output(pass: &str, kernel: &Module, dialect: Dialect, bytes: &[u8]) -> Output {
    let (status, module) = match text::read("after.ll", bytes) {
        Ok(after) => (Ok(change(kernel, dialect, &after)), Some(after)),
        Err(error) => (Err(unreadable(pass, &error)), None),
    };
    let printed = Some(String::from_utf8_lossy(bytes).into_owned());
    Output { status, module, printed, alone: true }
}

/// Output that does not parse or verify is the compiler's fault, unless it is past our limits.
pub(super) fn unreadable(pass: &str, error: &ParseError) -> Stop {
    if error.cause() == Cause::Unsupported && error.line() > 0 {
        return Stop::refused(
            pass,
            format!("lanediff cannot read the output: {}", error.message()),
        );
    }
    Stop::invalid(pass, error.to_string(), error.message())
}

/// Whether the compiler changed the code, and not merely the dialect in which it was sent.
pub(super) fn change(kernel: &Module, dialect: Dialect, after: &Module) -> Change {
    fn operations(function: &Function) -> impl Iterator<Item = &'static str> {
        let all = function.all_insts().map(|inst| function.op(inst));
        all.filter(|op| *op != Op::Cast(CastOp::BitCast)).map(Op::keyword)
    }
    // A recent LLVM reads typed pointers, and prints opaque ones.
    let is_as_printed = |dialect| {
        text::parse(&kernel.display(dialect).to_string()).is_ok_and(|it| it.same_code(after))
    };
    // The first test spares most kernels the second, which prints them again.
    let same_as_sent = || {
        kernel.definitions().all(|(name, old)| {
            after.functions.get(name).is_some_and(|new| operations(old).eq(operations(new)))
        }) && [dialect, Dialect::Opaque].into_iter().any(is_as_printed)
    };
    if kernel.same_code(after) || same_as_sent() { Change::Surroundings } else { Change::Code }
}
