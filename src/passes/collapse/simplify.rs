//! Ordinary instructions that are equal to a constant, or to a value that exists already.

use super::site::{Site, uncast};
use super::{Rewrite, Rule};
use crate::ir::{BinaryOp, CastOp, Flags, FloatKind, FloatPredicate, IntPredicate, Op, Value};
use crate::passes::pinned::Pins;
use crate::passes::region::{KnownBits, MAX_LANES};

impl Site<'_> {
    pub(super) fn simplify(&mut self) -> Rewrite {
        if self.ty().lanes() > MAX_LANES {
            return None;
        }
        let operands = self.function.operands(self.inst);
        if operands.iter().all(|operand| operand.is_constant())
            && let Some(folded) = self.fold()
        {
            return Some((Rule::FoldConstant, folded));
        }
        Some(match self.op() {
            Op::Binary(op) if op.is_float() => (Rule::SimplifyArithmetic, self.simplify_float(op)?),
            Op::Binary(op) => (Rule::SimplifyArithmetic, self.simplify_integer(op)?),
            Op::FNeg => {
                (Rule::SimplifyArithmetic, self.operands_of::<1>(self.operand(0), Op::FNeg)?[0])
            }
            Op::ICmp(predicate) => (Rule::SimplifyCompare, self.simplify_compare(predicate)?),
            Op::FCmp(predicate) => (Rule::SimplifyCompare, self.simplify_float_compare(predicate)?),
            Op::Select => (Rule::SimplifySelect, self.simplify_select()?),
            Op::Cast(op) => (Rule::SimplifyCast, self.simplify_cast(op)?),
            Op::Freeze => {
                (Rule::SimplifyCast, self.function.defined_by(self.operand(0), Op::Freeze)?.into())
            }
            Op::GetElementPtr { .. } => (Rule::SimplifyArithmetic, self.simplify_address()?),
            Op::Phi => (Rule::SimplifyPhi, self.simplify_phi()?),
            _ => (Rule::SimplifyLanes, self.simplify_lanes()?),
        })
    }

    fn simplify_integer(&mut self, op: BinaryOp) -> Option<Value> {
        use BinaryOp::{Add, And, Mul, Or, Xor};
        self.ty().int_bits().filter(|&bits| bits <= 64)?;
        let (left, right) = (self.operand(0), self.operand(1));
        let commutes = matches!(op, Add | Mul | And | Or | Xor);
        self.integer_identity(op, left, right)
            .or_else(|| commutes.then(|| self.integer_identity(op, right, left))?)
    }

    fn integer_identity(&mut self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
        let ty = self.ty();
        let constants = &self.function.constants;
        let (left, right) = (constants.as_splat_int(x), constants.as_splat_int(y));
        let number = match (op, left, right) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0))
            | (Mul | UDiv | SDiv, _, Some(1))
            | (And, _, Some(-1))
            | (Shl | LShr | AShr | UDiv | SDiv | URem | SRem, Some(0), _)
            | (AShr, Some(-1), _) => return Some(x),
            (Mul | And, _, Some(0)) | (URem | SRem, _, Some(1)) | (SRem, _, Some(-1)) => 0,
            (Or, _, Some(-1)) => -1,
            (And | Or, ..) if x == y => return Some(x),
            (Sub | Xor | URem | SRem, ..) if x == y => 0,
            (UDiv | SDiv, ..) if x == y => 1,
            (Add | Sub | Xor, ..) if y.is_undef_or_poison() => return Some(y),
            (Sub, ..) if x.is_undef_or_poison() => return Some(x),
            (Mul | And, ..) if y.is_undef_or_poison() => 0,
            (Or, ..) if y.is_undef_or_poison() => -1,
            (And | URem | UDiv | LShr, _, Some(constant)) => return self.by_bits(op, x, constant),
            _ => return self.cancel(op, x, y),
        };
        Some(self.function.constants.int(ty, number))
    }

    /// `x op constant`, where `x` has no bits for it to act on, or none for it to keep.
    fn by_bits(&mut self, op: BinaryOp, x: Value, constant: i64) -> Option<Value> {
        let ty = self.ty();
        let constant = constant as u64 & (u64::MAX >> (64 - ty.int_bits()?));
        let KnownBits { possible, most } = KnownBits::of(self.function, x);
        let is_zero = match op {
            BinaryOp::And if possible & !constant == 0 => return Some(x),
            BinaryOp::URem if most < constant => return Some(x),
            BinaryOp::And => possible & constant == 0,
            BinaryOp::UDiv => most < constant,
            BinaryOp::LShr => constant < 64 && possible >> constant == 0,
            _ => false,
        };
        is_zero.then(|| self.function.constants.zero(ty))
    }

    /// `(a inner b) op y`, where `y` undoes or repeats what `a` or `b` did.
    fn cancel(&self, op: BinaryOp, x: Value, y: Value) -> Option<Value> {
        use BinaryOp::{Add, And, Or, Sub, Xor};
        let inst = x.as_inst()?;
        let (Op::Binary(inner), &[a, b]) = (self.function.op(inst), self.function.operands(inst))
        else {
            return None;
        };
        let other = if y == b { a } else { (y == a).then_some(b)? };
        match (inner, op) {
            (Add, Sub) | (Xor, Xor) => Some(other),
            (Sub, Add) => (y == b).then_some(a),
            (And, And) | (Or, Or) => Some(x),
            (And, Or) | (Or, And) => Some(y),
            _ => None,
        }
    }

    fn simplify_float(&self, op: BinaryOp) -> Option<Value> {
        let kind = self.ty().float_kind()?;
        let (sign, one) = (1 << (kind.bits() - 1), one(kind));
        let any_zero = self.function.flags(self.inst).contains(Flags::NSZ);
        let is_neutral = |value| {
            let lane = self.function.constants.lanes(value).and_then(|lanes| lanes.splat()?.bits());
            lane.is_some_and(|bits| match op {
                BinaryOp::FAdd => bits == sign || (any_zero && bits == 0),
                BinaryOp::FSub => bits == 0 || (any_zero && bits == sign),
                BinaryOp::FMul | BinaryOp::FDiv => bits == one,
                _ => false,
            })
        };
        let (left, right) = (self.operand(0), self.operand(1));
        if is_neutral(right) {
            return Some(left);
        }
        (matches!(op, BinaryOp::FAdd | BinaryOp::FMul) && is_neutral(left)).then_some(right)
    }

    fn simplify_compare(&mut self, predicate: IntPredicate) -> Option<Value> {
        use IntPredicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
        let (x, y, ty) = (self.operand(0), self.operand(1), self.ty());
        let holds = if x == y {
            matches!(predicate, Eq | Uge | Ule | Sge | Sle)
        } else {
            let constant = self.function.constants.lanes(y)?.splat()?.bits()?;
            let sign = 1 << (self.function.type_of(y).int_bits()? - 1);
            // As an unsigned number, `x` lies in `0..=most`.
            let KnownBits { possible, most } = KnownBits::of(self.function, x);
            let both_positive = (most | constant) & sign == 0;
            match predicate {
                Eq | Ne if constant & !possible != 0 || constant > most => predicate == Ne,
                Ult | Uge if constant == 0 || most < constant => {
                    (predicate == Ult) == (constant > 0)
                }
                Ule | Ugt if most <= constant => predicate == Ule,
                Slt | Sge if both_positive && (constant == 0 || most < constant) => {
                    (predicate == Slt) == (constant > 0)
                }
                Sle | Sgt if both_positive && most <= constant => predicate == Sle,
                Slt | Sge if constant == sign => predicate == Sge,
                Sle | Sgt if constant == sign - 1 => predicate == Sle,
                _ => return None,
            }
        };
        Some(self.function.constants.splat(ty, holds.into()))
    }

    fn simplify_float_compare(&mut self, predicate: FloatPredicate) -> Option<Value> {
        use FloatPredicate::{False, Ogt, Olt, One, True, Ueq, Uge, Ule};
        let (is_same, ty) = (self.operand(0) == self.operand(1), self.ty());
        let holds = match predicate {
            False | True => predicate == True,
            Ogt | Olt | One if is_same => false,
            Ueq | Uge | Ule if is_same => true,
            _ => return None,
        };
        Some(self.function.constants.splat(ty, holds.into()))
    }

    fn simplify_select(&self) -> Option<Value> {
        let [condition, if_true, if_false] = [0, 1, 2].map(|index| self.operand(index));
        let constants = &self.function.constants;
        if constants.is_all_ones(condition) || if_true == if_false || self.is_arbitrary(if_false) {
            Some(if_true)
        } else if constants.is_zero(condition)
            || condition.is_undef_or_poison()
            || self.is_arbitrary(if_true)
        {
            Some(if_false)
        } else {
            let is_condition = self.function.type_of(condition) == self.ty()
                && constants.is_all_ones(if_true)
                && constants.is_zero(if_false)
                // The execution mask can steer a select, but has no register to be data in.
                && !Pins(self.module).holds(self.function, condition);
            is_condition.then_some(condition)
        }
    }

    fn simplify_cast(&mut self, op: CastOp) -> Option<Value> {
        let (value, ty) = (self.operand(0), self.ty());
        if op == CastOp::BitCast {
            let source = uncast(self.function, value);
            let is_redundant = source != value || self.function.type_of(value) == ty;
            return is_redundant.then(|| self.bitcast(value, ty));
        }
        let inner = value.as_inst()?;
        let undoes = match (self.function.op(inner), op) {
            (Op::Cast(CastOp::SExt | CastOp::ZExt), CastOp::Trunc) => true,
            (Op::Cast(CastOp::IntToPtr), CastOp::PtrToInt) => {
                ty.int_bits() <= self.module.layout.lane_bits(self.function.type_of(value))
            }
            _ => false,
        };
        undoes
            .then(|| self.function.operand(inner, 0))
            .filter(|&it| self.function.type_of(it) == ty)
    }

    fn simplify_address(&self) -> Option<Value> {
        let (&base, indices) = self.function.operands(self.inst).split_first()?;
        let stays = indices.iter().all(|&index| self.function.constants.is_zero(index));
        (stays && self.function.type_of(base) == self.ty()).then_some(base)
    }

    /// A value that arrives on every edge, other than from the phi itself, dominates it.
    fn simplify_phi(&self) -> Option<Value> {
        let inputs = self.function.incoming(self.inst).map(|(value, _)| value);
        let mut others = inputs.filter(|&value| value != self.inst.into());
        others.next().filter(|&first| others.all(|value| value == first))
    }
}

/// The bits of 1.0.
fn one(kind: FloatKind) -> u64 {
    match kind {
        FloatKind::Half => 0x3c00,
        FloatKind::BFloat => 0x3f80,
        FloatKind::Single => 1f32.to_bits().into(),
        FloatKind::Double => 1f64.to_bits(),
    }
}
