//! Paths. The one that is furthest back in the code runs first, so paths meet wherever they can.

use std::collections::BTreeMap;

use super::lock_step::Head;
use super::registers::Span;
use super::{Executor, State};
use crate::lower::{Label, Primitive, Program};
use crate::symbolic::term::Term;
use crate::symbolic::{Attempt, Obstacle};

/// How often an input may decide to go round a loop before unrolling is given up.
const MOST_ROUNDS: u32 = 100;

/// Where a path waits. The order is that in which paths go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stop {
    /// A position in the code. With a head, it is the end of a round of that loop in lock step.
    At(usize, Option<usize>),
    Returned,
}

/// The paths of one call.
#[derive(Default)]
struct Paths {
    waiting: BTreeMap<Stop, State>,
    /// The loops that have been cut, by position.
    heads: BTreeMap<usize, Head>,
}

/// The head of each loop, with the last position that jumps back there.
pub(in crate::symbolic) fn loops(program: &Program<'_>) -> BTreeMap<usize, usize> {
    let mut loops = BTreeMap::new();
    for (position, primitive) in program.code.iter().enumerate() {
        let mut note = |label: Label| {
            if is_back_edge(program, position, program.position(label)) {
                loops.insert(program.position(label), position);
            }
        };
        match *primitive {
            Primitive::Jump(label) => note(label),
            Primitive::Branch { if_true, if_false, .. } => {
                [if_true, if_false].into_iter().for_each(note);
            }
            Primitive::Switch { cases, default, .. } => {
                cases.iter().map(|case| case.1).chain([default]).for_each(note);
            }
            _ => {}
        }
    }
    loops
}

/// Initializers jump back too, but come from no instruction.
fn is_back_edge(program: &Program<'_>, from: usize, to: usize) -> bool {
    to <= from && program.origins[from].inst.is_some()
}

impl Executor<'_, '_> {
    /// Runs every path from a position to a return, and leaves them merged as the current state.
    pub(super) fn routine(&mut self, start: usize) -> Attempt<Vec<Span>> {
        let mut paths = Paths::default();
        self.straight_on(start, &mut paths)?;
        while let Some((stop, state)) = paths.waiting.pop_first() {
            self.state = state;
            match stop {
                Stop::Returned => return Ok(self.state.registers.split_off(self.literals.len())),
                Stop::At(_, Some(head)) => self.end_round(&paths.heads[&head])?,
                Stop::At(position, None) => {
                    if let Some(&last) = self.cut_loops.get(&position) {
                        paths.heads.insert(position, self.enter_loop(position..last + 1)?);
                    }
                    self.straight_on(position, &mut paths)?;
                }
            }
        }
        self.state.guard = Term::FALSE;
        Ok(Vec::new())
    }

    /// Runs the current path until it jumps or ends.
    fn straight_on(&mut self, start: usize, paths: &mut Paths) -> Attempt<()> {
        for (position, primitive) in self.program.code.iter().enumerate().skip(start) {
            self.position = position;
            let guard = self.state.guard;
            match *primitive {
                _ if guard == Term::FALSE => break,
                Primitive::Jump(label) => return self.follow(&[(Term::TRUE, label)], paths),
                Primitive::Branch { condition, if_true, if_false } => {
                    let lane = self.scalar(condition)?;
                    let taken = self.steer(guard, lane, "a branch depends on undef or poison")?;
                    let edges = [(taken, if_true), (self.terms.not(taken), if_false)];
                    return self.follow(&edges, paths);
                }
                Primitive::Switch { value, cases, default } => {
                    let lane = self.scalar(value)?;
                    let value = self.steer(guard, lane, "a switch depends on undef or poison")?;
                    let (mut edges, mut any) = (Vec::new(), Term::FALSE);
                    for &(case, label) in cases {
                        let case = self.terms.number(value, case);
                        let taken = self.terms.eq(value, case);
                        any = self.terms.or(any, taken);
                        edges.push((taken, label));
                    }
                    edges.push((self.terms.not(any), default));
                    return self.follow(&edges, paths);
                }
                Primitive::Return(values) => {
                    let spans: Attempt<Vec<_>> = values.iter().map(|&reg| self.get(reg)).collect();
                    let mut state = self.state.clone();
                    state.registers.extend(spans?);
                    return self.wait(Stop::Returned, state, paths);
                }
                _ => self.execute(primitive)?,
            }
        }
        Ok(())
    }

    fn follow(&mut self, edges: &[(Term, Label)], paths: &mut Paths) -> Attempt<()> {
        for &(taken, label) in edges {
            let (guard, target) =
                (self.terms.and(self.state.guard, taken), self.program.position(label));
            let mut stop = Stop::At(target, None);
            if guard == Term::FALSE {
                continue;
            }
            if is_back_edge(self.program, self.position, target) {
                match self.cut_loops.get(&target).copied() {
                    Some(last) if paths.heads.contains_key(&target) => {
                        stop = Stop::At(last, Some(target));
                    }
                    Some(_) => return Err(Obstacle::unsupported("a loop with two entries")),
                    None if self.may_go_round(target, guard)? => {}
                    None => continue,
                }
            }
            self.spend(1 + self.state.registers.len() / 8)?;
            let state = State { guard, ..self.state.clone() };
            self.wait(stop, state, paths)?;
        }
        Ok(())
    }

    fn wait(&mut self, stop: Stop, mut state: State, paths: &mut Paths) -> Attempt<()> {
        if let Some(earlier) = paths.waiting.remove(&stop) {
            state = self.merge(earlier, &state)?;
        }
        if paths.waiting.len() * state.registers.len() > 1 << 24 {
            return Err(Obstacle::TooLarge);
        }
        paths.waiting.insert(stop, state);
        Ok(())
    }

    /// Whether a loop must be unrolled once more.
    fn may_go_round(&mut self, head: usize, guard: Term) -> Attempt<bool> {
        let (rounds, last_guard) = self.rounds.entry(head).or_insert((0, Term::TRUE));
        if std::mem::replace(last_guard, guard) == guard {
            return Ok(true);
        }
        *rounds += 1;
        if *rounds > MOST_ROUNDS {
            return Err(Obstacle::Loop);
        }
        let ends = self.terms.not(guard);
        Ok(!self.decider.holds(self.terms, ends)?)
    }
}
