//! Calls and returns, and the record of calls that leave the program.
//!
//! Each function has registers of its own. Only a recursive call saves and restores them.

use std::hash::BuildHasher;

use super::cell::{Cell, Planes};
use super::choices::scramble;
use super::lane::ones;
use super::registers::span;
use super::{Choices, Halt, Simulator, World};
use crate::lower::{Callee, External, ExternalKind, Fault, ROW_BYTES, Reg};

/// The deepest that calls may nest.
const MAX_DEPTH: usize = 10_000;
/// The most bytes that may be set aside for recursion, and recorded of external calls.
const MAX_SAVED_BYTES: usize = 128 << 20;

pub(super) struct Frame<'a> {
    routine: usize,
    return_to: usize,
    results: &'a [Reg],
    stack_objects: usize,
}

/// A call without a body that a run made.
#[derive(Clone, Copy, Debug)]
pub struct Event<'a> {
    /// What was called.
    pub call: &'a External<'a>,
    /// Its position in the code.
    pub position: usize,
    /// Where its arguments start in the record.
    first_byte: usize,
}

/// Appends a register's three planes.
fn save(record: &mut bumpalo::collections::Vec<'_, u8>, planes: Planes<'_>) {
    for plane in [planes.bits, planes.unknown, planes.marks] {
        record.extend_from_slice_copy(plane);
    }
}

/// The planes of `len` bytes that [`save`] put at the start of `record`.
fn saved(record: &[u8], len: usize) -> Planes<'_> {
    Planes {
        bits: &record[..len],
        unknown: &record[len..2 * len],
        marks: &record[2 * len..3 * len],
    }
}

impl<'a> Simulator<'a> {
    /// The calls without a body that the last run made, in order.
    pub fn events(&self) -> &[Event<'a>] {
        &self.events
    }

    /// The value that each argument had in one of [`Self::events`].
    pub fn arguments_of(&self, event: &Event<'a>) -> impl Iterator<Item = Planes<'_>> {
        let mut record = &self.record[event.first_byte..];
        event.call.arguments.iter().map(move |(reg, _)| {
            let planes = saved(record, reg.bytes());
            record = &record[3 * reg.bytes()..];
            planes
        })
    }

    /// All registers of a routine, as one.
    fn whole_frame(&self, routine: usize) -> Reg {
        let rows = &self.program.routines[routine].rows;
        Reg { row: rows.start, lanes: rows.len() as u32 * ROW_BYTES as u32, bits: 8 }
    }

    /// Returns the position to go on from.
    pub(super) fn call(
        &mut self,
        callee: Callee,
        arguments: &[Reg],
        results: &'a [Reg],
    ) -> Result<usize, Halt<'a>> {
        let routines = self.program.routines;
        let routine = match callee {
            Callee::Direct(routine) => routine as usize,
            Callee::Indirect(pointer, signature) => {
                let address = Some(self.steer(pointer, 0, "the callee is undef or poison")?);
                let found = routines
                    .iter()
                    .position(|it| it.address == address && it.function.signature() == signature);
                found.ok_or(Halt::Fault(
                    Fault::NotModelled,
                    "an indirect call to an unknown function",
                ))?
            }
        };
        if self.frames.len() >= MAX_DEPTH || self.saved.len() > MAX_SAVED_BYTES {
            return Err(Halt::OutOfSteps);
        }
        if self.active[routine] > 0 {
            let frame = self.whole_frame(routine);
            save(&mut self.saved, self.registers.get(frame));
            let rows = frame.row as usize..(frame.row + frame.rows()) as usize;
            self.saved.extend(self.registers.dirty[rows].iter().map(|&dirty| u8::from(dirty)));
        }
        self.active[routine] += 1;
        let (return_to, stack_objects) = (self.position + 1, self.memory.stack.len());
        self.frames.push(Frame { routine, return_to, results, stack_objects });
        self.pass(arguments, routines[routine].params, |_| {});
        Ok(self.program.position(routines[routine].entry))
    }

    /// Returns the position to go on from; none if the entry function has returned.
    pub(super) fn leave(&mut self, values: &[Reg]) -> Option<usize> {
        let Frame { routine, return_to, results, stack_objects } = self.frames.pop()?;
        self.memory.stack.truncate(stack_objects);
        self.active[routine] -= 1;
        self.pass(values, results, |this| {
            if this.active[routine] > 0 {
                let frame = this.whole_frame(routine);
                let flags = this.saved.len() - frame.rows() as usize;
                let first = flags - 3 * frame.bytes();
                this.restore(frame, first, false);
                for (dirty, &flag) in
                    this.registers.dirty[frame.row as usize..].iter_mut().zip(&this.saved[flags..])
                {
                    *dirty = flag != 0;
                }
                this.saved.truncate(first);
            }
        });
        Some(return_to)
    }

    /// Copies values all at once, by way of the record, with `between` run in the middle.
    fn pass(&mut self, from: &[Reg], to: &[Reg], between: impl FnOnce(&mut Self)) {
        let first = self.record.len();
        for &reg in from {
            save(&mut self.record, self.registers.get(reg));
        }
        between(self);
        let mut at = first;
        for &reg in to {
            self.restore(reg, at, true);
            self.registers.reflag(reg);
            at += 3 * reg.bytes();
        }
        self.record.truncate(first);
    }

    fn restore(&mut self, reg: Reg, at: usize, from_record: bool) {
        let Planes { bits, unknown, marks } =
            saved(&if from_record { &self.record } else { &self.saved }[at..], reg.bytes());
        for (plane, bytes) in self.registers.planes.iter_mut().zip([bits, unknown, marks]) {
            plane[span(reg)].copy_from_slice(bytes);
        }
    }

    /// Records the call, and makes up its result: from its arguments if it is pure, and else from
    /// how many effects came before.
    pub(super) fn external(
        &mut self,
        world: &World,
        call: &'a External<'a>,
    ) -> Result<(), Halt<'a>> {
        if self.record.len() + size_of_val(&self.events[..]) > MAX_SAVED_BYTES {
            return Err(Halt::OutOfSteps);
        }
        self.events.push(Event { call, position: self.position, first_byte: self.record.len() });
        for &(reg, _) in call.arguments {
            save(&mut self.record, self.registers.get(reg));
        }
        self.effects += u64::from(call.kind == ExternalKind::Effectful);
        if call.results.is_empty() {
            return Ok(());
        }
        let hasher = foldhash::quality::FixedState::with_seed(world.call_seed);
        let (mut seed, mut undecided) = (hasher.hash_one(call.name), false);
        if call.kind == ExternalKind::Pure {
            for &(reg, _) in call.arguments {
                seed = hasher.hash_one((seed, self.registers.get(reg).bits));
                undecided |= self.registers.is_dirty(reg);
            }
        } else {
            seed ^= self.effects;
        }
        for &reg in call.results {
            let reg = if reg.bits > 64 { reg.viewed_as(64) } else { reg };
            self.registers.wipe(reg);
            if undecided && self.choices == Choices::Every {
                self.registers.poison(reg);
                continue;
            }
            // Small results half the time, so that they can serve as counts and indices.
            let kept =
                if world.call_seed & 1 == 0 { ones(reg.bits) } else { ones(reg.bits.min(3)) };
            for lane in 0..reg.lanes as usize {
                seed = scramble(seed.wrapping_add(1));
                self.registers.set_lane(reg, lane, Cell::known(seed & kept));
            }
        }
        Ok(())
    }
}
