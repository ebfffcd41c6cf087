//! `lanediff reduce`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::check::read_kernel;
use super::options::{CheckArgs, SubjectArgs};
use super::{Session, io};
use crate::ir::Module;
use crate::reduce::reduce_failure;
use crate::report::{Overall, publish};
use crate::subject::Runner;

/// Shrink a kernel on which a pass is wrong, keeping the pass and the kind of failure
#[derive(Args)]
#[command(mut_group("subject", |it| it.required(true)), after_help = "\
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
        let options = self.search.options(self.subject.timeout())?;
        subject.supports(options.rules.target)?;
        let kernel = read_kernel(&self.file, Some(&subject), &options)?;
        let trial = Runner::new(&subject).test(&kernel, &options);
        let Some((fault, (_, difference))) = trial.fault.as_ref().zip(trial.difference()) else {
            let why = trial.inconclusive().map(|it| format!(" (inconclusive: {it})"));
            let (file, why) = (io::label(&self.file), why.unwrap_or_default());
            bail!("nothing to reduce: {subject} does not fail on {file}{why}");
        };

        let output = self.output.as_deref().filter(|path| !io::is_standard_stream(path));
        let save = |best: &Module| {
            let Some(path) = output else { return Ok(()) };
            replace(path, &best.to_string())
                .with_context(|| format!("cannot write {}", path.display()))
        };
        // A pipe or a device cannot be replaced, so it gets only the end result.
        let is_stream = output.is_some_and(is_stream);
        let keep = |best: &Module| if is_stream { Ok(()) } else { save(best) };
        keep(&kernel)?;
        let interrupt = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            // The first ends with the best so far; a second does not wait for it.
            signal_hook::flag::register_conditional_default(signal, interrupt.clone())?;
            signal_hook::flag::register(signal, interrupt.clone())?;
        }
        let original = kernel.instruction_count();
        // A save that fails midway fails again at the end, where it is reported.
        let small =
            reduce_failure(&subject, kernel, &trial, &options, &interrupt, |best| _ = keep(best));
        save(&small)?;
        if interrupt.load(Ordering::Relaxed) {
            io::note("interrupted: this is the smallest kernel so far");
        }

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

fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Gives a file, or the one that a link names, new content: all of it or none.
fn replace(path: &Path, text: &str) -> std::io::Result<()> {
    if is_stream(path) {
        return std::fs::write(path, text);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    publish(&path, |draft| std::fs::write(draft, text))
}
