//! From the records of runs to one report. The shards of a campaign merge into just what one run
//! finds; campaigns on one subject share the findings that have one cause.

use std::collections::BTreeSet;
use std::fmt;

use super::{CampaignReport, Entry, Status};
use crate::campaign::{Shard, Triage};
use crate::report::record::Known;
use crate::report::{Record, SavedFinding};
use crate::subject::Symptom;

/// How many missing shards of a campaign are named: more than any cluster runs.
const MOST_NAMED: usize = 100_000;

/// A reason why a report may lack findings.
pub(in crate::report) struct Gap {
    campaign: String,
    pub(super) lack: Lack,
}

pub(super) enum Lack {
    Missing(Vec<Shard>),
    Unfinished(Vec<Shard>),
    OtherBuilds,
    /// The first and the last case of a round that the subject was stuck on.
    Stalled(u64, u64),
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |shards: &[Shard]| match shards {
            [Shard::WHOLE] => "The run".into(),
            [only] => format!("Shard {only}"),
            _ => {
                format!(
                    "Shards {}",
                    shards.iter().map(Shard::to_string).collect::<Vec<_>>().join(", ")
                )
            }
        };
        let campaign = &self.campaign;
        match &self.lack {
            Lack::Missing(shards) => {
                let verb = if shards.len() == 1 { "is" } else { "are" };
                write!(f, "{} of {campaign} {verb} missing.", named(shards))
            }
            Lack::Unfinished(shards) => {
                write!(f, "{} of {campaign} did not finish.", named(shards))
            }
            Lack::OtherBuilds => write!(f, "The shards of {campaign} tested different builds."),
            Lack::Stalled(first, last) => write!(
                f,
                "Time ran out while {campaign} was stuck in cases {first} to {last}. \
                 It may hang: give it more --time or less --timeout."
            ),
        }
    }
}

impl Gap {
    fn new(run: &Record, lack: Lack) -> Self {
        Self { campaign: format!("{} (seed {})", run.plan.subject, run.plan.seed), lack }
    }

    /// What the runs of one campaign lack.
    fn all(shards: &[Record]) -> impl Iterator<Item = Self> {
        let present: BTreeSet<Shard> = shards.iter().map(|run| run.shard).collect();
        let missing = shards[0].shard.all().filter(|it| !present.contains(it)).take(MOST_NAMED);
        let unfinished = shards.iter().filter(|run| !run.finished).map(|run| run.shard);
        let (missing, unfinished) = (missing.collect::<Vec<_>>(), unfinished.collect::<Vec<_>>());
        let is_mixed = shards.iter().any(|run| run.fingerprint != shards[0].fingerprint);
        let lacks = [
            (!missing.is_empty()).then_some(Lack::Missing(missing)),
            (!unfinished.is_empty()).then_some(Lack::Unfinished(unfinished)),
            is_mixed.then_some(Lack::OtherBuilds),
        ];
        lacks.into_iter().flatten().map(|lack| Self::new(&shards[0], lack))
    }
}

/// Some things, in groups of those that belong together.
fn partition<T>(all: Vec<T>, together: impl Fn(&T, &T) -> bool) -> Vec<Vec<T>> {
    let mut groups = Vec::<Vec<T>>::new();
    for one in all {
        match groups.iter_mut().find(|group| together(&group[0], &one)) {
            Some(group) => group.push(one),
            None => groups.push(vec![one]),
        }
    }
    groups
}

impl CampaignReport {
    /// The report of one run, whatever other shards there are.
    pub fn of(run: &Record) -> Self {
        let mut report = Self::default();
        report.add_subject(vec![vec![run.clone()]]);
        report
    }

    /// The report of several runs. Of a shard that was run twice, the furthest run counts.
    pub fn merged(mut runs: Vec<Record>) -> Self {
        runs.sort_by_key(|run| {
            let progress = (run.finished, run.summary.totals.cases, run.started);
            (run.shard, std::cmp::Reverse(progress))
        });
        let mut report = Self::default();
        for runs in partition(runs, |a, b| a.plan.words == b.plan.words) {
            let mut campaigns =
                partition(runs, |a, b| a.plan == b.plan && a.shard.count() == b.shard.count());
            for shards in &mut campaigns {
                shards.dedup_by_key(|run| run.shard);
                report.gaps.extend(Gap::all(shards));
            }
            report.add_subject(campaigns);
        }
        report
    }

    /// Takes in the shards of each campaign on one subject.
    fn add_subject(&mut self, campaigns: Vec<Vec<Record>>) {
        let (mut found, mut known) = (Vec::new(), Vec::new());
        for mut shards in campaigns {
            let (mut triage, mut late) = (Triage::default(), Vec::new());
            for run in &mut shards {
                triage.merge(std::mem::take(&mut run.summary.triage));
                late.append(&mut run.summary.late.groups);
                known.append(&mut run.known);
                self.add_counts(run);
            }
            let entry = |group: crate::campaign::Group| Entry {
                count: group.count,
                status: Status::New,
                saved: shards[0].save(group),
            };
            let mut entries = triage.groups().into_iter().map(entry).collect();
            for group in late {
                absorb(&mut entries, vec![entry(group)], Symptom::is_like);
            }
            absorb(&mut found, entries, Symptom::explains);
            self.runs.append(&mut shards);
        }
        let (mut entries, fixed) = earlier(known);
        for entry in found {
            let is_it = |it: &&mut Entry| symptom(it).same_cause(symptom(&entry));
            match entries.iter_mut().filter(|it| it.status == Status::Known).find(is_it) {
                Some(known) => known.count += entry.count,
                None => entries.push(entry),
            }
        }
        self.entries.extend(entries.into_iter().chain(fixed));
        self.entries.sort_by_key(|entry| entry.status);
    }

    fn add_counts(&mut self, run: &mut Record) {
        let summary = &mut run.summary;
        summary.totals.add(std::mem::take(&mut summary.late.totals));
        let counts = summary.totals.fired.iter().copied().chain(std::iter::repeat(0));
        for ((pass, rule), count) in run.rules.iter().zip(counts) {
            *self.rules.entry(pass.clone()).or_default().entry(rule.clone()).or_default() += count;
        }
        self.totals.add(summary.totals.clone());
        if let Some((first, last)) = summary.late.stalled {
            self.gaps.push(Gap::new(run, Lack::Stalled(first, last)));
        }
    }
}

fn symptom(entry: &Entry) -> &Symptom {
    &entry.saved.finding.symptom
}

/// Counts each of `more` under an entry that covers it, or has it replace those that it covers.
/// The entries of one list are never merged with each other.
fn absorb(entries: &mut Vec<Entry>, more: Vec<Entry>, covers: fn(&Symptom, &Symptom) -> bool) {
    let mut added = Vec::new();
    for mut new in more {
        if let Some(old) = entries.iter_mut().find(|old| covers(symptom(old), symptom(&new))) {
            old.count += new.count;
            continue;
        }
        let covered = entries.extract_if(.., |old| covers(symptom(&new), symptom(old)));
        let count: u64 = covered.map(|old| old.count).sum();
        new.count += count;
        added.push(new);
    }
    entries.append(&mut added);
}

/// The earlier findings that still fail in some run, and those that pass in all.
fn earlier(known: Vec<Known>) -> (Vec<Entry>, Vec<Entry>) {
    let mut by_cause = indexmap::IndexMap::<String, (SavedFinding, bool)>::new();
    for Known { saved, fixed } in known {
        let cause = saved.finding.symptom.cause();
        if by_cause.get(&cause).is_none_or(|(_, was_fixed)| *was_fixed && !fixed) {
            by_cause.insert(cause, (saved, fixed));
        }
    }
    let entries = by_cause.into_values().map(|(saved, fixed)| Entry {
        saved,
        status: if fixed { Status::Fixed } else { Status::Known },
        count: 0,
    });
    entries.partition(|entry| entry.status == Status::Known)
}
