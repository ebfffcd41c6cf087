//! Deciding whether conditions always hold, by the cheapest means that will do.
//!
//! 1. Normalization has already made most of them `true`.
//! 2. Sample values refute many of the rest, and suggest which terms are equal.
//! 3. A sweep from the leaves upward proves such pairs equal, by cases or by a small question to
//!    the solver, and merges them. So a difference is dealt with where it arises.
//! 4. What is left goes to the solver whole, with the assumptions that it needs.

mod budget;
mod cases;
mod circuit;
mod query;
mod samples;
mod sat;
mod shapes;
mod sweep;
mod widen;
mod words;

use foldhash::HashSet;

pub(super) use budget::Budget;

use super::term::{Term, Terms, Valuation};
use super::{Attempt, Obstacle};
use query::{Answer, Assumption, Query};
use samples::Samples;
use shapes::Shapes;
use sweep::{Means, Sweeper};

/// A condition that a proof needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Goal<'a> {
    pub claim: Term,
    pub subject: Subject<'a>,
}

/// What a goal is about.
#[derive(Clone, Copy, Debug)]
pub(super) enum Subject<'a> {
    /// That this is the same on both sides.
    Same(&'static str),
    /// That this never happens in *after*.
    Never(&'a str),
}

#[derive(Default)]
pub(super) struct Decider {
    pub budget: Budget,
    assumptions: Vec<Assumption>,
    assumed: HashSet<Term>,
    /// Whether anything has been proved from what is assumed of buffers.
    pub leans_on_buffers: bool,
    samples: Samples,
    sweeper: Sweeper,
    /// Outlives a proof, since small questions recur from kernel to kernel.
    shapes: Shapes,
}

impl Decider {
    /// Forgets what it knows of terms, when they are forgotten.
    pub fn forget_terms(&mut self) {
        self.samples.clear();
        self.sweeper.clear();
    }

    pub fn forget_assumptions(&mut self) {
        self.assumptions.clear();
        self.assumed.clear();
        self.leans_on_buffers = false;
    }

    pub fn assume(&mut self, claim: Term) {
        if claim != Term::TRUE && self.assumed.insert(claim) {
            self.assumptions.push(Assumption { claim, is_of_buffers: false });
        }
    }

    /// An assumption that is used only where it is needed, and then declared.
    pub fn assume_of_buffers(&mut self, claim: Term) {
        if claim != Term::TRUE && self.assumptions.last().is_none_or(|last| last.claim != claim) {
            self.assumptions.push(Assumption { claim, is_of_buffers: true });
        }
    }

    /// The claims that are assumed, other than of buffers.
    pub fn assumptions(&self) -> impl Iterator<Item = Term> {
        self.assumptions.iter().filter(|it| !it.is_of_buffers).map(|it| it.claim)
    }

    /// Whether a claim is shown to follow from the assumptions.
    pub fn holds(&mut self, terms: &mut Terms, claim: Term) -> Attempt<bool> {
        let goal = Goal { claim, subject: Subject::Same("an address or a loop") };
        match self.prove_by(terms, &[goal], &[Means::Cases]) {
            Ok(()) => Ok(true),
            Err(Obstacle::Doubt(..) | Obstacle::NoSolver) => Ok(false),
            Err(obstacle) => Err(obstacle),
        }
    }

    /// Shows that every goal follows from the assumptions.
    pub fn prove(&mut self, terms: &mut Terms, goals: &[Goal<'_>]) -> Attempt<()> {
        self.prove_by(terms, goals, &[Means::Cases, Means::Solver])
    }

    fn prove_by(&mut self, terms: &mut Terms, goals: &[Goal<'_>], sweeps: &[Means]) -> Attempt<()> {
        let mut open = self.still_open(terms, goals.iter().copied());
        for goal in &open {
            let failing = !self.samples.truth(terms, goal.claim);
            if failing != 0
                && let Some(sample) = Samples::first_of(failing & self.viable(terms))
            {
                let assumed = self.assumptions.iter().map(|it| it.claim);
                let roots: Vec<Term> = assumed.chain([goal.claim]).collect();
                return Err(Obstacle::doubt(
                    goal.subject,
                    self.samples.valuation(terms, &roots, sample),
                ));
            }
        }
        for &means in sweeps {
            let Self { sweeper, samples, shapes, budget, .. } = self;
            let claims: Vec<Term> = open.iter().map(|goal| goal.claim).collect();
            let claims = sweeper.sweep(terms, (samples, shapes, budget), &claims, means)?;
            let swept = open.iter().zip(claims).map(|(&goal, claim)| Goal { claim, ..goal });
            open = self.still_open(terms, swept);
        }
        open.iter().try_for_each(|&goal| self.ask_solver(terms, goal))
    }

    fn still_open<'a>(
        &self,
        terms: &Terms,
        goals: impl Iterator<Item = Goal<'a>>,
    ) -> Vec<Goal<'a>> {
        let mut seen = HashSet::default();
        let parts = goals.filter(|goal| !self.assumed.contains(&goal.claim)).flat_map(|goal| {
            terms.conjuncts(goal.claim).into_iter().map(move |claim| Goal { claim, ..goal })
        });
        parts
            .filter(|goal| !self.assumed.contains(&goal.claim) && seen.insert(goal.claim))
            .collect()
    }

    fn ask_solver(&mut self, terms: &mut Terms, goal: Goal<'_>) -> Attempt<()> {
        self.budget.spend(terms, self.assumptions.len())?;
        // The solver starts with the assumptions that are about the same unknowns.
        let (given, others): (Vec<Assumption>, Vec<_>) = self.assumptions.iter().partition(|it| {
            (self.leans_on_buffers || !it.is_of_buffers) && terms.seems_within(it.claim, goal.claim)
        });
        let mut roots =
            self.sweeper.translate(terms, &given.iter().map(|it| it.claim).collect::<Vec<_>>());
        roots.push(terms.not(goal.claim));
        let shape = Shapes::of(terms, &roots, &HashSet::default());
        if self.shapes.get(&shape) == Some(true) {
            return Ok(());
        }
        let answer = Query::whole(terms, &mut self.budget).refute(&roots, others);
        match answer? {
            Answer::Impossible { used } => {
                self.leans_on_buffers |= used.iter().any(|it| it.is_of_buffers);
                if used.is_empty() {
                    self.shapes.insert(shape, true);
                }
                Ok(())
            }
            Answer::Possible(model) => Err(Obstacle::doubt(goal.subject, model)),
            Answer::Unknown if sat::IS_BUILT_IN => Err(Obstacle::OutOfTime),
            Answer::Unknown => Err(Obstacle::NoSolver),
        }
    }

    /// A bit for each sample on which every assumption holds.
    fn viable(&mut self, terms: &Terms) -> samples::Truth {
        self.assumptions.iter().fold(!0, |all, it| all & self.samples.truth(terms, it.claim))
    }

    /// Whether no sample speaks against a claim.
    pub fn seems_to_hold(&mut self, terms: &Terms, claim: Term) -> bool {
        let failing = !self.samples.truth(terms, claim);
        failing == 0 || failing & self.viable(terms) == 0
    }

    pub fn are_sometimes_near(&mut self, terms: &Terms, a: Term, b: Term, distance: u64) -> bool {
        self.samples.compare(terms, a, b, |a, b| a.abs_diff(b) <= distance) != 0
    }

    /// The candidate that is most often the same as `term`, and seems always to be under `guard`.
    pub fn likeliest_twin(
        &mut self,
        terms: &Terms,
        guard: Term,
        term: Term,
        candidates: &[Term],
    ) -> Option<Term> {
        let guarded = self.samples.truth(terms, guard);
        let binding = guarded & self.viable(terms);
        let scored = candidates.iter().rev().filter_map(|&candidate| {
            let same = self.samples.compare(terms, term, candidate, |a, b| a == b);
            let score = ((same & guarded).count_ones(), same.count_ones());
            (same != 0 && binding & !same == 0).then_some((score, candidate))
        });
        scored.max_by_key(|entry| entry.0).map(|entry| entry.1)
    }
}

impl Obstacle {
    fn doubt(subject: Subject<'_>, model: Valuation) -> Self {
        let what = match subject {
            Subject::Same(what) => format!("{what} may differ"),
            Subject::Never(what) => format!("it may be that {what}"),
        };
        Self::Doubt(what, model)
    }
}
