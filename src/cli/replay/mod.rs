//! `lanediff replay`.

mod trust;
mod worker;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Args;
use serde_json::{Value, json};

pub(super) use trust::remember;
pub(super) use worker::{Replayed, Replayer, is_worker, serve};

use super::options::SubjectArgs;
use super::{Session, io};
use crate::report::{Overall, SavedFinding, finding_folders, shell_line};
use worker::Stored;

/// The exit codes with which `git bisect run` skips a commit, and gives up.
const SKIP: u8 = 125;
const ABORT: u8 = 255;

/// Run findings again, on the subject that they were found with or on another
#[derive(Args)]
#[command(after_help = "\
It exits 1 if a finding still fails, 0 if all pass, and 3 if it cannot tell. A command that is
stored in a finding runs only if you gave it to `lanediff fuzz` yourself; else name the subject.

Examples:
  lanediff replay lanediff-out/collapse-seed7
  lanediff replay finding --external 'build/bin/opt -S -O2'
  git bisect run lanediff replay --bisect finding --external 'build/bin/opt -S -O2'")]
pub(super) struct Replay {
    /// A finding's folder, or any folder with findings below it
    #[arg(required = true, value_name = "FINDING_DIR")]
    folders: Vec<PathBuf>,

    /// Exit 125, which skips a commit, if the subject does not start, fails in another way, or
    /// cannot be judged; and 255, which ends the search, if a finding cannot be read
    #[arg(long)]
    bisect: bool,

    #[command(flatten)]
    subject: SubjectArgs,
}

impl Replay {
    pub fn run(self, session: &Session<'_>) -> ExitCode {
        let code = self.replay_all(session).unwrap_or_else(|error| {
            io::complain(&error);
            if self.bisect { ABORT } else { Overall::Error.exit_code() }
        });
        code.into()
    }

    fn replay_all(&self, session: &Session<'_>) -> Result<u8> {
        if is_worker() {
            serve(|_, stored| {
                Ok(Vec::from_iter(self.subject.in_place_of(stored).resolve(session)?))
            })?;
            return Ok(0);
        }
        let mut folders = Vec::new();
        for root in &self.folders {
            let (name, hint) =
                (root.display(), "`lanediff fuzz --artifact` makes a finding of a fuzzer's input");
            ensure!(!root.is_file(), "{name} is not a folder; {hint}");
            let found = finding_folders(root)?;
            ensure!(!found.is_empty(), "there is no finding in {name}");
            folders.extend(found);
        }
        let (mut outcomes, mut rows) = (Vec::new(), Vec::new());
        for folder in &folders {
            let (outcome, row) = match self.replay(folder) {
                Ok((saved, outcome)) => {
                    if !session.json {
                        io::print(format_args!("{}: {outcome}\n", folder.display()))?;
                    }
                    let row = row(folder, Some(&saved), &outcome);
                    (outcome, row)
                }
                Err(error) if self.bisect => return Err(error),
                Err(error) => {
                    io::complain(&error);
                    let outcome = Replayed::Error(format!("{error:#}"));
                    let row = row(folder, None, &outcome);
                    (outcome, row)
                }
            };
            outcomes.push(outcome);
            rows.push(row);
        }
        let overall = outcomes.iter().map(Replayed::overall).max().unwrap_or(Overall::Inconclusive);
        session.print("", || json!({ "verdict": overall, "findings": rows }))?;
        let fails = outcomes.iter().any(|it| matches!(it, Replayed::Fails(_)));
        Ok(match overall {
            _ if self.bisect && fails => Overall::Differs.exit_code(),
            Overall::Differs | Overall::Inconclusive | Overall::Error if self.bisect => SKIP,
            _ => overall.exit_code(),
        })
    }

    fn replay(&self, folder: &Path) -> Result<(SavedFinding, Replayed)> {
        let saved = SavedFinding::read(folder)?;
        let stored = Stored::of(&saved, folder)?;
        let programs = stored.subject.programs();
        let mut directory = None;
        if !self.subject.is_named() && !programs.is_empty() {
            directory = saved.origin.directory.as_deref().filter(|it| trust::knows(&programs, it));
            if directory.is_none() {
                let words = programs.iter().flat_map(|(option, value)| [*option, value]);
                bail!(
                    "{} names a program that you have not run here, so it is not run unasked.\n\
                     Read it, and then name it or a subject of your own:\n  {}",
                    folder.display(),
                    shell_line(words).replace(char::is_control, "\u{fffd}"),
                );
            }
        }
        let timeout = self.subject.in_place_of(&stored.subject).timeout();
        let outcome = Replayer::new(timeout, directory)?.replay(&saved)?;
        Ok((saved, outcome))
    }
}

fn row(folder: &Path, saved: Option<&SavedFinding>, outcome: &Replayed) -> Value {
    let finding = saved.map(|saved| &saved.finding);
    json!({
        "dir": folder.to_string_lossy(),
        "pass": finding.map(|it| &it.symptom.pass),
        "kind": finding.map(|it| it.symptom.kind),
        "verdict": outcome.overall(),
        "outcome": outcome.word(),
        "reason": outcome.reason(),
    })
}
