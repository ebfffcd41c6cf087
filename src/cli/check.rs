//! `lanediff check`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::options::{CheckArgs, SubjectArgs, validate};
use super::{Session, io};
use crate::check::promise::Contract;
use crate::check::{CheckOptions, Checker, Difference, Kind, Outcome, Verdict};
use crate::ir::Module;
use crate::report::{CheckReport, Overall};
use crate::subject::{Runner, Subject};
use crate::text::{self, Cause};

/// Check that one module refines another, or that passes are right on given kernels
#[derive(Args)]
#[command(
    override_usage = "lanediff check [OPTIONS] BEFORE.ll AFTER.ll\n       \
                      lanediff check [OPTIONS] KERNEL.ll… <--pass NAME | --igc PASS | --external COMMAND>",
    after_help = "\
Examples:
  lanediff check before.ll after.ll
  lanediff check before.ll after.ll --prove --timeout 30s
  opt -S -O2 before.ll | lanediff check before.ll -
  lanediff check kernels/*.ll --pass all --target XeHPC
  lanediff check kernel.ll --external 'opt -S -O2'"
)]
pub(super) struct Check {
    /// The modules; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    subject: SubjectArgs,

    #[command(flatten)]
    search: CheckArgs,
}

impl Check {
    pub fn run(self, session: &Session<'_>) -> Result<Overall> {
        let from_stdin = self.files.iter().filter(|path| io::is_standard_stream(path)).count();
        ensure!(from_stdin <= 1, "only one file can be standard input");
        let options = self.search.options(self.subject.timeout())?;
        let machine = self.search.strictness.machine;
        let report = match (self.subject.resolve(session)?, &self.files[..]) {
            (Some(subject), files) => kernels(files, &subject.on_machine(machine), &options)?,
            (None, [before, after]) => pair(before, after, machine, &options)?,
            (None, _) => bail!(
                "give two files, BEFORE.ll and AFTER.ll, or kernels and --pass, --igc or --external"
            ),
        };
        session.print(&report, || report.json())?;
        Ok(report.overall())
    }
}

pub(super) fn read_kernel(
    path: &Path,
    subject: Option<&Subject<'_>>,
    options: &CheckOptions,
) -> Result<Module> {
    let module = io::read_module(path)?;
    let input = options.input.clone().filter(|_| !subject.is_some_and(Subject::is_pipeline));
    validate(&CheckOptions { input, ..options.clone() }, &module, &io::label(path))?;
    Ok(module)
}

fn pair(before: &Path, after: &Path, machine: bool, options: &CheckOptions) -> Result<CheckReport> {
    let (before, label) = (read_kernel(before, None, options)?, io::label(after));
    let outcome = compare(&before, (&label, &io::read_bytes(after)?), machine, options)?;
    let mut report = CheckReport::default();
    report.add(&label, None, outcome);
    Ok(report)
}

/// Checks a module against the name and content of a file, which may not even parse.
pub(super) fn compare(
    before: &Module,
    (label, after): (&str, &[u8]),
    machine: bool,
    options: &CheckOptions,
) -> Result<Outcome> {
    let contract = if machine { Contract::machine() } else { Contract::default() };
    Ok(match text::read(label, after) {
        Ok(after) => contract.check(&mut Checker::default(), before, &after, options),
        Err(error) if error.cause() == Cause::Unsupported => return Err(error.into()),
        Err(error) => {
            let snippet = error.to_string();
            let reason = snippet.strip_prefix("error: ").unwrap_or(&snippet);
            let difference = Difference::new(Kind::InvalidIr, reason);
            Outcome::of_module(before, Verdict::Differs(Box::new(difference)))
        }
    })
}

/// A file that cannot be read does not keep the others from their verdicts.
fn kernels(
    files: &[PathBuf],
    subject: &Subject<'_>,
    options: &CheckOptions,
) -> Result<CheckReport> {
    subject.supports(options.rules.target)?;
    let (mut runner, mut report) = (Runner::new(subject), CheckReport::default());
    for path in files {
        match read_kernel(path, Some(subject), options) {
            Ok(kernel) => {
                let trial = runner.test(&kernel, options);
                runner.trouble().cloned().map_or(Ok(()), Err)?;
                let pass = trial.fault.as_ref().map(|fault| fault.pass.as_str());
                report.add(&io::label(path), pass, trial.outcome);
            }
            Err(error) => {
                io::complain(&error);
                report.add_error(&io::label(path), &format!("{error:#}"));
            }
        }
    }
    Ok(report)
}
