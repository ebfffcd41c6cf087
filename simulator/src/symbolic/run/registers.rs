//! Registers as lists of lanes. A view at another width is cut from them when it is read.

use std::ops::Range;

use super::{Executor, State};
use crate::ir;
use crate::lower::{Literal, Reg};
use crate::symbolic::lane::Lane;
use crate::symbolic::term::Unknown;
use crate::symbolic::{Attempt, Obstacle};

/// The most lanes that one run may make.
const MOST_LANES: usize = 1 << 22;

/// Some of [`Executor::lanes`], which never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    start: u32,
    count: u32,
}

impl Span {
    pub const UNSET: Self = Self { start: 0, count: 0 };

    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.count) as usize
    }

    /// Where a lane is. One lane serves every index.
    pub fn at(self, index: usize) -> usize {
        self.start as usize + if self.count == 1 { 0 } else { index }
    }

    pub fn slice(self, start: u32, count: u32) -> Self {
        Self { start: self.start + start, count }
    }
}

fn narrow(reg: Reg) -> Attempt<()> {
    if reg.bits > 64 {
        Err(Obstacle::unsupported("an integer of more than 64 bits"))
    } else {
        Ok(())
    }
}

impl Executor<'_, '_> {
    pub(super) fn keep(&mut self, lanes: &[Lane]) -> Attempt<Span> {
        self.spend(lanes.len())?;
        if self.lanes.len() > MOST_LANES {
            return Err(Obstacle::TooLarge);
        }
        let start = self.lanes.len() as u32;
        self.lanes.extend_from_slice(lanes);
        Ok(Span { start, count: lanes.len() as u32 })
    }

    pub(super) fn bind(&mut self, reg: Reg, span: Span) {
        self.state.registers[reg.row as usize] = span;
    }

    pub(super) fn set(&mut self, reg: Reg, lanes: &[Lane]) -> Attempt<()> {
        debug_assert_eq!(
            (reg.lanes as usize, reg.bits),
            (lanes.len(), self.terms.width(lanes[0].value))
        );
        self.keep(lanes).map(|span| self.bind(reg, span))
    }

    pub(super) fn get(&mut self, reg: Reg) -> Attempt<Span> {
        narrow(reg)?;
        let row = reg.row as usize;
        let held = [self.state.registers[row], self.literals[row]];
        let Some(span) = held.into_iter().find(|&span| span != Span::UNSET) else {
            return Err(Obstacle::unsupported("a value that nothing defines"));
        };
        let width = self.terms.width(self.lanes[span.at(0)].value);
        if width == reg.bits && span.count >= reg.lanes {
            return Ok(span.slice(0, reg.lanes));
        }
        let padded = Reg { bits: width, ..reg }.lane_bytes() as u32 * 8;
        let mut lanes = self.lanes[span.range()].to_vec();
        for lane in lanes.iter_mut().filter(|_| padded != width) {
            let any = self.terms.any(lane.poison);
            *lane = Lane {
                value: self.terms.resize(lane.value, padded),
                undef: self.terms.resize(lane.undef, padded),
                poison: self.terms.sign_extend(any, padded),
            };
        }
        if !reg.is_dense() {
            return Err(Obstacle::unsupported("this view of a register"));
        }
        let lanes = self.terms.regroup(&lanes, reg.lanes, reg.bits);
        self.keep(&lanes)
    }

    pub(super) fn all_lanes(&mut self, reg: Reg) -> Attempt<Vec<Lane>> {
        self.get(reg).map(|span| self.lanes[span.range()].to_vec())
    }

    pub(super) fn scalar(&mut self, reg: Reg) -> Attempt<Lane> {
        self.get(reg).map(|span| self.lanes[span.at(0)])
    }

    pub(super) fn load_literals(&mut self) -> Attempt<()> {
        let pseudo_globals = self.place_globals()?;
        for &(reg, literal) in self.program.literals.iter().filter(|entry| entry.0.bits <= 64) {
            self.spend(reg.lanes as usize)?;
            let lane = |index: usize| match literal {
                Literal::Lanes(ir::ConstantLanes::Repeated(lane, _)) => lane,
                Literal::Lanes(lanes) => lanes.get(index),
                Literal::Bytes(bytes) => {
                    let (own, mut bits) = (bytes.iter().skip(index * reg.lane_bytes()), [0; 8]);
                    bits.iter_mut()
                        .zip(own.take(reg.lane_bytes()))
                        .for_each(|(to, from)| *to = *from);
                    ir::Lane::Bits(u64::from_le_bytes(bits))
                }
            };
            let mut previous = None;
            let mut lanes = Vec::with_capacity(reg.lanes as usize);
            for constant in (0..reg.lanes as usize).map(lane) {
                lanes.push(match (constant, previous) {
                    (_, Some((same, lane))) if same == constant => lane,
                    (ir::Lane::Undef, _) => Lane::undef(reg.bits),
                    (ir::Lane::Poison, _) => Lane::poison(reg.bits),
                    (ir::Lane::Bits(bits), _) => {
                        let value = self.number_or_address(&pseudo_globals, reg.bits, bits);
                        self.terms.defined(value)
                    }
                });
                previous = Some((constant, lanes[lanes.len() - 1]));
            }
            self.literals[reg.row as usize] = self.keep(&lanes)?;
        }
        for &(reg, name, address) in self.program.symbol_literals {
            let address = self.symbol(name, address, reg.bits)?;
            let lanes = vec![self.terms.defined(address); reg.lanes as usize];
            self.literals[reg.row as usize] = self.keep(&lanes)?;
        }
        Ok(())
    }

    pub(super) fn load_arguments(&mut self) -> Attempt<()> {
        let mut offset = 0;
        for (_, leaf) in self.program.arguments {
            narrow(leaf.reg)?;
            let (pointer, mut lanes) = (leaf.ty.is_pointer(), Vec::new());
            for _ in 0..leaf.reg.lanes {
                let value =
                    self.terms.unknown(Unknown::Argument { offset, pointer }, leaf.reg.bits, &[]);
                lanes.push(self.terms.defined(value));
                offset += leaf.reg.lane_bytes() as u32;
                if pointer && self.plan.first_element_is_readable {
                    self.grant_first_element(value);
                }
            }
            self.set(leaf.reg, &lanes)?;
        }
        Ok(())
    }

    /// One state for two paths that exclude each other. A register that one of them has not set
    /// is never read after they meet.
    pub(super) fn merge(&mut self, mut left: State, right: &State) -> Attempt<State> {
        self.spend(left.registers.len() / 8)?;
        let (guard, is_left) = self.terms.either(left.guard, right.guard);
        for (kept, &other) in left.registers.iter_mut().zip(&right.registers) {
            if *kept == Span::UNSET {
                *kept = other;
            } else if other != Span::UNSET && other != *kept {
                let pairs = kept.range().zip(other.range());
                let choose = |(a, b): (usize, usize)| {
                    self.terms.select_lane(is_left, self.lanes[a], self.lanes[b])
                };
                let lanes: Vec<Lane> = pairs.map(choose).collect();
                *kept = self.keep(&lanes)?;
            }
        }
        let events = self.terms.select(is_left, left.events, right.events);
        Ok(State { guard, events, ..left })
    }
}
