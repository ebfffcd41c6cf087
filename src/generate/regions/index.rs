//! Variable indices that are in range for every input.
//!
//! An index starts as a choice among a few small numbers, and is scaled and shifted from there. All
//! the values that it can have are carried along, so each flag is set only where it is true.

use smallvec::SmallVec;

use crate::generate::choices::Choices;
use crate::generate::generator::Generator;
use crate::ir::{BinaryOp, CastOp, Flags, Op, Type, Value};

const MAX_CHOICES: u32 = 8;

/// The values `first + k * step` for `k` below `count`.
#[derive(Clone, Copy, Debug)]
pub struct Progression {
    pub first: i32,
    pub step: i32,
    pub count: u32,
}

impl Progression {
    /// One within `low..=high`. With a `pitch` it often steps by whole rows.
    pub fn within(draw: &mut Choices<'_>, low: i32, high: i32, pitch: Option<u32>) -> Self {
        let (room, pitch) = (high - low, pitch.unwrap_or(1) as i32);
        let step = draw.pick(&[1, 1, 1, 2, 3, 4, pitch, pitch]);
        let step = if step > room { 1 } else { step };
        let most = ((room / step + 1) as u32).min(MAX_CHOICES);
        let count = draw.pick(&[1 << most.ilog2(), most, most.min(2)]);
        let span = (count as i32 - 1) * step;
        let first = low + if draw.percent(50) { draw.signed(0..=room - span) } else { 0 };
        if draw.percent(8) {
            Self { first: first + span, step: -step, count }
        } else {
            Self { first, step, count }
        }
    }

    pub fn values(self) -> impl Iterator<Item = i32> {
        (0..self.count as i32).map(move |k| self.first + k * self.step)
    }
}

/// An index under construction.
struct Chain {
    value: Value,
    ty: Type,
    /// What each lane can be, as signed numbers; first that for `k` = 0.
    possible: SmallVec<i64, { MAX_CHOICES as usize }>,
}

impl Chain {
    fn wrap(&self, number: i64) -> i64 {
        let unused = 64 - self.ty.int_bits().expect("an integer");
        number << unused >> unused
    }

    fn apply(&mut self, g: &mut Generator<'_>, op: BinaryOp, constant: i64) {
        let constant = self.wrap(constant);
        let exact = |left: i128, right: i128| match op {
            BinaryOp::Add => left + right,
            BinaryOp::Sub => left - right,
            BinaryOp::Mul => left * right,
            BinaryOp::Shl => left << right,
            BinaryOp::Or => left | right,
            _ => left ^ right,
        };
        let mask = (1i128 << self.ty.int_bits().expect("an integer")) - 1;
        let arithmetic = !matches!(op, BinaryOp::Or | BinaryOp::Xor);
        let mut flags = Flags::empty();
        if arithmetic && g.draw.percent(g.odds.flags) {
            flags = g.draw.pick(&[Flags::NSW, Flags::NUW, Flags::NSW | Flags::NUW]);
        }
        for k in 0..self.possible.len() {
            let (left, right) = (i128::from(self.possible[k]), i128::from(constant));
            let result = exact(left, right);
            self.possible[k] = self.wrap(result as i64);
            if result != self.possible[k].into() {
                flags -= Flags::NSW;
            }
            if !(0..=mask).contains(&exact(left & mask, right & mask)) {
                flags -= Flags::NUW;
            }
        }
        let operands = [self.value, g.int(self.ty, constant)];
        self.value = g.build().flagged(Op::Binary(op), flags, self.ty, &operands);
    }

    fn add(&mut self, g: &mut Generator<'_>, addend: i64) {
        let disjoint = self.possible.iter().all(|value| value & addend == 0);
        match g.draw.below(5) {
            _ if addend == 0 => {}
            0 | 1 if disjoint => self.apply(g, BinaryOp::Or, addend),
            4 => self.apply(g, BinaryOp::Sub, -addend),
            _ => self.apply(g, BinaryOp::Add, addend),
        }
    }

    fn scale(&mut self, g: &mut Generator<'_>, factor: i64) {
        if factor > 1 && factor.count_ones() == 1 && g.draw.percent(60) {
            self.apply(g, BinaryOp::Shl, factor.ilog2().into());
        } else if factor != 1 {
            self.apply(g, BinaryOp::Mul, factor);
        }
    }

    fn narrow(&mut self, g: &mut Generator<'_>, ty: Type) {
        (self.value, self.ty) = (g.build().cast(CastOp::Trunc, self.value, ty), ty);
        self.possible = self.possible.iter().map(|&value| self.wrap(value)).collect();
    }
}

impl Generator<'_> {
    /// An `i16` or `i32`, or a vector of them, with each lane `unit` times one of `values`.
    pub(super) fn index(&mut self, ty: Type, values: Progression, unit: u32) -> Value {
        let wide = if self.draw.percent(35) { ty.with_element(Type::I32) } else { ty };
        let value = self.bounded(wide, values.count);
        let mut chain = Chain { value, ty: wide, possible: (0..values.count.into()).collect() };
        if values.count.is_multiple_of(2) && values.count > 2 && self.draw.percent(8) {
            // An `or` that is no addition. It only leaves out some of the values.
            chain.value = self.build().binary_int(BinaryOp::Or, value, 1);
        }
        if self.draw.percent(12) {
            // A base far from the index: scaling it alone would overflow.
            let bias = self.draw.pick(&[-8, 0x4000, -0x8000, 0x7ff8, 1024]);
            chain.apply(self, BinaryOp::Xor, bias);
            chain.add(self, -bias);
        }
        let (step, unit) = (i64::from(values.step), i64::from(unit));
        let factors = if self.draw.percent(30) { [step, unit] } else { [step * unit, 1] };
        for factor in factors {
            if self.draw.percent(20) {
                let addend = self.draw.pick(&[1, 2, 8, -1, -3, 16, 5, 300]);
                chain.add(self, addend);
            }
            chain.scale(self, factor);
            if self.draw.percent(40) {
                chain.narrow(self, ty);
            }
        }
        chain.add(self, i64::from(values.first) * unit - chain.possible[0]);
        chain.narrow(self, ty);
        debug_assert!(
            chain.possible.iter().copied().eq(values.values().map(|v| i64::from(v) * unit))
        );
        chain.value
    }
}
