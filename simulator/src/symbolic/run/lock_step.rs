//! Loops in lock step: a proof by induction.
//!
//! Each loop runs once, from any state. The hypothesis is that at its head shared memory in
//! *after* refines that in *before*, and each register that *after* carries round refines a
//! partner in *before*. Entering the loop and going round are events, so both sides must do them
//! alike; and at each, the hypothesis is a goal.

use std::ops::Range;

use super::Executor;
use super::calls::Signature;
use super::registers::Span;
use crate::lower::Primitive;
use crate::symbolic::decide::{Goal, Subject};
use crate::symbolic::lane::Lane;
use crate::symbolic::term::{Provenance, Term, Terms};
use crate::symbolic::{Attempt, Obstacle};

/// A register that a loop of *before* carries.
#[derive(Clone)]
struct Carried {
    first: Vec<Lane>,
    any: Vec<Lane>,
    /// After one more round, if there can be one.
    next: Option<Vec<Lane>>,
}

/// A loop of *before*.
#[derive(Clone)]
pub(super) struct Cut {
    epoch: Term,
    carried: Vec<Carried>,
}

/// A loop that is under way.
pub(super) struct Head {
    number: usize,
    guard: Term,
    /// The row of each register that it carries, and which of [`Cut::carried`] goes with it.
    rows: Vec<(usize, Option<usize>)>,
    registers: Vec<Span>,
    /// What must not change in a round, since the induction does not cover it.
    stores_to_stack: usize,
    memory_has_undef: bool,
}

/// Lanes of *before*, with no more freedom than the unknowns `like` can stand for.
fn narrowed(terms: &mut Terms, lanes: &[Lane], like: &[Lane]) -> Vec<Lane> {
    let narrow = |(lane, like): (&Lane, &Lane)| {
        let [undef, poison] =
            [(lane.undef, like.undef), (lane.poison, like.poison)].map(|(own, allowed)| {
                let all = if allowed.is_zero() { Term::FALSE } else { terms.all(own) };
                terms.sign_extend(all, terms.width(own))
            });
        Lane { value: lane.value, undef, poison }
    };
    lanes.iter().zip(like).map(narrow).collect()
}

impl Executor<'_, '_> {
    pub(super) fn enter_loop(&mut self, code: Range<usize>) -> Attempt<Head> {
        let number = self.behaviour.cuts.len();
        self.record(Signature::Loop(number), Vec::new(), true);
        let mut cut = match self.before.map(|before| before.cuts.get(number)) {
            Some(cut) => cut.cloned().ok_or(Obstacle::Loop)?,
            None => Cut { epoch: self.fresh(32), carried: Vec::new() },
        };
        let mut rows = Vec::new();
        for row in self.carried_rows(code)? {
            let first = self.lanes[self.state.registers[row].range()].to_vec();
            self.require_no_stack(&first)?;
            let (any, partner) = if !self.is_after() {
                let any = self.any_like(&first, false);
                let first = narrowed(self.terms, &first, &any);
                cut.carried.push(Carried { first, any: any.clone(), next: None });
                (any, Some(cut.carried.len() - 1))
            } else if let Some(partner) = self.partner(&cut, &first, &rows) {
                self.demand_refinement(&cut.carried[partner].first, &first);
                (self.shaped_like(&cut.carried[partner].any, &first), Some(partner))
            } else {
                (self.any_like(&first, true), None)
            };
            self.state.registers[row] = self.keep(&any)?;
            rows.push((row, partner));
        }
        self.state.events = self.terms.offset(cut.epoch, 1);
        self.scramble_memory(cut.epoch, true)?;
        self.behaviour.cuts.push(cut);
        Ok(Head {
            number,
            guard: self.state.guard,
            rows,
            registers: self.state.registers.clone(),
            stores_to_stack: self.stores_to_stack(),
            memory_has_undef: self.behaviour.memory.undefinedness().0,
        })
    }

    /// Ends the path that goes round.
    pub(super) fn end_round(&mut self, head: &Head) -> Attempt<()> {
        self.record(Signature::Round(head.number), Vec::new(), true);
        let is_carried = |row| head.rows.iter().any(|it| it.0 == row);
        let mut then_and_now = head.registers.iter().zip(&self.state.registers).enumerate();
        if then_and_now
            .any(|(row, (then, now))| *then != Span::UNSET && then != now && !is_carried(row))
            || head.stores_to_stack != self.stores_to_stack()
            || head.memory_has_undef != self.behaviour.memory.undefinedness().0
            || !self.terms.plainly_implies(self.state.guard, head.guard)
        {
            return Err(Obstacle::Loop);
        }
        for &(row, partner) in &head.rows {
            let next = self.lanes[self.state.registers[row].range()].to_vec();
            self.require_no_stack(&next)?;
            let Some(partner) = partner else { continue };
            let carried = &mut self.behaviour.cuts[head.number].carried[partner];
            if self.before.is_none() {
                carried.next = Some(narrowed(self.terms, &next, &carried.any));
            } else {
                let old = carried.next.clone().ok_or(Obstacle::Loop)?;
                self.demand_refinement(&old, &next);
            }
        }
        Ok(())
    }

    /// The registers that are set by now and that the loop may set again: phis, and the
    /// hardware's masks, which belong to no routine. Those come last.
    fn carried_rows(&mut self, code: Range<usize>) -> Attempt<Vec<usize>> {
        self.spend(code.len())?;
        let copies = self.program.code[code].iter().filter_map(|primitive| match primitive {
            Primitive::Copy { dst, .. } => Some(dst.row as usize),
            _ => None,
        });
        let mut rows: Vec<usize> =
            copies.chain(0..self.program.routines[0].rows.start as usize).collect();
        rows.retain(|&row| self.state.registers[row] != Span::UNSET);
        let is_machine_state = |row: usize| {
            let channels = self.program.routines.iter().filter_map(|routine| routine.channels);
            let mut regs =
                channels.flat_map(|it| it.waiting.iter().map(|it| it.1).chain([it.enabled]));
            regs.any(|reg| reg.row as usize == row)
        };
        rows.sort_by_cached_key(|&row| (is_machine_state(row), row));
        rows.dedup();
        Ok(rows)
    }

    fn stores_to_stack(&self) -> usize {
        let objects = &self.behaviour.memory.objects;
        self.stack.iter().map(|address| objects[address].own_log.len()).sum()
    }

    /// An unknown would forget which `alloca` a pointer points into.
    fn require_no_stack(&self, lanes: &[Lane]) -> Attempt<()> {
        let holds_stack = |lane: &Lane| self.terms.provenance(lane.value) == Provenance::Stack;
        if self.stack_has_escaped || lanes.iter().any(holds_stack) {
            Err(Obstacle::Loop)
        } else {
            Ok(())
        }
    }

    /// Unknown lanes of the same shape. Unless they may be `anything`, the guess is that they
    /// are undef only if they start so, and that predicates are never poison.
    fn any_like(&mut self, lanes: &[Lane], anything: bool) -> Vec<Lane> {
        let like = |lane: &Lane| {
            let width = self.terms.width(lane.value);
            let may_be = [anything || !lane.undef.is_zero(), anything || width > 1];
            let [undef, poison] = may_be.map(|may| {
                let is = if may { self.fresh(1) } else { Term::FALSE };
                self.terms.sign_extend(is, width)
            });
            Lane { value: self.fresh(width), undef, poison }
        };
        lanes.iter().map(like).collect()
    }

    /// The same bits as lanes of another shape.
    fn shaped_like(&mut self, lanes: &[Lane], shape: &[Lane]) -> Vec<Lane> {
        let mut lanes =
            self.terms.regroup(lanes, shape.len() as u32, self.terms.width(shape[0].value));
        for lane in lanes.iter_mut().filter(|_| !self.program.genx) {
            *lane = self.terms.spread_poison(*lane);
        }
        lanes
    }

    /// A register of *before* that seems to start as this one does, and if possible has no partner.
    fn partner(
        &mut self,
        cut: &Cut,
        first: &[Lane],
        taken: &[(usize, Option<usize>)],
    ) -> Option<usize> {
        let bits = |terms: &Terms, lanes: &[Lane]| lanes.len() as u32 * terms.width(lanes[0].value);
        let mut fitting = Vec::new();
        for (index, carried) in cut.carried.iter().enumerate() {
            if bits(self.terms, &carried.first) == bits(self.terms, first) {
                let old = self.shaped_like(&carried.first, first);
                let fits = old.iter().zip(first).all(|(&old, &new)| {
                    let claim = self.terms.refines(old, new, false);
                    self.decider.seems_to_hold(self.terms, claim)
                });
                fitting.extend(fits.then_some(index));
            }
        }
        fitting
            .into_iter()
            .min_by_key(|&index| taken.iter().filter(|it| it.1 == Some(index)).count())
    }

    fn demand_refinement(&mut self, old: &[Lane], new: &[Lane]) {
        for (old, &new) in self.shaped_like(old, new).into_iter().zip(new) {
            let refines = self.terms.refines(old, new, false);
            let claim = self.terms.implies(self.state.guard, refines);
            self.behaviour
                .goals
                .push(Goal { claim, subject: Subject::Same("what a loop carries") });
        }
    }
}
