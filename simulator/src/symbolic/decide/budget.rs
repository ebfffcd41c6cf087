//! The bounds on one proof's time and memory.

use std::time::Instant;

use crate::symbolic::term::Terms;
use crate::symbolic::{Attempt, Obstacle};

/// The most that terms may take. Their samples take about three times as much.
const MOST_TERM_BYTES: usize = 64 << 20;
/// How much work, in lanes or terms, is done between two looks at the clock.
const STRIDE: usize = 2048;

#[derive(Default)]
pub(in crate::symbolic) struct Budget {
    /// None if there is all the time in the world.
    pub deadline: Option<Instant>,
    unchecked: usize,
}

impl Budget {
    /// Accounts for work that is about to be done.
    #[inline]
    pub fn spend(&mut self, terms: &Terms, work: usize) -> Attempt<()> {
        self.unchecked += work;
        if self.unchecked < STRIDE { Ok(()) } else { self.check(terms) }
    }

    pub fn check(&mut self, terms: &Terms) -> Attempt<()> {
        self.unchecked = 0;
        if terms.bytes() > MOST_TERM_BYTES {
            Err(Obstacle::TooLarge)
        } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            Err(Obstacle::OutOfTime)
        } else {
            Ok(())
        }
    }
}
