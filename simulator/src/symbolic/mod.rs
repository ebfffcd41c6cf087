//! Proves that one lowered [`Program`] refines another on every input, or finds one on which it
//! may not.
//!
//! Both run on terms in place of values. *Before* gives assumptions, namely that it has no
//! undefined behaviour, and *after* gives goals. What the prover does not handle stops the proof.

mod compare;
mod decide;
mod lane;
mod memory;
mod run;
mod term;
mod witness;

use std::time::{Duration, Instant};

pub use witness::Prediction;

use crate::exec::World;
use crate::lower::Program;
use compare::Comparison;
use decide::Decider;
use run::{Behaviour, Executor, Names, Plan};
use term::{Terms, Valuation};

/// What is to be proved.
#[derive(Clone, Copy, Debug)]
pub struct Task<'t, 'a> {
    /// *Before* and *after*, with one interface. Both are lowered with the same
    /// [`crate::lower::Symbols`], and as [`crate::lower::Reading::Permissive`].
    pub programs: [&'t Program<'a>; 2],
    /// How long it may take.
    pub timeout: Duration,
    /// Whether a pointer that is passed in has a readable first element, as ISPC demands.
    pub first_element_is_readable: bool,
}

/// What came of a [`Task`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conclusion {
    /// *After* refines *before* on every input.
    Proved {
        /// Whether that is only where the caller's buffers are as a [`World`] has them: apart
        /// from each other, and within [`World::BUFFER_REACH`] of their pointers.
        assumes_plain_buffers: bool,
    },
    /// An input was confirmed to tell them apart.
    Refuted,
    /// Neither, for this reason.
    Stopped(String),
}

/// Why an attempt at a proof failed.
#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("the prover does not handle {0}")]
    Unsupported(String),
    #[error("a loop neither ends within the unrolling nor runs in lock step")]
    Loop,
    #[error("it ran out of time")]
    OutOfTime,
    #[error("it ran out of memory")]
    TooLarge,
    #[error("it needs the solver, which this build leaves out")]
    NoSolver,
    /// A goal, and values on which it seems to fail.
    #[error("{0}, though no input was found that shows it")]
    Doubt(String, Valuation),
}

impl Obstacle {
    fn unsupported(what: &str) -> Self {
        Self::Unsupported(what.into())
    }
}

type Attempt<T> = Result<T, Obstacle>;

/// Whether a program has a loop.
pub fn has_loops(program: &Program<'_>) -> bool {
    !run::loops(program).is_empty()
}

/// Proves one task after another, reusing its memory and the solver's answers.
#[derive(Default)]
pub struct Prover {
    terms: Terms,
    decider: Decider,
    names: Names,
}

impl Prover {
    /// Tries a proof. `confirms` says whether an input really tells the two programs apart.
    pub fn prove(
        &mut self,
        task: Task<'_, '_>,
        confirms: &mut dyn FnMut(World) -> bool,
    ) -> Conclusion {
        let Task { programs, timeout, first_element_is_readable } = task;
        let start = Instant::now();
        let mut plan = Plan { first_element_is_readable, ..Plan::default() };
        let may_cut = programs.into_iter().all(has_loops);
        self.decider.budget.deadline =
            start.checked_add(if may_cut { timeout / 2 } else { timeout });
        let mut result = self.by_plan(plan, programs, confirms);
        if let Err(first) = &result
            && may_cut
            && !matches!(first, Obstacle::Unsupported(_))
        {
            plan.lock_step = true;
            self.decider.budget.deadline = start.checked_add(timeout);
            result = self.by_plan(plan, programs, confirms).or(result);
        }
        result.unwrap_or_else(|obstacle| Conclusion::Stopped(obstacle.to_string()))
    }

    fn forget(&mut self) {
        self.terms.clear();
        self.decider.forget_terms();
        self.names = Names::default();
    }

    /// Makes a first attempt, and a second if the first guessed at anything.
    fn by_plan(
        &mut self,
        mut plan: Plan,
        programs: [&Program<'_>; 2],
        confirms: &mut dyn FnMut(World) -> bool,
    ) -> Attempt<Conclusion> {
        self.forget();
        loop {
            let mut has_guessed = false;
            let Err(obstacle) = self.attempt(plan, programs, &mut has_guessed) else {
                return Ok(Conclusion::Proved {
                    assumes_plain_buffers: self.decider.leans_on_buffers,
                });
            };
            let Obstacle::Doubt(_, model) = &obstacle else { return Err(obstacle) };
            if witness::worlds(&self.terms, programs[0], model, !plan.first_element_is_readable)
                .any(&mut *confirms)
            {
                return Ok(Conclusion::Refuted);
            }
            let [old, new] = &self.names.choices;
            if plan.is_retry || (!has_guessed && old.is_subset(new)) {
                return Err(obstacle);
            }
            plan.is_retry = true;
        }
    }

    fn attempt(
        &mut self,
        plan: Plan,
        [old, new]: [&Program<'_>; 2],
        has_guessed: &mut bool,
    ) -> Attempt<()> {
        self.decider.forget_assumptions();
        let mut before = self.run(plan, [old, new], None)?;
        let mut after = self.run(plan, [new, old], Some(&before))?;
        before.memory.learn_objects(&after.memory);
        after.memory.learn_objects(&before.memory);
        let mut comparison = Comparison {
            terms: &mut self.terms,
            budget: &mut self.decider.budget,
            genx: old.genx,
            store_by_store: !plan.is_retry,
            goals: std::mem::take(&mut after.goals),
        };
        comparison.compare(&before, &after)?;
        let Comparison { goals, store_by_store, .. } = comparison;
        *has_guessed = store_by_store;
        self.decider.prove(&mut self.terms, &goals)
    }

    fn run<'a>(
        &mut self,
        plan: Plan,
        programs: [&Program<'a>; 2],
        before: Option<&Behaviour<'a>>,
    ) -> Attempt<Behaviour<'a>> {
        Executor::run((&mut self.terms, &mut self.decider, &mut self.names), plan, programs, before)
    }
}
