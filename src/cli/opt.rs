//! `lanediff opt`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::options::{SubjectArgs, TargetArgs};
use super::{Session, io};
use crate::report::Overall;
use crate::subject::{Runner, Stop, Subject};

/// Print a module, after the passes if there are any
#[derive(Args)]
#[command(
    mut_arg("dialect", |it| it.help("The IR to print, and to give a command: as-written, typed or opaque")),
    after_help = "\
Examples:
  lanediff opt kernel.ll --pass collapse --rules
  lanediff opt kernel.ll --igc GenXRegionCollapsing"
)]
pub(super) struct Opt {
    /// The module; `-` is standard input
    #[arg(value_name = "KERNEL.ll")]
    file: PathBuf,

    #[command(flatten)]
    subject: SubjectArgs,

    /// List the rules that fired, on standard error
    #[arg(long)]
    rules: bool,

    #[command(flatten)]
    target: TargetArgs,
}

impl Opt {
    pub fn run(self, session: &Session<'_>) -> Result<Overall> {
        let subject = self.subject.resolve(session)?.unwrap_or_else(|| Subject::new(&[]));
        let mut runner = Runner::new(&subject);
        let options = self.target.check_options();
        subject.supports(options.rules.target)?;
        let optimized = runner.optimize(io::read_module(&self.file)?, &options);
        for remark in runner.remarks() {
            io::note(format_args!("remark: @{}: {}", remark.function, remark.message));
        }
        let fired = || subject.rules().zip(runner.fired()).filter(|(_, count)| **count > 0);
        for ((pass, rule), count) in fired().filter(|_| self.rules) {
            io::note(format_args!("{count:>8}  {pass}: {rule}"));
        }
        match optimized {
            Ok(module) => {
                let text = module.display(self.subject.dialect.unwrap_or_default()).to_string();
                let rule =
                    |((pass, rule), count)| json!({ "pass": pass, "rule": rule, "count": count });
                let rules = || fired().map(rule).collect::<Vec<_>>();
                session.print(&text, || json!({ "module": text, "rules": rules() }))?;
                Ok(Overall::Agrees)
            }
            Err(stop) => {
                io::note(format_args!("error: {stop}"));
                session.print("", || json!({ "module": null, "error": stop.to_string() }))?;
                Ok(match stop {
                    Stop::Refused { .. } => Overall::Inconclusive,
                    Stop::Failed { .. } => Overall::Differs,
                    Stop::Unavailable(_) => Overall::Error,
                })
            }
        }
    }
}
