//! Moving the constants that are added to an index to the end of its computation, where an
//! indirect operand takes them as its displacement.

use super::site::Site;
use super::{Rewrite, Rule};
use crate::ir::{BinaryOp, CastOp, Intrinsic, Op, Use, Value};
use crate::passes::region::KnownBits;

/// How many instructions of an index are looked at in one go.
const LONGEST_CHAIN: usize = 16;

/// One instruction as `operand * scale + addend`, modulo the width of its result.
struct Step {
    operand: Value,
    scale: i64,
    addend: i64,
}

impl Site<'_> {
    /// `(x + 1) * 4` becomes `x * 4 + 4`. No flag is kept, since the new steps may wrap where the
    /// old ones did not.
    pub(super) fn sink_add(&mut self) -> Rewrite {
        let Step { operand: mut base, mut scale, mut addend } = self.step(self.inst.into())?;
        let mut hides_addend = false;
        for _ in 0..LONGEST_CHAIN {
            let Some(step) = self.step(base) else { break };
            hides_addend |= step.addend != 0;
            addend = addend.wrapping_add(step.addend.wrapping_mul(scale));
            scale = scale.wrapping_mul(step.scale);
            base = step.operand;
        }
        if !hides_addend || !self.function.uses(self.inst).any(|found| self.is_index(found)) {
            return None;
        }
        let ty = self.ty();
        let builder = &mut self.builder();
        let base = builder.cast(CastOp::Trunc, base, ty);
        let scaled = match scale as u64 & (u64::MAX >> (64 - ty.int_bits()?)) {
            1 => base,
            scale if scale.is_power_of_two() => {
                builder.binary_int(BinaryOp::Shl, base, scale.trailing_zeros().into())
            }
            _ => builder.binary_int(BinaryOp::Mul, base, scale),
        };
        Some((Rule::SinkAdd, builder.binary_int(BinaryOp::Add, scaled, addend)))
    }

    #[inline]
    fn step(&self, value: Value) -> Option<Step> {
        let f = &*self.function;
        let inst = value.as_inst()?;
        let (op, operand, constant) = match (f.op(inst), f.operands(inst)) {
            (Op::Binary(op), &[operand, constant]) => (op, operand, f.constants.as_int(constant)?),
            (Op::Cast(CastOp::Trunc), &[operand]) => (BinaryOp::Add, operand, 0),
            _ => return None,
        };
        let ty = f.type_of(operand);
        let width = ty.int_bits().filter(|&bits| bits <= 64 && !ty.is_vector())?;
        let (scale, addend) = match op {
            BinaryOp::Add => (1, constant),
            BinaryOp::Sub => (1, constant.wrapping_neg()),
            BinaryOp::Or if KnownBits::of(f, operand).possible & constant as u64 == 0 => {
                (1, constant)
            }
            BinaryOp::Mul => (constant, 0),
            BinaryOp::Shl if (0..width.into()).contains(&constant) => (1 << constant, 0),
            _ => return None,
        };
        Some(Step { operand, scale, addend })
    }

    fn is_index(&self, found: Use) -> bool {
        matches!(
            (self.function.op(found.user), found.index),
            (Op::Intrinsic(Intrinsic::RdRegion), 4)
                | (Op::Intrinsic(Intrinsic::WrRegion), 5)
                | (Op::ExtractElement, 1)
                | (Op::InsertElement, 2)
        )
    }
}
