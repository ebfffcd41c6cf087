//! The report of a campaign, or of several: one model behind the text, the JSON and the page.

mod json;
mod merge;
mod text;

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use lanediff_simulator::lower::modelled_intrinsics;

use super::{Overall, Record, SavedFinding, counted};
use crate::campaign::Totals;
use crate::ir::Intrinsic;
use merge::Gap;

/// The folder, within a report's, of the findings that were known before.
pub(super) const KNOWN: &str = "known";

/// The totals, rules and findings of some runs.
#[derive(Default)]
pub(crate) struct CampaignReport {
    pub(super) runs: Vec<Record>,
    pub(super) totals: Totals,
    /// By pass and rule. A pass that runs twice counts once.
    pub(super) rules: IndexMap<String, IndexMap<String, u64>>,
    /// New ones first, then known, then fixed.
    pub(super) entries: Vec<Entry>,
    pub(super) gaps: Vec<Gap>,
}

/// One finding of a report.
pub(super) struct Entry {
    pub saved: SavedFinding,
    pub status: Status,
    /// How many cases failed so.
    pub count: u64,
}

/// How a finding stands to the earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    New,
    Known,
    Fixed,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl Entry {
    /// Its folder within the report's. One that is fixed has none, so it is new if it comes back.
    pub fn folder(&self) -> Option<String> {
        match self.status {
            Status::New => Some(self.saved.name()),
            Status::Known => Some(format!("{KNOWN}/{}", self.saved.name())),
            Status::Fixed => None,
        }
    }
}

impl CampaignReport {
    pub(super) fn with(&self, status: Status) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.status == status)
    }

    /// Whether it has any finding: new, known or fixed.
    pub fn has_findings(&self) -> bool {
        !self.entries.is_empty()
    }

    /// Why the runs would show nothing even if a pass were wrong, if so.
    pub(super) fn vacuous(&self) -> Option<&'static str> {
        match self.totals {
            Totals { failed: 1.., .. } => None,
            Totals { compared: 0, .. } => Some("no case was compared"),
            Totals { changed: 0, .. } => Some("the subject changed no kernel"),
            _ => None,
        }
    }

    /// The verdict on it all.
    pub fn overall(&self) -> Overall {
        match self.with(Status::New).next() {
            Some(_) => Overall::Differs,
            None if self.vacuous().is_some() || !self.gaps.is_empty() => Overall::Inconclusive,
            None => Overall::Agrees,
        }
    }

    /// The verdict in a few words.
    pub(super) fn headline(&self) -> String {
        let [new, known, fixed] =
            [Status::New, Status::Known, Status::Fixed].map(|it| self.with(it).count() as u64);
        let noun = if known + fixed > 0 { "new finding" } else { "finding" };
        let mut headline = match (new, self.vacuous()) {
            (0, Some(reason)) => format!("Inconclusive: {reason}"),
            (0, None) if !self.gaps.is_empty() => format!("Incomplete, with no {noun}s"),
            (0, None) => format!("No {noun}s"),
            _ => counted(new, noun),
        };
        if known + fixed > 0 {
            headline = format!("{headline}, {known} known, {fixed} fixed");
        }
        headline
    }

    /// The counts of cases that only some options give.
    pub(super) fn further_counts(&self) -> Vec<(u64, &'static str)> {
        let has_baseline = self.runs.iter().any(|run| run.plan.has_baseline);
        let against_baseline = [
            (self.totals.fixed, "fixed: only the baseline is wrong"),
            (self.totals.inherited, "inherited: both are wrong"),
        ];
        against_baseline.into_iter().filter(|_| has_baseline).collect()
    }

    pub(super) fn subjects(&self) -> IndexSet<&str> {
        self.runs.iter().map(|run| run.plan.subject.as_str()).collect()
    }

    /// That of the longest run, for shards run side by side.
    pub(super) fn elapsed(&self) -> Duration {
        self.runs.iter().map(|run| run.summary.elapsed).max().unwrap_or_default()
    }

    /// For each intrinsic that is modelled or was met, how many kernels call it.
    pub(super) fn intrinsic_counts(&self) -> BTreeMap<String, u64> {
        let mut counts: BTreeMap<_, _> = modelled_intrinsics().map(|name| (name, 0)).collect();
        for (name, count) in &self.totals.intrinsics {
            let is_stem = Intrinsic::ALL.iter().any(|it| it.stems().contains(&name.as_str()));
            let prefix = if is_stem { Intrinsic::PREFIX } else { "" };
            *counts.entry(format!("{prefix}{name}")).or_default() += count;
        }
        counts
    }
}
