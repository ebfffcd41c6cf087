//! `lanediff report`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::{Session, io};
use crate::report::{CampaignReport, Overall, read_runs};

/// Merge runs and shards into one report: HTML, JSON, JUnit XML and a folder for each finding
#[derive(Args)]
#[command(after_help = "\
It exits 1 if there are new findings, and else 3 if a shard is missing or unfinished.

Example:
  lanediff report nightly/shards --out nightly/report")]
#[expect(clippy::doc_markdown, reason = "this is the help")]
pub(super) struct Report {
    /// A run's folder, or any folder with runs below it
    #[arg(required = true, value_name = "RUN_DIR")]
    folders: Vec<PathBuf>,

    /// Where to write the report: a new folder, or that of an earlier report
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Report {
    pub fn run(self, session: &Session<'_>) -> Result<Overall> {
        let (mut runs, mut empty) = (Vec::new(), Vec::new());
        for folder in &self.folders {
            let found = read_runs(folder)?;
            empty.extend(found.is_empty().then(|| folder.display().to_string()));
            runs.extend(found);
        }
        ensure!(!runs.is_empty(), "there is no run in {}", empty.join(", "));
        // That of a shard which was killed at once, for one.
        for it in &empty {
            io::note(format_args!("note: there is no run in {it}"));
        }

        let (report, out) = (CampaignReport::merged(runs), self.out.as_path());
        report.write(out).with_context(|| format!("cannot write to {}", out.display()))?;
        session.print(report.text(Some(out)), || report.json(Some(out)))?;
        Ok(report.overall())
    }
}
