//! Computing instructions whose operands are all constants, a lane at a time.
//!
//! Flags are ignored, since the wrapped value refines the poison that they ask for. An undef
//! operand is taken as zero, unless the result can be anything. Undefined behaviour is not folded.

use smallvec::SmallVec;

use super::fold_float;
use super::site::Site;
use crate::ir::{BinaryOp, CastOp, ConstantLanes, IntPredicate, Intrinsic, Lane, Op, Type, Value};
use crate::passes::bitcast::bitcast_constant;
use crate::passes::region::MAX_LANES;

/// The width of the lanes of a type whose constants can be computed with.
fn foldable_width(ty: Type) -> Option<u32> {
    ty.lane_bits().filter(|&bits| bits <= 64 && ty.lanes() <= MAX_LANES)
}

impl Site<'_> {
    pub(super) fn fold(&mut self) -> Option<Value> {
        let (op, ty) = (self.op(), self.ty());
        let &first = self.function.operands(self.inst).first()?;
        if op == Op::Cast(CastOp::BitCast) {
            return self.fold_bitcast(first, ty);
        }
        let from = self.function.type_of(first);
        let (width, result_width) = (foldable_width(from)?, foldable_width(ty)?);
        match op {
            Op::Binary(op) if op.is_float() => {
                self.fold_lanes(|[a, b]| fold_float::binary(op, ty.float_kind()?, a, b))
            }
            Op::Binary(op) => self.fold_lanes(|[a, b]| binary(op, width, a, b)),
            Op::FNeg => self.fold_lanes(|[a]| {
                Some(a.bits().map_or(a, |bits| Lane::Bits(bits ^ 1 << (width - 1))))
            }),
            Op::ICmp(predicate) => self.fold_lanes(|[a, b]| Some(compare(predicate, width, a, b))),
            Op::FCmp(predicate) => {
                self.fold_lanes(|[a, b]| fold_float::compare(predicate, from.float_kind()?, a, b))
            }
            Op::Select => self.fold_lanes(|[c, a, b]| Some(if c == Lane::Bits(0) { b } else { a })),
            Op::Freeze => self.fold_lanes(|[a]| Some(Lane::Bits(a.bits().unwrap_or(0)))),
            Op::Cast(op) => self.fold_lanes(|[a]| match (op, a) {
                (_, Lane::Poison) | (CastOp::Trunc, _) => Some(a),
                (CastOp::ZExt, _) => Some(Lane::Bits(a.bits().unwrap_or(0))),
                (CastOp::SExt, _) => Some(Lane::Bits(a.signed(width).unwrap_or(0) as u64)),
                _ => fold_float::cast(op, (from, width), (ty, result_width), a),
            }),
            Op::Intrinsic(reduction @ (Intrinsic::Any | Intrinsic::All))
                if ty == from.element() && width == 1 =>
            {
                let mut lanes = self.function.constants.lanes(first)?.iter();
                let is_set = |lane| lane == Lane::Bits(1);
                let holds =
                    if reduction == Intrinsic::Any { lanes.any(is_set) } else { lanes.all(is_set) };
                Some(if holds { Value::TRUE } else { Value::FALSE })
            }
            _ => None,
        }
    }

    /// Applies `compute` to each lane of the operands. A scalar operand stands for every lane.
    fn fold_lanes<const N: usize>(
        &mut self,
        compute: impl Fn([Lane; N]) -> Option<Lane>,
    ) -> Option<Value> {
        let mut operands = [ConstantLanes::Listed(&[]); N];
        for (index, lanes) in operands.iter_mut().enumerate() {
            *lanes = self.function.constants.lanes(self.operand(index))?;
        }
        let ty = self.ty();
        let mut lanes = SmallVec::<Lane, 64>::new();
        // GenX's poison may have replaced an undef, of which `zext` or `and` defines some bits.
        let weaken = |lane| if self.is_genx && lane == Lane::Poison { Lane::Undef } else { lane };
        for lane in 0..ty.lanes() as usize {
            lanes.push(compute(operands.map(|it| weaken(it.get(lane.min(it.count() - 1)))))?);
        }
        Some(self.function.constants.from_lanes(ty, lanes.iter().copied()))
    }

    /// A constant's bits as `ty`. A lane that is only partly undefined has zeros in those parts.
    pub(super) fn fold_bitcast(&mut self, value: Value, ty: Type) -> Option<Value> {
        bitcast_constant(self.function, value, ty, self.module.layout.is_big_endian())
    }
}

/// A lane as an unsigned and as a signed number.
fn numbers(lane: Lane, width: u32) -> (u64, i64) {
    (lane.bits().unwrap_or(0), lane.signed(width).unwrap_or(0))
}

fn binary(op: BinaryOp, width: u32, left: Lane, right: Lane) -> Option<Lane> {
    use BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
    let ((a, signed_a), (b, signed_b)) = (numbers(left, width), numbers(right, width));
    let overflows = signed_b == -1 && a == 1 << (width - 1);
    Some(Lane::Bits(match op {
        UDiv | URem | SDiv | SRem if b == 0 => return None,
        SDiv | SRem if overflows => return None,
        _ if left == Lane::Poison || right == Lane::Poison => return Some(Lane::Poison),
        Add | Sub | Xor if left == Lane::Undef || right == Lane::Undef => return Some(Lane::Undef),
        Shl | LShr | AShr if b >= width.into() => return Some(Lane::Poison),
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UDiv => a / b,
        URem => a % b,
        SDiv => (signed_a / signed_b) as u64,
        SRem => (signed_a % signed_b) as u64,
        Shl => a << b,
        LShr => a >> b,
        AShr => (signed_a >> b) as u64,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        _ => return None,
    }))
}

fn compare(predicate: IntPredicate, width: u32, left: Lane, right: Lane) -> Lane {
    if left == Lane::Poison || right == Lane::Poison {
        return Lane::Poison;
    }
    let ((a, signed_a), (b, signed_b)) = (numbers(left, width), numbers(right, width));
    let holds = match predicate {
        IntPredicate::Eq => a == b,
        IntPredicate::Ne => a != b,
        IntPredicate::Ugt => a > b,
        IntPredicate::Uge => a >= b,
        IntPredicate::Ult => a < b,
        IntPredicate::Ule => a <= b,
        IntPredicate::Sgt => signed_a > signed_b,
        IntPredicate::Sge => signed_a >= signed_b,
        IntPredicate::Slt => signed_a < signed_b,
        IntPredicate::Sle => signed_a <= signed_b,
    };
    Lane::Bits(holds.into())
}
