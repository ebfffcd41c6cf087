//! Keeping a campaign on disk as it goes, so that the same command can resume it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::io;
use crate::campaign::{Campaign, Summary};
use crate::report::{CampaignReport, Record, Resumable, RunFolder, RunName, counted};
use crate::subject::Step;

const DEFAULT_OUT: &str = "lanediff-out";

/// A run that is killed loses a tenth of its time, or this if that is less.
const LONGEST_UNSAVED: Duration = Duration::from_secs(30);

/// A run that has no findings, and no `--out`, is worth a folder once it has taken this long.
const WORTH_KEEPING: Duration = Duration::from_secs(5);

pub(super) struct Keeper {
    /// As it was last saved.
    pub record: Record,
    out: PathBuf,
    /// Whether the user has asked for a folder.
    is_wanted: bool,
    name: RunName,
    folder: Option<RunFolder>,
}

impl Keeper {
    /// Takes up an unfinished run of this campaign if there is one: of any seed, unless `is_seeded`.
    pub fn open(campaign: &Campaign<'_>, out: Option<&Path>, is_seeded: bool) -> Self {
        let steps: Vec<&str> = campaign.subject.passes().iter().map(Step::name).collect();
        let (name, record) = (RunName::new(&steps, campaign.shard), Record::new(campaign));
        let (is_wanted, out) = (out.is_some(), out.unwrap_or(Path::new(DEFAULT_OUT)).to_owned());
        let (folder, record) = match RunFolder::resume(&out, &name, &record, is_seeded) {
            Resumable::Run(folder, old) => {
                let (path, done) = (folder.path().display(), old.summary.totals.cases);
                io::note(format_args!("resuming {path} after {}", counted(done, "case")));
                (Some(folder), *old)
            }
            Resumable::Outdated(path) => {
                let path = path.display();
                io::note(format_args!("not resuming {path}: the subject or lanediff has changed"));
                (None, record)
            }
            Resumable::Nothing => (None, record),
        };
        Self { record, out, is_wanted, name, folder }
    }

    pub fn path(&self) -> Option<&Path> {
        self.folder.as_ref().map(RunFolder::path)
    }

    /// Whether a path lies in this run's folder, or in that of another shard of its campaign.
    pub fn owns(&self, path: &Path) -> bool {
        let is_run = |it: &Path| {
            Some(it.to_owned()) == self.path().and_then(|own| own.canonicalize().ok())
                || (it.parent() == self.out.canonicalize().ok().as_deref()
                    && self.name.is_sibling(it, self.record.plan.seed))
        };
        path.canonicalize().is_ok_and(|path| path.ancestors().any(is_run))
    }

    /// Has `write` write to the run's folder, which is made if need be.
    fn write(
        &mut self,
        write: impl FnOnce(&RunFolder, &Record) -> std::io::Result<()>,
    ) -> Result<()> {
        let create = || RunFolder::create(&self.out, &self.name, self.record.plan.seed);
        let folder = self.folder.take().map_or_else(create, Ok);
        let written = folder.and_then(|folder| write(self.folder.insert(folder), &self.record));
        written.with_context(|| format!("cannot write to {}", self.out.display()))
    }

    /// Saves the record, if a folder is asked for: a shard shows from the start that it has begun.
    pub fn begin(&mut self) -> Result<()> {
        if self.is_wanted { self.write(RunFolder::checkpoint) } else { Ok(()) }
    }

    /// Saves a summary if it has another finding, or if it is time.
    pub fn keep(&mut self, summary: &Summary) -> Result<()> {
        let saved = &self.record.summary;
        let is_due = summary.elapsed >= saved.elapsed + (saved.elapsed / 10).min(LONGEST_UNSAVED);
        let matters = self.is_wanted || !summary.groups.is_empty();
        if summary.groups.len() > saved.groups.len()
            || is_due && (matters || summary.elapsed > WORTH_KEEPING)
        {
            self.record.summary = summary.clone();
            // A campaign in a folder that is not the user's own can do without.
            return self
                .write(RunFolder::checkpoint)
                .or_else(|it| if matters { Err(it) } else { Ok(()) });
        }
        Ok(())
    }

    /// Saves the record with its report, unless there is nothing to keep.
    pub fn finish(&mut self, report: &CampaignReport) -> Result<()> {
        let can_resume = !self.record.finished && self.folder.is_some();
        if self.is_wanted || report.has_findings() || can_resume {
            return self.write(|folder, record| folder.finish(record, report));
        }
        Ok(self.folder.take().map_or(Ok(()), RunFolder::discard)?)
    }
}
