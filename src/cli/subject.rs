//! The options that name what is under test.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};

use super::Session;
use super::options::duration;
use crate::check::trace::counterpart;
use crate::passes::BUILT_IN;
use crate::subject::{ExternalOptions, IgcOptions, PipelineOptions, Subject, TIMEOUT};
use crate::text::Dialect;

/// What is under test.
#[derive(Args, Clone)]
#[command(group(ArgGroup::new("subject")), group(ArgGroup::new("other").args(["igc", "external"])))]
pub(super) struct SubjectArgs {
    /// Passes to run in order, each checked against the one before; `all` is the pipeline
    #[arg(long, group = "subject", value_name = "NAME[,NAME…]")]
    pass: Option<String>,

    /// Passes of Intel's compiler, from its installed library, such as GenXRegionCollapsing
    #[arg(long, group = "subject", value_name = "PASS[,PASS…]")]
    igc: Option<String>,

    /// The whole of Intel's compiler, through ocloc, checked after every pass
    #[arg(long, group = "subject", value_name = "OCLOC_OPTIONS", num_args = 0..=1,
          require_equals = true, default_missing_value = "")]
    igc_pipeline: Option<String>,

    /// A shell command that reads a module on standard input and prints one
    #[arg(long, group = "subject", value_name = "COMMAND")]
    external: Option<String>,

    /// Give the command the profile and the machine rules of this pass: a built-in one, or Intel's
    #[arg(long = "as", value_name = "PASS", requires = "other")]
    acts_as: Option<String>,

    /// The IR that the command reads: as-written, typed (LLVM 14) or opaque [default: found by trying]
    #[arg(long)]
    pub dialect: Option<Dialect>,

    /// The folder of libigc.so.1 [default: where the system finds it]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["pass", "external"], requires = "subject")]
    igc_lib: Option<PathBuf>,

    /// Fail only on kernels that this command gets right, and count those that were fixed
    #[arg(long, value_name = "COMMAND", requires = "subject")]
    baseline: Option<String>,

    /// As --baseline, for the same passes of the IGC in this folder
    #[arg(long, value_name = "DIR", requires = "igc", conflicts_with = "baseline")]
    baseline_igc: Option<PathBuf>,

    /// How long a proof may take, and a kernel before it is a hang [default: 10s; with --igc, a hang is 250ms of processor time]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
}

impl SubjectArgs {
    /// The subject, if one is named. One that is another program is started, and tried.
    pub fn resolve<'p>(&self, session: &Session<'p>) -> Result<Option<Subject<'p>>> {
        if let Some(model) = self.acts_as.as_ref().filter(|it| counterpart(it).is_none()) {
            let is_one = Subject::named(model, BUILT_IN).context("--as")?.passes().len() == 1;
            ensure!(is_one, "--as takes one pass");
        }
        let subject = match self {
            Self { pass: Some(list), .. } => Subject::named(list, session.catalog)?,
            Self { igc: Some(list), .. } => self.igc(list, self.igc_lib.clone())?,
            Self { igc_pipeline: Some(flags), timeout, .. } => {
                let (flags, library) = (flags.clone(), self.igc_lib.clone());
                Subject::igc_pipeline(&PipelineOptions { flags, library, timeout: *timeout })?
            }
            Self { external: Some(command), .. } => self.command(command, self.acts_as.clone())?,
            _ => return Ok(None),
        };
        let baseline = match (self, subject.passes()) {
            (Self { baseline: Some(command), .. }, steps) => {
                let named = self
                    .acts_as
                    .as_deref()
                    .or(self.igc.as_deref().filter(|it| counterpart(it).is_some()));
                let model = named.or(steps[0].acts_as()).filter(|_| steps.len() == 1);
                self.command(command, model.map(str::to_owned))
            }
            (Self { baseline_igc: Some(folder), igc: Some(list), .. }, _) => {
                self.igc(list, Some(folder.clone()))
            }
            _ => return Ok(Some(subject)),
        };
        Ok(Some(subject.with_baseline(baseline.context("the baseline")?)))
    }

    /// The subject, which is the whole pipeline unless one is named.
    pub fn or_all<'p>(&self, session: &Session<'p>) -> Result<Subject<'p>> {
        Ok(self.resolve(session)?.unwrap_or_else(|| Subject::new(session.catalog)))
    }

    pub fn is_named(&self) -> bool {
        [&self.pass, &self.igc, &self.igc_pipeline, &self.external].into_iter().any(Option::is_some)
    }

    /// The options that choose code to run, with their values.
    pub fn programs(&self) -> Vec<(&'static str, String)> {
        // Without `..`, so that no option can be added and forgotten here.
        let Self {
            external,
            baseline,
            igc_lib,
            baseline_igc,
            pass: _,
            igc: _,
            igc_pipeline,
            acts_as: _,
            dialect: _,
            timeout: _,
        } = self;
        let folder = |it: &Option<PathBuf>| it.as_ref().map(|it| it.display().to_string());
        let options = [
            ("--external", external.clone()),
            ("--igc-pipeline", igc_pipeline.clone().filter(|flags| !flags.is_empty())),
            ("--igc-lib", folder(igc_lib)),
            ("--baseline", baseline.clone()),
            ("--baseline-igc", folder(baseline_igc)),
        ];
        options.into_iter().filter_map(|(option, value)| Some((option, value?))).collect()
    }

    /// The subject for a finding that was found with `stored`: this one if it is named. A command
    /// is held to the machine rules that the finding was, unless it is given others.
    pub fn in_place_of(&self, stored: &Self) -> Self {
        let mut subject = if self.is_named() { self.clone() } else { stored.clone() };
        let built_in =
            stored.pass.as_deref().filter(|&name| BUILT_IN.iter().any(|it| it.name() == name));
        let model = stored
            .acts_as
            .as_deref()
            .or(built_in)
            .or(stored.igc.as_deref().filter(|name| counterpart(name).is_some()));
        if self.external.is_some() && self.acts_as.is_none() {
            subject.acts_as = model.map(str::to_owned);
        }
        Self { timeout: self.timeout.or(stored.timeout), ..subject }
    }

    /// How long a worker may be silent. Another program's limit is kept where it is run.
    pub fn timeout(&self) -> Duration {
        self.timeout.filter(|_| self.pass.is_some() || !self.is_named()).unwrap_or(TIMEOUT)
    }

    fn command<'p>(&self, command: &str, acts_as: Option<String>) -> Result<Subject<'p>> {
        let Self { dialect, timeout, .. } = *self;
        Ok(Subject::external(&ExternalOptions {
            command: command.into(),
            acts_as,
            dialect,
            timeout,
        })?)
    }

    fn igc<'p>(&self, passes: &str, library: Option<PathBuf>) -> Result<Subject<'p>> {
        let worker = std::env::current_exe().context("cannot find this program")?;
        let (passes, acts_as, timeout) = (passes.into(), self.acts_as.clone(), self.timeout);
        Ok(Subject::igc(&IgcOptions { passes, library, acts_as, timeout, worker })?)
    }
}
