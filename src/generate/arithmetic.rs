//! Ordinary arithmetic, comparisons and conversions, guarded so that every result is defined.

use std::cmp::Ordering;

use super::generator::Generator;
use super::literal::float_bits;
use super::pool::Val;
use super::profile::{Recipe, Step, step};
use crate::ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Lane, Op, Type, Value};

pub const STEPS: &[Step] = &[step(10, integer), step(3, float), step(3, select), step(3, convert)];

fn integer(g: &mut Generator<'_>) {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
    let left = g.any_int();
    // Those that lose no bits are likelier, since they pass a wrong lane on.
    let op = if g.draw.percent(50) {
        g.draw.pick(&[Mul, And, Or, Shl, LShr, AShr, Mul, Shl, UDiv, SDiv, URem, SRem])
    } else {
        g.draw.pick(&[Add, Sub, Xor])
    };
    let right = match op {
        Shl | LShr | AShr => g.shift_amount(left.ty),
        UDiv | SDiv | URem | SRem => divisor(g, left),
        _ => g.operand_besides(left.value),
    };
    let result = g.build().binary(op, left.value, right);
    g.keep(result);
}

/// Neither 0 nor -1, in any lane.
fn divisor(g: &mut Generator<'_>, dividend: Val) -> Value {
    if g.draw.percent(50) {
        let bits = dividend.ty.lane_bits().map_or(1, |bits| u64::from(bits.min(64)));
        let mut first = None;
        return g.lanewise(dividend.ty, |_, random| {
            // One power of two in every lane is what optimizers turn into shifts and masks.
            let shared = *first.get_or_insert(random) >> 8;
            let odd = (random as i8 & !2 | 1) as u64;
            Lane::Bits(if shared.is_multiple_of(3) { 1 << (shared / 3 % bits) } else { odd })
        });
    }
    let any = g.operand_besides(dividend.value);
    let odd = g.build().binary_int(BinaryOp::Or, any, 1);
    g.build().binary_int(BinaryOp::And, odd, !2)
}

fn float(g: &mut Generator<'_>) {
    use BinaryOp::{FAdd, FDiv, FMul, FRem, FSub};
    let input = g.any_float();
    let mut result = input.value;
    for _ in 0..g.draw.range(1..=2) {
        result = if g.draw.percent(10) {
            g.build().value(Op::FNeg, input.ty, &[result])
        } else {
            let last = if g.recipe.genx { FAdd } else { FRem };
            let op = g.draw.pick(&[FAdd, FMul, FSub, FAdd, FMul, FSub, FDiv, last]);
            let right = g.operand_besides(input.value);
            g.build().binary(op, result, right)
        };
    }
    g.keep_computed_float(result);
}

fn select(g: &mut Generator<'_>) {
    let ty = g.some_type();
    let if_true = g.movable(ty);
    let if_false = g.operand_besides(if_true.value);
    let shape = if g.draw.percent(25) { Type::I1 } else { ty.with_element(Type::I1) };
    let condition = g.predicate(shape);
    let value = g.build().select(condition, if_true.value, if_false);
    g.keep_val(Val { value, ..if_true });
}

fn convert(g: &mut Generator<'_>) {
    let from = g.variable_where(|ty| !ty.is_pointer(), Generator::int_type);
    let element = if g.draw.percent(30) { g.float_element() } else { g.int_element() };
    let to = from.ty.with_element(element);
    if from.ty == to {
        return;
    }
    let result = if from.ty.is_int() {
        g.convert_int(from.value, to)
    } else if to.is_int() {
        float_to_int(g, from, to)
    } else {
        let grows = from.ty.lane_bits() < to.lane_bits();
        let op = if grows { CastOp::FpExt } else { CastOp::FpTrunc };
        let result = g.build().cast(op, from.value, to);
        return g.keep_computed_float(result);
    };
    g.keep(result);
}

/// Lanes that would not fit are replaced first.
fn float_to_int(g: &mut Generator<'_>, from: Val, to: Type) -> Value {
    let (kind, bits) = from.ty.float_kind().zip(to.int_bits()).expect("a float and an integer");
    let half_range = (1u64 << (bits - 1)) as f64;
    let (op, low, high) = if g.draw.percent(40) {
        (CastOp::FpToUi, -1.0, 2.0 * half_range)
    } else {
        (CastOp::FpToSi, -half_range, half_range)
    };
    let [low, high, one] =
        [low, high, 1.0].map(|bound| g.function.constants.splat(from.ty, float_bits(kind, bound)));
    let mut build = g.build();
    let above = build.fcmp(FloatPredicate::Ogt, from.value, low);
    let below = build.fcmp(FloatPredicate::Olt, from.value, high);
    let fits = build.binary(BinaryOp::And, above, below);
    let safe = build.select(fits, from.value, one);
    build.cast(op, safe, to)
}

impl Generator<'_> {
    /// The type of a value in the pool, or a new one.
    pub fn some_type(&mut self) -> Type {
        match self.find(|_| true) {
            Some(val) if !self.draw.percent(20) => val.ty,
            _ => self.data_type(),
        }
    }

    /// A defined integer or vector of them, wider than `i1`.
    pub fn any_int(&mut self) -> Val {
        self.variable_where(|ty| ty.is_int() && !ty.is_predicate(), Generator::int_type)
    }

    /// A defined float or vector of them.
    pub fn any_float(&mut self) -> Val {
        self.variable_where(Type::is_float, Generator::float_type)
    }

    /// Keeps the result of float arithmetic, with its NaNs replaced: their bits are open, and they
    /// would drown all that follows.
    pub fn keep_computed_float(&mut self, value: Value) {
        let standby = self.splat(self.type_of(value));
        let is_nan = self.build().fcmp(FloatPredicate::Uno, value, value);
        let number = self.build().select(is_nan, standby, value);
        self.keep(number);
    }

    /// An integer converted to another integer type or to a float, signed or not.
    pub fn convert_int(&mut self, value: Value, to: Type) -> Value {
        let signed = self.draw.percent(50);
        let op = match (
            to.int_bits().map(|bits| Some(bits).cmp(&self.type_of(value).int_bits())),
            signed,
        ) {
            (None, true) => CastOp::SiToFp,
            (None, false) => CastOp::UiToFp,
            (Some(Ordering::Less), _) => CastOp::Trunc,
            (Some(_), true) => CastOp::SExt,
            (Some(_), false) => CastOp::ZExt,
        };
        self.build().cast(op, value, to)
    }

    /// A bitcast, unless the value has that type already.
    pub fn bitcast(&mut self, val: Val, ty: Type) -> Val {
        Val { value: self.build().bitcast(val.value, ty), ty, ..val }
    }

    /// A type that this one can be bitcast to; now and then the same.
    pub fn same_size_type(&mut self, ty: Type) -> Type {
        let Some(bits) = ty.lane_bits().map(|bits| bits * ty.lanes()) else {
            let space = ty.address_space().expect("a number or a pointer");
            return ty.with_element(Type::I32.pointer(space));
        };
        for element in [self.draw.pick(Recipe::GENX.elements), Type::I16, Type::I8] {
            let width = element.lane_bits().expect("a number");
            if bits.is_multiple_of(width) {
                return self.scalar_or_vector(element, bits / width);
            }
        }
        ty
    }

    /// A vector; for one lane, as often a scalar.
    pub fn scalar_or_vector(&mut self, element: Type, lanes: u32) -> Type {
        if lanes == 1 && self.draw.percent(50) { element } else { element.vector(lanes) }
    }

    /// A value of the same type that a loop could carry next.
    pub fn advance(&mut self, carried: Value) -> Value {
        let other = self.operand_besides(carried);
        if self.type_of(carried).is_int() {
            let op = self.draw.pick(&[BinaryOp::Add, BinaryOp::Sub, BinaryOp::Xor]);
            self.build().binary(op, carried, other)
        } else {
            let condition = self.predicate(Type::I1);
            self.build().select(condition, carried, other)
        }
    }

    /// An `i32` below `count`, constant or not.
    pub fn position(&mut self, count: u32) -> Value {
        if self.draw.percent(50) {
            self.bounded(Type::I32, count)
        } else {
            Value::i32(self.draw.below(count) as i32)
        }
    }

    /// A variable of an integer type with every lane below `count`, which that type can hold.
    pub fn bounded(&mut self, ty: Type, count: u32) -> Value {
        let any = self.variable(ty);
        if count.is_power_of_two() {
            self.build().binary_int(BinaryOp::And, any, (count - 1).into())
        } else {
            self.build().binary_int(BinaryOp::URem, any, count.into())
        }
    }

    /// A shift amount that is in range.
    pub fn shift_amount(&mut self, ty: Type) -> Value {
        let bits = ty.int_bits().expect("an integer");
        match self.draw.below(3) {
            0 => {
                let amount = self.draw.below(bits);
                self.int(ty, amount.into())
            }
            1 => self.lanewise(ty, |_, random| Lane::Bits(random % u64::from(bits))),
            _ => self.bounded(ty, bits),
        }
    }

    /// A defined `i1`, or vector of them, that depends on the input.
    pub fn predicate(&mut self, ty: Type) -> Value {
        let comparable =
            |val: &Val| val.defined && !val.ty.is_pointer() && val.ty.with_element(Type::I1) == ty;
        let left = match self.find(comparable) {
            Some(val) => val.value,
            None if self.draw.percent(30) => self.fresh(ty),
            None => {
                let element = self.int_element();
                self.fresh(ty.with_element(element))
            }
        };
        if self.type_of(left) == ty {
            return left;
        }
        let right = self.operand_besides(left);
        if self.type_of(left).is_float() {
            let predicate = self.draw.pick(FloatPredicate::ALL);
            self.build().fcmp(predicate, left, right)
        } else {
            let predicate = self.draw.pick(IntPredicate::ALL);
            self.build().icmp(predicate, left, right)
        }
    }
}
