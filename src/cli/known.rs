//! `fuzz --known`: earlier findings, replayed on the subject of a campaign.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use indexmap::IndexMap;

use super::io;
use super::replay::{Replayed, Replayer};
use crate::report::{Known, SavedFinding, counted, finding_folders};
use crate::subject::Subject;

/// The parts of a subject that an earlier finding must pass on: its pass alone, and then after
/// those before it. None if the finding is of another subject.
pub(super) fn concerned<'p>(subject: &Subject<'p>, saved: &SavedFinding) -> Vec<Subject<'p>> {
    match subject.passes().iter().position(|step| step.name() == saved.finding.symptom.pass) {
        Some(0) => vec![subject.part(0..1)],
        Some(step) => vec![subject.part(step..step + 1), subject.part(0..step + 1)],
        None if saved.origin.subject == subject.to_string() => vec![subject.clone()],
        None => Vec::new(),
    }
}

/// The findings below `roots` that concern a subject, each once, but for those that are `own`.
pub(super) fn read(
    roots: &[PathBuf],
    subject: &Subject<'_>,
    own: impl Fn(&Path) -> bool,
) -> Result<Vec<SavedFinding>> {
    let (mut findings, mut others) = (IndexMap::new(), 0);
    for root in roots {
        for folder in finding_folders(root)?.into_iter().filter(|folder| !own(folder)) {
            match SavedFinding::read(&folder)? {
                saved if concerned(subject, &saved).is_empty() => others += 1,
                saved => _ = findings.entry(saved.name()).or_insert(saved),
            }
        }
    }
    if others > 0 {
        io::note(format_args!(
            "note: --known: skipping {} of other passes",
            counted(others, "finding")
        ));
    }
    Ok(findings.into_values().collect())
}

/// Replays findings on the subject of this command, until `must_stop`. Only one that is seen to
/// pass is fixed.
pub(super) fn replay(
    findings: Vec<SavedFinding>,
    timeout: Duration,
    must_stop: impl Fn() -> bool,
) -> Result<Vec<Known>> {
    let mut replayer = Replayer::new(timeout, None)?;
    let known = findings.into_iter().map(|saved| {
        let fixed = !must_stop() && matches!(replayer.replay(&saved)?, Replayed::Fixed(_));
        Ok(Known { saved, fixed })
    });
    known.collect()
}
