//! `lanediff reduce`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::json;

use super::check::read_kernel;
use super::options::{CheckArgs, SubjectArgs};
use super::{Session, io};
use crate::ir::Module;
use crate::reduce::reduce_failure;
use crate::report::Overall;
use crate::subject::Runner;

/// Shrink a kernel on which a pass is wrong, keeping the pass and the kind of failure
#[derive(Args)]
#[command(mut_arg("pass", |pass| pass.required(true)), after_help = "\
Example:
  lanediff reduce kernel.ll --pass collapse -o small.ll")]
pub(super) struct Reduce {
    /// The kernel; `-` is standard input
    #[arg(value_name = "KERNEL.ll")]
    file: PathBuf,

    #[command(flatten)]
    subject: SubjectArgs,

    /// Where to keep the smallest kernel so far [default: standard output, at the end]
    #[arg(short, long, value_name = "SMALL.ll")]
    output: Option<PathBuf>,

    #[command(flatten)]
    search: CheckArgs,
}

impl Reduce {
    pub fn run(self, session: &Session<'_>) -> Result<Overall> {
        let subject = self.subject.or_all(session)?.on_machine(self.search.strictness.machine);
        let options = self.search.options()?;
        let kernel = read_kernel(&self.file, &options)?;
        let trial = Runner::new(&subject).test(&kernel, &options);
        let Some((fault, (_, difference))) = trial.fault.as_ref().zip(trial.difference()) else {
            let why = trial.inconclusive().map(|it| format!(" (inconclusive: {it})"));
            let (file, why) = (io::label(&self.file), why.unwrap_or_default());
            bail!("nothing to reduce: {subject} does not fail on {file}{why}");
        };

        let output = self.output.as_deref().filter(|path| !io::is_standard_stream(path));
        let save = |best: &Module| {
            let Some(path) = output else { return Ok(()) };
            std::fs::write(path, best.to_string())
                .with_context(|| format!("cannot write {}", path.display()))
        };
        save(&kernel)?;
        let original = kernel.instruction_count();
        // A save that fails midway fails again at the end, where it is reported.
        let small = reduce_failure(&subject, kernel, &trial, &options, |best| _ = save(best));
        save(&small)?;

        let (pass, kind, size) = (&fault.pass, difference.kind, small.instruction_count());
        io::note(format_args!("{pass}: {kind}: reduced from {original} instructions to {size}"));
        let text = small.to_string();
        session.print(
            if output.is_some() { "" } else { &text },
            || json!({ "pass": pass, "kind": kind, "instructions": size, "module": text }),
        )?;
        Ok(Overall::Agrees)
    }
}
