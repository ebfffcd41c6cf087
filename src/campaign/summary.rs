//! What a campaign has come to, which is also all that it needs to go on.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Group, Totals, Triage};

/// What a campaign has found so far, in the first `totals.cases` cases of its shard.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// The counts.
    pub totals: Totals,
    /// The failures, grouped by cause.
    #[serde(skip)]
    pub groups: Vec<Group>,
    /// What the groups are drawn from, which can be saved and merged.
    pub triage: Triage,
    /// How long it has run.
    pub elapsed: Duration,
    /// The seconds that had passed and the cases that were done, at ever longer intervals.
    timeline: Vec<(f32, u64)>,
    /// What its end cut short.
    pub(crate) late: Late,
}

/// A round that was under way when the campaign had to stop. It is reported with the rest, but
/// kept apart, so that a run that resumes can do it again in full.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Late {
    pub totals: Totals,
    /// One for each way of failing.
    pub groups: Vec<Group>,
    /// Its first and last case, if it seemed to be stuck.
    pub stalled: Option<(u64, u64)>,
}

impl Summary {
    /// Notes that the cases so far took this long.
    pub(super) fn mark(&mut self, elapsed: Duration) {
        self.elapsed = elapsed;
        let seconds = elapsed.as_secs_f32();
        if self.timeline.last().is_none_or(|&(last, _)| seconds > last * 1.005) {
            self.timeline.push((seconds, self.totals.cases));
        }
    }

    /// Counts the round that was cut short with the rest, for a campaign that never resumes.
    pub(super) fn take_in_late(&mut self) {
        let Late { totals, groups, .. } = std::mem::take(&mut self.late);
        self.totals.add(totals);
        for late in groups {
            match self
                .groups
                .iter_mut()
                .find(|it| it.finding.symptom.is_like(&late.finding.symptom))
            {
                Some(group) => group.count += late.count,
                None => self.groups.push(late),
            }
        }
    }

    /// About how many cases were done after so many seconds.
    pub fn cases_at(&self, seconds: f64) -> f64 {
        let marks = self.timeline.iter().map(|&(seconds, cases)| (seconds.into(), cases as f64));
        let (mut then, mut done) = (0.0, 0.0);
        for (now, cases) in marks.chain([(self.elapsed.as_secs_f64(), self.totals.cases as f64)]) {
            if seconds < now {
                return done + (cases - done) * (seconds - then) / (now - then);
            }
            (then, done) = (now, cases);
        }
        done
    }
}
