//! Calls. A definition runs in place; any other callee is an unknown.

use super::registers::Span;
use super::{Executor, Name};
use crate::ir::Attribute;
use crate::lower::{Callee, External, ExternalKind, Reg};
use crate::symbolic::lane::Lane;
use crate::symbolic::memory::{Change, Entry, Storage};
use crate::symbolic::term::{Provenance, Term, Unknown};
use crate::symbolic::{Attempt, Obstacle};

const MOST_DEPTH: usize = 64;

/// What must be the same for two events to be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::symbolic) enum Signature<'a> {
    /// The callee, and the lanes and width of each argument.
    Call(&'a str, Vec<(u32, u32)>),
    /// The `n`th loop that is cut is entered.
    Loop(usize),
    /// It goes round.
    Round(usize),
}

/// Something that both sides must do, in the same order.
#[derive(Clone, Debug)]
pub(in crate::symbolic) struct Event<'a> {
    pub signature: Signature<'a>,
    pub guard: Term,
    /// How many events come before it.
    pub position: Term,
    pub arguments: Vec<Lane>,
    /// If it can see memory: the length of the shared log by then.
    pub sees: Option<usize>,
}

impl<'a> Executor<'_, 'a> {
    pub(super) fn call(
        &mut self,
        callee: Callee,
        arguments: &[Reg],
        results: &[Reg],
    ) -> Attempt<()> {
        let Callee::Direct(index) = callee else {
            return Err(Obstacle::unsupported("an indirect call"));
        };
        if self.active.contains(&index) || self.active.len() > MOST_DEPTH {
            return Err(Obstacle::unsupported("recursion, or calls that nest so deep"));
        }
        let (routine, position) = (&self.program.routines[index as usize], self.position);
        for (&param, &argument) in routine.params.iter().zip(arguments) {
            self.get(argument).map(|span| self.bind(param, span))?;
        }
        let live = self.stack.len();
        self.active.push(index);
        let returned = self.routine(self.program.position(routine.entry))?;
        self.active.pop();
        self.position = position;
        for address in self.stack.drain(live..) {
            self.behaviour.memory.objects.get_mut(&address).expect("an alloca").storage =
                Storage::Dead;
        }
        self.state.registers[routine.rows.start as usize..routine.rows.end as usize]
            .fill(Span::UNSET);
        results.iter().zip(returned).for_each(|(&reg, span)| self.bind(reg, span));
        Ok(())
    }

    /// Records an event on the current path, and returns its position.
    pub(super) fn record(
        &mut self,
        signature: Signature<'a>,
        arguments: Vec<Lane>,
        sees_memory: bool,
    ) -> Term {
        let (guard, position) = (self.state.guard, self.state.events);
        let sees = sees_memory.then_some(self.behaviour.memory.shared.len());
        self.behaviour.events.push(Event { signature, guard, position, arguments, sees });
        self.state.events = self.terms.offset(position, 1);
        position
    }

    /// Lets anything be stored anywhere in shared memory.
    pub(super) fn scramble_memory(&mut self, epoch: Term, may_add_poison: bool) -> Attempt<()> {
        self.spend(self.behaviour.memory.shared.len() / 8)?;
        let memory = &mut self.behaviour.memory;
        let (undef, poison) = memory.undefinedness();
        let change = Change::Scramble { epoch, undef, poison: poison || may_add_poison };
        memory.shared.push(Entry { guard: self.state.guard, change });
        Ok(())
    }

    pub(super) fn external(&mut self, call: &External<'a>) -> Attempt<()> {
        let mut arguments = Vec::new();
        for &(reg, _) in call.arguments {
            arguments.extend(self.all_lanes(reg)?);
        }
        let holds_stack = |lane: &Lane| self.terms.provenance(lane.value) == Provenance::Stack;
        if call.kind != ExternalKind::Output
            && (self.stack_has_escaped || arguments.iter().any(holds_stack))
        {
            return Err(Obstacle::Unsupported(format!(
                "a call to `{}` that can reach an alloca",
                call.name
            )));
        }
        let callee = self.names.number(Name::Callee(call.name.into()));
        let mut digest = self.terms.constant(64, callee.into());
        if call.kind == ExternalKind::Pure {
            digest = self.digest(digest, arguments.iter().flat_map(|lane| lane.planes()));
            if self.may_read_memory(call.name) {
                digest = self.digest_of_memory(digest)?;
            }
        } else {
            let shapes = call.arguments.iter().map(|(reg, _)| (reg.lanes, reg.bits)).collect();
            let has_effects = call.kind == ExternalKind::Effectful;
            let position = self.record(Signature::Call(call.name, shapes), arguments, has_effects);
            digest = self.digest(digest, [position]);
            if has_effects {
                self.scramble_memory(position, false)?;
            }
        }
        let mut index = 0;
        for &reg in call.results {
            if reg.bits > 64 {
                return Err(Obstacle::unsupported("an integer of more than 64 bits"));
            }
            let lane = |index| {
                let value = self.terms.unknown(Unknown::Result(index), reg.bits, &[digest]);
                self.terms.defined(value)
            };
            let lanes: Vec<Lane> = (index..index + reg.lanes).map(lane).collect();
            self.set(reg, &lanes)?;
            index += reg.lanes;
        }
        Ok(())
    }

    fn digest(&mut self, start: Term, parts: impl IntoIterator<Item = Term>) -> Term {
        parts
            .into_iter()
            .fold(start, |all, part| self.terms.unknown(Unknown::Pair, 64, &[all, part]))
    }

    fn digest_of_memory(&mut self, mut digest: Term) -> Attempt<Term> {
        for index in 0..self.behaviour.memory.shared.len() {
            self.spend(4)?;
            let Entry { guard, change } = self.behaviour.memory.shared[index];
            digest = match change {
                Change::Scramble { epoch, .. } => self.digest(digest, [guard, epoch]),
                Change::Store(place, lane) => {
                    let address = place.address(self.terms);
                    self.digest(digest, [guard, address].into_iter().chain(lane.planes()))
                }
            };
        }
        Ok(digest)
    }

    fn may_read_memory(&self, callee: &str) -> bool {
        let module = self.program.module;
        let attributes = module.functions.get(callee).map_or(&[][..], |it| &it.header.trailing);
        !module
            .expand(attributes)
            .map(Attribute::parts)
            .any(|it| matches!(it, ("readnone", _) | ("memory", "none")))
    }
}
