//! The SAT solver: CaDiCaL, if it is built in.

use std::time::Instant;

pub(super) const IS_BUILT_IN: bool = cfg!(feature = "solver");

#[cfg(feature = "solver")]
struct Deadline(Option<Instant>);

#[cfg(feature = "solver")]
impl cadical::Callbacks for Deadline {
    fn terminate(&mut self) -> bool {
        self.0.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Clauses over variables from 1, with a minus for negation.
#[cfg(feature = "solver")]
#[derive(Default)]
pub(super) struct Sat(cadical::Solver<Deadline>);

#[cfg(feature = "solver")]
impl Sat {
    pub fn add(&mut self, clause: &[i32]) {
        self.0.add_clause(clause.iter().copied());
    }

    /// Whether the clauses can be satisfied, if that is found out in time.
    pub fn solve(&mut self, conflicts: Option<i32>, deadline: Option<Instant>) -> Option<bool> {
        self.0.set_callbacks(Some(Deadline(deadline)));
        self.0.set_limit("conflicts", conflicts.unwrap_or(-1)).expect("a limit that CaDiCaL has");
        self.0.solve()
    }

    pub fn value(&self, variable: i32) -> bool {
        self.0.value(variable) == Some(true)
    }
}

/// Finds nothing out.
#[cfg(not(feature = "solver"))]
#[derive(Default)]
pub(super) struct Sat {}

#[cfg(not(feature = "solver"))]
#[expect(clippy::unused_self, reason = "the same interface as the solver's")]
impl Sat {
    pub fn add(&mut self, _: &[i32]) {}

    pub fn solve(&mut self, _: Option<i32>, _: Option<Instant>) -> Option<bool> {
        None
    }

    pub fn value(&self, _: i32) -> bool {
        false
    }
}
