//! How many of a campaign's cases were proved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::totals::{Occurrences, tally};
use crate::check::{FunctionOutcome, Outcome, Verdict};

/// The cases in which a proof was tried, which are those that agree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proofs {
    /// Those without a loop.
    pub loop_free: Share,
    /// The others.
    pub with_loops: Share,
    /// What stopped proofs.
    pub obstacles: BTreeMap<String, Occurrences>,
}

/// Counts of cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Share {
    /// Those in which a proof was tried.
    pub tried: u64,
    /// Those in which every function was proved, after every pass.
    pub proved: u64,
}

impl Proofs {
    /// The cases that were proved.
    pub fn proved(&self) -> u64 {
        self.loop_free.proved + self.with_loops.proved
    }

    pub(super) fn count(&mut self, case: u64, outcome: &Outcome) {
        let mut attempts = outcome.functions.iter().filter_map(|it| it.proof.as_ref()).peekable();
        if attempts.peek().is_none() || !outcome.agrees() {
            return;
        }
        let has_loops = attempts.any(|attempt| attempt.has_loops);
        let share = if has_loops { &mut self.with_loops } else { &mut self.loop_free };
        share.tried += 1;
        share.proved += u64::from(outcome.functions.iter().all(|it| it.verdict == Verdict::Proved));
        if let Some(reason) = outcome.functions.iter().find_map(FunctionOutcome::unproved_because) {
            tally(&mut self.obstacles, reason.clone(), Occurrences { count: 1, first_case: case });
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        for (own, more) in
            [(&mut self.loop_free, other.loop_free), (&mut self.with_loops, other.with_loops)]
        {
            *own = Share { tried: own.tried + more.tried, proved: own.proved + more.proved };
        }
        other
            .obstacles
            .into_iter()
            .for_each(|(reason, seen)| tally(&mut self.obstacles, reason, seen));
    }
}
