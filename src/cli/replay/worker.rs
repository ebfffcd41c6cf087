//! Replaying a finding in another process, which the finding may well crash or hang.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Parser;
use serde::{Deserialize, Serialize};

use crate::campaign::supervisor::{Process, answer, requests};
use crate::campaign::{CampaignError, Deadline};
use crate::check::{CheckOptions, Kind};
use crate::cli::check::compare;
use crate::cli::options::{StrictnessArgs, SubjectArgs, TargetArgs};
use crate::cli::this_command;
use crate::report::{Overall, SavedFinding, counted};
use crate::subject::{Runner, Standing, Subject, Trial};
use crate::{pulse, text};

/// Set in the process that a command starts, with its own command line, to replay findings.
const WORKER: &str = "LANEDIFF_REPLAY";

/// The options that a finding may hold. None of them names a file to read or write.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
pub(super) struct Stored {
    /// In place of a subject, in a finding from a log.
    #[arg(value_parser = ["after.ll"])]
    after: Option<String>,
    #[command(flatten)]
    pub subject: SubjectArgs,
    #[command(flatten)]
    target: TargetArgs,
    #[command(flatten)]
    strictness: StrictnessArgs,
}

impl Stored {
    pub fn of(saved: &SavedFinding, folder: &Path) -> Result<Self> {
        Self::try_parse_from(&saved.finding.options).map_err(|error| {
            let error = error.to_string();
            let reason = error.lines().next().unwrap_or_default().trim_start_matches("error: ");
            anyhow!("the options in {} are not valid: {reason}", folder.display())
        })
    }
}

/// What became of a finding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::cli) enum Replayed {
    /// It passes, on so many inputs.
    Fixed(u64),
    Inconclusive(String),
    /// It fails with the kind that it had.
    Fails(String),
    FailsOtherwise(Kind, String),
    /// The subject cannot be run.
    Error(String),
}

impl Replayed {
    fn failure(was: Kind, kind: Kind, reason: &str) -> Self {
        let reason = reason.lines().next().unwrap_or_default().into();
        if kind == was { Self::Fails(reason) } else { Self::FailsOtherwise(kind, reason) }
    }

    fn of(trial: &Trial, was: Kind) -> Self {
        match (trial.difference(), trial.inconclusive()) {
            _ if trial.baseline == Some(Standing::Inherited) => {
                Self::Inconclusive("the baseline fails as well".into())
            }
            (Some((_, difference)), _) => Self::failure(was, difference.kind, &difference.reason),
            (None, Some(reason)) => Self::Inconclusive(reason.into()),
            _ if trial.defined_inputs() == 0 => Self::Inconclusive("nothing was compared".into()),
            _ => Self::Fixed(trial.defined_inputs()),
        }
    }

    pub fn overall(&self) -> Overall {
        match self {
            Self::Fixed(_) => Overall::Agrees,
            Self::Inconclusive(_) => Overall::Inconclusive,
            Self::Fails(_) | Self::FailsOtherwise(..) => Overall::Differs,
            Self::Error(_) => Overall::Error,
        }
    }

    pub fn word(&self) -> &'static str {
        match self {
            Self::Fixed(_) => "passes",
            Self::Inconclusive(_) => "inconclusive",
            Self::Fails(_) => "fails",
            Self::FailsOtherwise(..) => "fails-otherwise",
            Self::Error(_) => "error",
        }
    }

    pub fn reason(&self) -> String {
        match self {
            Self::Fixed(inputs) => format!("agrees on {}", counted(*inputs, "input")),
            Self::FailsOtherwise(kind, reason) => format!("{kind}: {reason}"),
            Self::Inconclusive(reason) | Self::Fails(reason) | Self::Error(reason) => {
                reason.clone()
            }
        }
    }
}

impl fmt::Display for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.word().replace('-', " "), self.reason())
    }
}

/// Replays findings in a copy of this command, which must call [`serve`] if it [`is_worker`].
pub(in crate::cli) struct Replayer {
    process: Process,
    timeout: Duration,
}

impl Replayer {
    pub fn new(timeout: Duration, directory: Option<&Path>) -> Result<Self> {
        let mut command = this_command()?;
        command.env(WORKER, "1").current_dir(directory.unwrap_or(Path::new(".")));
        Ok(Self { process: Process::new(command, Deadline::default()), timeout })
    }

    pub fn replay(&mut self, saved: &SavedFinding) -> Result<Replayed> {
        let was = saved.finding.symptom.kind;
        let replayed = self.process.ask(saved, self.timeout)?;
        Ok(replayed.unwrap_or_else(|loss| Replayed::failure(was, loss.kind(), &loss.to_string())))
    }
}

pub(in crate::cli) fn is_worker() -> bool {
    std::env::var_os(WORKER).is_some()
}

/// Replays the findings that a [`Replayer`] sends. Given a finding and its own subject, `subjects`
/// names those that it must pass on.
pub(in crate::cli) fn serve<'p>(
    subjects: impl Fn(&SavedFinding, &SubjectArgs) -> Result<Vec<Subject<'p>>>,
) -> Result<()> {
    for saved in requests(Arc::default())? {
        let replayed = replay(&saved?, &subjects);
        answer(&replayed.map_err(|error| CampaignError::System(format!("{error:#}"))))?;
    }
    Ok(())
}

fn replay<'p>(
    saved: &SavedFinding,
    subjects: impl Fn(&SavedFinding, &SubjectArgs) -> Result<Vec<Subject<'p>>>,
) -> Result<Replayed> {
    let (finding, name) = (&saved.finding, saved.name());
    let stored = Stored::of(saved, Path::new(&name))?;
    let kernel = text::read(&format!("{name}/before.ll"), finding.before.as_bytes())?;
    let search =
        CheckOptions { strict_fp: stored.strictness.strict_fp, ..stored.target.check_options() };
    let function = finding.function.as_deref().map(Into::into);
    let exact = CheckOptions { function, input: finding.input.clone(), ..search.clone() };

    let mut replayed = Replayed::Inconclusive("there is no subject".into());
    let starting = pulse::waiting();
    let subjects = match subjects(saved, &stored.subject) {
        Ok(subjects) => subjects,
        Err(error) => return Ok(Replayed::Error(format!("{error:#}"))),
    };
    drop(starting);
    if let (true, Some(label), Some(after)) = (subjects.is_empty(), &stored.after, &finding.after) {
        let outcome =
            compare(&kernel, (label, after.as_bytes()), stored.strictness.machine, &exact);
        return Ok(match outcome {
            Ok(outcome) => {
                Replayed::of(&Trial { outcome, ..Trial::default() }, finding.symptom.kind)
            }
            Err(error) => Replayed::Error(format!("{error:#}")),
        });
    }
    for subject in subjects {
        let machine = subject.is_on_machine() || stored.strictness.machine;
        let subject = subject.on_machine(machine);
        if let Err(error) = subject.supports(search.rules.target) {
            return Ok(Replayed::Error(error.to_string()));
        }
        // A fix must hold on other inputs than the one that it was made for.
        for options in finding.input.iter().map(|_| &exact).chain([&search]) {
            replayed =
                Replayed::of(&Runner::new(&subject).test(&kernel, options), finding.symptom.kind);
            if replayed.overall() == Overall::Differs {
                return Ok(replayed);
            }
        }
    }
    Ok(replayed)
}
