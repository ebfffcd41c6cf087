//! What holds of a term for every value of its unknowns: some bits, and an upper bound.

use super::{Op, Term, Terms, Unknown};
use crate::exec::lane::{Operation, Uncertainty, is_float, ones, signed, uncertainty};
use crate::lower::LaneOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::symbolic) struct Facts {
    /// The bits that are clear.
    pub zeros: u64,
    /// The bits that are set, which is also a lower bound.
    pub ones: u64,
    /// An unsigned upper bound.
    pub max: u64,
}

impl Facts {
    pub(super) fn exactly(bits: u64, width: u32) -> Self {
        Self { zeros: !bits & ones(width), ones: bits, max: bits }
    }

    fn at_most(max: u64) -> Self {
        Self { zeros: 0, ones: 0, max }
    }

    pub(super) fn is_exact(self, width: u32) -> bool {
        self.zeros | self.ones == ones(width)
    }

    /// Whether the term may have this value.
    pub fn admits(self, value: u64) -> bool {
        value & self.zeros == 0 && value & self.ones == self.ones && value <= self.max
    }

    /// Cut to a width, with the bound and the bits each telling what they know of the other.
    fn tightened(self, width: u32) -> Self {
        let max = self.max.min(!self.zeros & ones(width));
        let possible = u64::MAX.checked_shr(max.leading_zeros()).unwrap_or(0);
        Self { zeros: (self.zeros | !possible) & ones(width), ones: self.ones & ones(width), max }
    }
}

impl Terms {
    pub(super) fn derive_facts(&self, op: Op, width: u32, args: &[Term]) -> Facts {
        let facts = match op {
            Op::Constant(bits) => return Facts::exactly(bits, width),
            Op::Unknown(Unknown::Address { align, .. }) => {
                Facts { zeros: (1 << align) - 1, ..Facts::at_most(u64::MAX) }
            }
            Op::Extract(low) => {
                let Facts { zeros, ones, max } = self.facts(args[0]);
                Facts { zeros: zeros >> low, ones: ones >> low, max: max >> low }
            }
            Op::Concat => args.iter().rev().fold(Facts::at_most(0), |high, &part| {
                let (low, by) = (self.facts(part), self.width(part));
                Facts {
                    zeros: high.zeros << by | low.zeros,
                    ones: high.ones << by | low.ones,
                    max: high.max << by | low.max,
                }
            }),
            Op::SignExtend => {
                let extend = |bits| signed(bits, self.width(args[0])) as u64;
                let Facts { zeros, ones, .. } = self.facts(args[0]);
                Facts { zeros: extend(zeros), ones: extend(ones), max: u64::MAX }
            }
            Op::Pick => self.facts_of_pick(args[0], &args[1..]),
            Op::Lane(op, flags) if !is_float(op) => self
                .facts_of_lane(Operation { op, flags, from: self.width(args[0]), to: width }, args),
            _ => Facts::at_most(u64::MAX),
        };
        facts.tightened(width)
    }

    fn facts_of_pick(&self, selector: Term, arms: &[Term]) -> Facts {
        // `x < y ? x : …` is how a minimum is spelled.
        let bound = |index: usize| match (self.op(selector), self.args(selector)) {
            (Op::Lane(LaneOp::Ult, _), &[x, y]) if index == 1 && arms[1] == x => {
                self.facts(y).max.saturating_sub(1)
            }
            (Op::Lane(LaneOp::Ult, _), &[x, y]) if index == 0 && arms[0] == y => self.facts(x).max,
            _ => u64::MAX,
        };
        let start = Facts { zeros: u64::MAX, ones: u64::MAX, max: 0 };
        arms.iter().enumerate().fold(start, |all, (index, &arm)| {
            let Facts { zeros, ones, max } = self.facts(arm);
            let max = all.max.max(max.min(bound(index)));
            Facts { zeros: all.zeros & zeros, ones: all.ones & ones, max }
        })
    }

    /// The concrete executor already knows how unknown bits pass through an operation.
    fn facts_of_lane(&self, operation: Operation, args: &[Term]) -> Facts {
        let all = ones(operation.from);
        let (a, b) = (self.facts(args[0]), self.facts(args[args.len() - 1]));
        let max = match operation.op {
            LaneOp::Add => a.max.saturating_add(b.max),
            LaneOp::Mul => a.max.saturating_mul(b.max),
            LaneOp::Sub if a.ones >= b.max => a.max - b.ones,
            LaneOp::And => a.max.min(b.max),
            LaneOp::URem => a.max.min(b.max.saturating_sub(1)),
            LaneOp::UDiv => a.max / b.ones.max(1),
            LaneOp::LShr => a.max,
            LaneOp::CountOnes | LaneOp::LeadingZeros | LaneOp::TrailingZeros => {
                operation.from.into()
            }
            _ => u64::MAX,
        };
        let unknown = [a, b].map(|it| all & !(it.zeros | it.ones));
        if unknown == [all; 2] {
            return Facts::at_most(max);
        }
        let values = [a.ones, b.ones, 0];
        match uncertainty(operation, values, [unknown[0], unknown[1], 0]) {
            Uncertainty::Bits(open) => {
                let bits = operation.evaluate(values).0;
                Facts { zeros: !bits & !open, ones: bits & !open, max }
            }
            _ => Facts::at_most(max),
        }
    }
}
