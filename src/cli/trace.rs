//! `lanediff trace`.

use std::fs::File;
use std::io::{BufReader, stdin};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use serde_json::json;

use super::options::{CheckArgs, duration};
use super::{Session, io};
use crate::check::trace::log::{DumpFile, Dumps};
use crate::check::trace::{self, Follower};
use crate::check::{CheckOptions, Checker, Verdict};
use crate::reduce::Finding;
use crate::report::{Origin, Overall, TraceReport, write_finding};

/// The instructions that a searched input may take. An input that never ends is paid for again at
/// each step, so this is less than `check` allows.
const STEPS: u64 = 200_000;

const HOW_TO_DUMP: &str = "\
Make them with one of:
  opt -print-after-all -print-module-scope … 2> LOG
  ocloc … -internal_options '-llvm-options=-vc-dump-ir-after-pass=*' 2> LOG
  IGC_ShaderDumpEnableAll=1 IGC_DumpToCustomDir=DIR ocloc …
  ispc --debug-phase=first:last … > LOG";

/// Name the first pass that changes behaviour, from a compiler's per-pass dumps
#[derive(Args)]
#[command(mut_arg("inputs", |inputs| inputs.default_value("200")), after_help = "\
Examples:
  lanediff trace kernel.log
  lanediff trace dumps/ --function kernel --input customer.json --out findings
  opt -O2 -disable-output -print-changed -print-module-scope kernel.ll 2>&1 | lanediff trace -")]
pub(super) struct Trace {
    /// A log of IGC, LLVM or ISPC, or a folder with a file for each dump; `-` is standard input
    #[arg(value_name = "LOG|DIR")]
    log: PathBuf,

    /// The module that the compiler was given, if the log does not start with it
    #[arg(long, value_name = "KERNEL.ll")]
    start: Option<PathBuf>,

    /// Write the guilty step as a finding, in a new folder here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// How long --prove may take for each function of each step
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = duration)]
    timeout: Duration,

    #[command(flatten)]
    search: CheckArgs,
}

impl Trace {
    pub fn run(self, session: &Session<'_>) -> Result<Overall> {
        let mut checker = Checker::default();
        let mut options =
            CheckOptions { diagram: self.out.is_some(), ..self.search.options(self.timeout)? };
        if options.input.is_none() {
            options.steps = STEPS;
        }
        let mut follower = Follower::new(&mut checker, &options, self.search.strictness.machine);
        if let Some(start) = &self.start {
            follower.start_from(io::read_module(start)?.to_string());
        }
        read(&self.log, &mut follower)
            .with_context(|| format!("cannot read {}", io::label(&self.log)))?;
        let trace = follower.finish();
        validate(&trace, &options, &io::label(&self.log))?;

        let report = TraceReport(&trace);
        let finding = self.out.as_ref().and_then(|_| Finding::of_trace(&trace, &options));
        let written = self.out.as_ref().zip(finding).map(|(out, finding)| {
            let (subject, source) = (finding.symptom.pass.clone(), Some(io::label(&self.log)));
            write_finding(out, &finding, &Origin { subject, source, ..Origin::default() })
                .with_context(|| format!("cannot write a finding in {}", out.display()))
        });
        // The verdict is printed even if its folder could not be written.
        let folder = written.as_ref().and_then(|written| written.as_ref().ok());
        let line = folder.map_or_default(|it| format!("written to {}\n", it.display()));
        session.print(format_args!("{report}{line}"), || {
            let mut object = report.json();
            object["dir"] = json!(folder.map(|folder| folder.display().to_string()));
            object
        })?;
        written.transpose()?;
        Ok(report.overall())
    }
}

fn read(path: &Path, follower: &mut Follower<'_>) -> Result<()> {
    let name = io::label(path);
    if io::is_standard_stream(path) {
        follower.read(Dumps::new(stdin().lock()), &name)?;
    } else if path.is_dir() {
        for file in DumpFile::list(path)? {
            follower.read_file(&file).with_context(|| file.path.display().to_string())?;
        }
    } else {
        follower.read(Dumps::new(BufReader::with_capacity(1 << 16, File::open(path)?)), &name)?;
    }
    Ok(())
}

/// Refuses a log without dumps, and options that fit none of them.
fn validate(trace: &trace::Trace, options: &CheckOptions, log: &str) -> Result<()> {
    ensure!(!trace.steps.is_empty(), "{log} holds no per-pass dumps of IR. {HOW_TO_DUMP}");
    if let Some(name) = &options.function {
        ensure!(trace.shows_function, "no dump in {log} defines @{name}");
    }
    let misfits = trace.outcomes().map(|function| match &function.verdict {
        Verdict::Inconclusive(reason) if reason.starts_with("the input does not fit") => {
            Some(reason)
        }
        _ => None,
    });
    if let Some([first, ..]) = misfits.collect::<Option<Vec<_>>>().as_deref() {
        bail!("{log}: {first}");
    }
    Ok(())
}
