//! The values that steps may use, and the ways to ask for an operand.
//!
//! A value is *defined* if no lane of it is undef, poison or otherwise open, for any input. Only
//! defined values feed arithmetic, addresses and branches. The rest are only moved about, so an
//! undefined lane never spreads over a defined one.

use smallvec::SmallVec;

use super::generator::Generator;
use crate::ir::{CastOp, Function, Type, Value};

/// How far back a search looks, which keeps the cost of a kernel linear in its size.
const WINDOW: usize = 24;

/// A scalar or a vector, with what is known of it.
#[derive(Clone, Copy, Debug)]
pub struct Val {
    pub value: Value,
    pub ty: Type,
    pub defined: bool,
}

/// The values that dominate the current position.
#[derive(Default)]
pub struct Pool {
    /// Parameters, which outlive every scope.
    pub arguments: SmallVec<Val, 12>,
    /// Instructions, oldest first.
    pub results: SmallVec<Val, 32>,
}

impl Pool {
    /// Removes the newest result that nothing uses.
    pub fn take_latest_unused(&mut self, function: &Function) -> Option<Value> {
        let index = self.results.iter().rposition(|val| !function.is_used(val.value))?;
        Some(self.results.remove(index).value)
    }
}

impl Generator<'_> {
    /// A value with its type.
    pub fn val(&self, value: Value, defined: bool) -> Val {
        Val { value, ty: self.type_of(value), defined }
    }

    /// Offers a defined scalar or vector to later steps. It is an output if none takes it.
    pub fn keep(&mut self, value: Value) {
        self.keep_val(self.val(value, true));
    }

    /// As [`Self::keep`], for a value that need not be defined.
    pub fn keep_val(&mut self, val: Val) {
        if val.value.as_inst().is_some() {
            self.pool.results.push(val);
            self.maybe_output(val.value);
        }
    }

    /// As [`Self::keep_val`], for a value that has users which may lead to no output: its own loop.
    pub fn keep_observed(&mut self, val: Val) {
        if val.value.as_inst().is_some() && self.function.is_used(val.value) {
            self.output(val.value);
        }
        self.keep_val(val);
    }

    /// A value of the pool that fits. Unused ones come first, which makes chains.
    pub fn find(&mut self, fits: impl Fn(&Val) -> bool) -> Option<Val> {
        let (ticket, chain) = (usize::from(self.draw.byte()), !self.draw.percent(30));
        let mut candidates = SmallVec::<&Val, { 2 * WINDOW }>::new();
        for list in [&self.pool.results[..], &self.pool.arguments[..]] {
            for val in list.iter().rev().take(WINDOW).filter(|val| fits(val)) {
                if chain && !self.function.is_used(val.value) {
                    return Some(*val);
                }
                candidates.push(val);
            }
        }
        candidates.get((ticket * candidates.len()) >> 8).map(|val| **val)
    }

    /// A new input of the kernel. A helper cannot have one, and gets a constant.
    pub fn argument(&mut self, ty: Type) -> Value {
        if self.in_helper {
            return self.constant(ty);
        }
        let value = self.function.add_param(ty);
        self.pool.arguments.push(Val { value, ty, defined: true });
        value
    }

    /// A defined value that, in the kernel, is no constant. A pointer from here is only data.
    pub fn variable(&mut self, ty: Type) -> Value {
        match self.find(|val| val.ty == ty && val.defined) {
            Some(val) => val.value,
            None => self.fresh(ty),
        }
    }

    /// A defined value, constant or not.
    pub fn operand(&mut self, ty: Type) -> Value {
        if self.draw.percent(self.odds.constant) { self.constant(ty) } else { self.variable(ty) }
    }

    /// A defined value that is not `other`, for an operation that would be trivial with it twice.
    pub fn operand_besides(&mut self, other: Value) -> Value {
        let ty = self.type_of(other);
        let found = self.find(|val| val.ty == ty && val.defined && val.value != other);
        match found {
            _ if self.draw.percent(self.odds.constant) => self.constant(ty),
            Some(val) => val.value,
            None if self.draw.percent(50) => self.constant(ty),
            None => self.fresh(ty),
        }
    }

    /// A value that will only be moved, and so need not be defined.
    pub fn movable(&mut self, ty: Type) -> Val {
        if self.draw.percent(self.odds.constant) {
            return self.loose_constant(ty);
        }
        self.find(|val| val.ty == ty).unwrap_or_else(|| Val {
            value: self.fresh(ty),
            ty,
            defined: true,
        })
    }

    /// A defined value whose type fits, or else a new one of the type that `fallback` draws.
    pub fn variable_where(
        &mut self,
        fits: impl Fn(Type) -> bool,
        fallback: impl FnOnce(&mut Self) -> Type,
    ) -> Val {
        self.find(|val| val.defined && fits(val.ty)).unwrap_or_else(|| {
            let ty = fallback(self);
            Val { value: self.fresh(ty), ty, defined: true }
        })
    }

    /// A defined value made from one of another type, or a new input.
    pub fn fresh(&mut self, ty: Type) -> Value {
        if ty.is_pointer() {
            let bits = self.module.layout.lane_bits(ty).expect("a pointer's width");
            let address = self.variable(ty.with_element(Type::int(bits)));
            return self.build().cast(CastOp::IntToPtr, address, ty);
        }
        let crowded = self.in_helper || self.pool.arguments.len() >= 4;
        let derived = if crowded || self.draw.percent(25) { self.derived(ty) } else { None };
        derived.unwrap_or_else(|| self.argument(ty))
    }

    fn derived(&mut self, ty: Type) -> Option<Value> {
        let resizes = |from: Type| from.is_vector() && from.element() == ty.element();
        let converts = |from: Type| {
            from.is_int() && !from.is_predicate() && from.with_element(ty.element()) == ty
        };
        let from =
            self.find(|val| val.defined && val.ty != ty && (resizes(val.ty) || converts(val.ty)))?;
        if !resizes(from.ty) {
            return Some(self.convert_int(from.value, ty));
        }
        let (count, first) = (from.ty.lanes(), self.draw.below(from.ty.lanes()));
        Some(if ty.is_vector() {
            let mask = (0..ty.lanes()).map(|lane| (first + lane) % count);
            self.build().shuffle(from.value, Value::Undef(from.ty), mask)
        } else {
            self.build().extract_element(from.value, Value::i32(first as i32))
        })
    }
}
