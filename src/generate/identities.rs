//! Code that instruction simplification folds, and code that only looks as if it could.

use super::generator::Generator;
use super::pool::Val;
use super::profile::{Step, step};
use crate::ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Type, Value};

pub const STEPS: &[Step] = &[step(3, disguised), step(2, trivial_integer), step(1, trivial_float)];

fn disguised(g: &mut Generator<'_>) {
    let ty = g.some_type();
    let val = g.movable(ty);
    let same = g.disguise(val);
    g.keep_val(same);
}

/// An operation with equal operands, constant ones, or one that absorbs the other.
fn trivial_integer(g: &mut Generator<'_>) {
    use BinaryOp::{Add, And, Mul, Or, Sub, Xor};
    let mut left = if g.draw.percent(25) {
        let ty = g.int_type();
        g.constant(ty)
    } else {
        g.any_int().value
    };
    let ty = g.type_of(left);
    let mut right = match g.draw.below(4) {
        0 | 1 => left,
        2 => g.constant(ty),
        _ => {
            let extreme = g.draw.pick(&[0, -1, 1]);
            g.int(ty, extreme)
        }
    };
    if g.draw.percent(25) {
        std::mem::swap(&mut left, &mut right);
    }
    let result = if g.draw.percent(30) {
        let predicate = g.draw.pick(IntPredicate::ALL);
        g.build().icmp(predicate, left, right)
    } else {
        let op = g.draw.pick(&[Sub, Xor, And, Or, Mul, Add]);
        g.build().binary(op, left, right)
    };
    g.keep(result);
}

/// Most of these are no identities for floats, because of NaN, infinity and the two zeros.
fn trivial_float(g: &mut Generator<'_>) {
    use BinaryOp::{FAdd, FDiv, FMul, FSub};
    let Val { value, ty, .. } = g.any_float();
    if g.draw.percent(25) {
        let predicate = g.draw.pick(FloatPredicate::ALL);
        let result = g.build().fcmp(predicate, value, value);
        return g.keep(result);
    }
    let kind = ty.float_kind().expect("a float");
    let bits = super::literal::float_bits(kind, g.draw.pick(&[0.0, -0.0, 1.0]));
    let right = if g.draw.percent(25) { value } else { g.function.constants.splat(ty, bits) };
    let op = g.draw.pick(&[FAdd, FSub, FMul, FDiv]);
    let result = g.build().binary(op, value, right);
    g.keep_computed_float(result);
}

impl Generator<'_> {
    /// The same value, by way of instructions that change nothing.
    pub fn disguise(&mut self, val: Val) -> Val {
        use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, Shl, Sub, UDiv, Xor};
        let Val { value, ty, defined } = val;
        let integer = ty.is_int() && !ty.is_predicate();
        let value = match self.draw.below(10) {
            0..=2 if integer && defined => {
                let zero = [Add, Sub, Or, Xor, Shl, LShr, AShr].map(|op| (op, 0));
                let other = [(Mul, 1), (And, -1), (UDiv, 1), (SDiv, 1)];
                let table: &[_] = if self.draw.percent(40) { &other } else { &zero };
                let (op, neutral) = self.draw.pick(table);
                self.build().binary_int(op, value, neutral)
            }
            3 if integer && defined => {
                let (there, back) = self.draw.pick(&[(Add, Sub), (Sub, Add), (Xor, Xor)]);
                let other = self.operand_besides(value);
                let moved = self.build().binary(there, value, other);
                self.build().binary(back, moved, other)
            }
            4 if ty.int_bits().is_some_and(|bits| bits < 64) => {
                let wide = self.convert_int(value, ty.with_element(Type::I64));
                self.build().cast(CastOp::Trunc, wide, ty)
            }
            5 if ty.is_vector() => self.build().shuffle(value, Value::Undef(ty), 0..ty.lanes()),
            6 if ty.is_vector() => {
                let index = Value::i32(self.draw.below(ty.lanes()) as i32);
                let lane = self.build().extract_element(value, index);
                self.build().insert_element(value, lane, index)
            }
            5 | 6 => {
                let (vector, index) = (ty.vector(2), Value::i32(self.draw.below(2) as i32));
                let both = self.build().insert_element(Value::Undef(vector), value, index);
                self.build().extract_element(both, index)
            }
            7 if self.may_nest() => self.fork(ty, |_| val).value,
            8 => {
                let condition = self.predicate(Type::I1);
                self.build().select(condition, value, value)
            }
            _ => {
                let other = self.loose_constant(ty).value;
                if self.draw.percent(50) {
                    self.build().select(Value::TRUE, value, other)
                } else {
                    self.build().select(Value::FALSE, other, value)
                }
            }
        };
        Val { value, ..val }
    }
}
