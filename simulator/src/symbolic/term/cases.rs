//! A term as a table. An indirect offset mostly comes from a few small numbers, and the table is
//! the same however a pass rearranges the arithmetic on them.

use smallvec::SmallVec;

use super::{Args, Op, Term, Terms};
use crate::exec::lane::is_float;
use crate::lower::LaneOp;

/// The most values that one selector may have, and that a table may.
const MOST_CHOICES: u64 = 64;
const MOST_CASES: u64 = 512;
/// The most operations between the selectors and the term.
const MOST_STEPS: u32 = 96;

/// The values of a term.
pub(in crate::symbolic) struct Cases {
    /// Terms that count from 0 to their upper bound.
    pub selectors: Args,
    /// For each combination of them, with the first counting fastest.
    pub values: Vec<u64>,
}

impl Terms {
    /// Every value of a term, if it depends on a few small ones alone.
    pub fn tabulate(&self, term: Term) -> Option<Cases> {
        let (mut selectors, mut steps) = (Args::new(), MOST_STEPS);
        self.find_selectors(term, &mut selectors, &mut steps).then_some(())?;
        selectors.sort_unstable();
        let values = (0..self.combinations(&selectors)).map(|mut case| {
            let chosen = selectors.iter().map(|&selector| {
                let facts = self.facts(selector);
                let value = case % (facts.max + 1);
                case /= facts.max + 1;
                // A case that cannot arise must not look like one that goes wrong.
                (selector, if facts.admits(value) { value } else { facts.ones })
            });
            self.value_in_case(term, &chosen.collect::<SmallVec<_, 4>>())
        });
        Some(Cases { values: values.collect(), selectors })
    }

    /// Whether a table shows that a condition always holds.
    pub fn holds_in_every_case(&self, condition: Term) -> bool {
        self.tabulate(condition).is_some_and(|cases| !cases.values.contains(&0))
    }

    fn combinations(&self, selectors: &[Term]) -> u64 {
        selectors.iter().fold(1, |count, &it| count.saturating_mul(self.facts(it).max + 1))
    }

    fn find_selectors(&self, term: Term, found: &mut Args, steps: &mut u32) -> bool {
        let (op, max, known) = (self.op(term), self.facts(term).max, found.len());
        if matches!(op, Op::Constant(_)) || found.contains(&term) {
            return true;
        }
        let is_small = max < MOST_CHOICES;
        // Float arithmetic may leave a result open, so it is never worked out.
        let is_open = matches!(op, Op::Unknown(_)) || matches!(op, Op::Lane(op, _) if is_float(op));
        if *steps > 0 && !is_open {
            *steps -= 1;
            // Where a value is made small, what it is made from is worth no more cases.
            let narrows = is_small && matches!(op, Op::Lane(LaneOp::And | LaneOp::URem, _));
            if self.args(term).iter().all(|&arg| self.find_selectors(arg, found, steps))
                && self.combinations(found) <= MOST_CASES
                && !(narrows
                    && self.width(term) > 1
                    && self.combinations(&found[known..]) > max + 1)
            {
                return true;
            }
            found.truncate(known);
        }
        found.extend(is_small.then_some(term));
        is_small && self.combinations(found) <= MOST_CASES
    }

    fn value_in_case(&self, term: Term, chosen: &[(Term, u64)]) -> u64 {
        match chosen.iter().find(|entry| entry.0 == term) {
            Some(entry) => entry.1,
            None => self.apply(term, |at| self.value_in_case(self.args(term)[at], chosen)),
        }
    }
}
