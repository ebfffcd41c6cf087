//! LLVM's reductions, and its intrinsics that move lanes.

use super::table::{Family, plain};
use super::{MISTYPED, Meant, NamedCall, covered};
use crate::ir::Flags;
use crate::lower::{LaneMap, LaneOp as L, Lowerer, Primitive};

pub(super) const FAMILY: Family = Family {
    title: "LLVM vectors",
    introduction: "As LLVM's language reference defines them, on vectors of fixed length.",
    rows: &[
        plain("{,experimental.}vector.reduce.add", |l, c| l.reduction(L::Add, c)),
        plain("{,experimental.}vector.reduce.mul", |l, c| l.reduction(L::Mul, c)),
        plain("{,experimental.}vector.reduce.and", |l, c| l.reduction(L::And, c)),
        plain("{,experimental.}vector.reduce.or", |l, c| l.reduction(L::Or, c)),
        plain("{,experimental.}vector.reduce.xor", |l, c| l.reduction(L::Xor, c)),
        plain("{,experimental.}vector.reduce.smin", |l, c| l.reduction(L::SMin, c)),
        plain("{,experimental.}vector.reduce.smax", |l, c| l.reduction(L::SMax, c)),
        plain("{,experimental.}vector.reduce.umin", |l, c| l.reduction(L::UMin, c)),
        plain("{,experimental.}vector.reduce.umax", |l, c| l.reduction(L::UMax, c)),
        plain("vector.reduce.fmin", |l, c| l.float_reduction(L::MinNum, c)),
        plain("vector.reduce.fmax", |l, c| l.float_reduction(L::MaxNum, c)),
        plain("vector.reduce.fminimum", |l, c| l.float_reduction(L::Minimum, c)),
        plain("vector.reduce.fmaximum", |l, c| l.float_reduction(L::Maximum, c)),
        plain("vector.reduce.fadd", |l, c| l.accumulation(L::FAdd, c)),
        plain("vector.reduce.fmul", |l, c| l.accumulation(L::FMul, c)),
        plain("{,experimental.}vector.reverse", |l, c| l.reversed(c)),
        plain("{,experimental.}vector.extract", |l, c| l.subvector(c)),
        plain("{,experimental.}vector.insert", |l, c| l.with_subvector(c)),
        plain("{,experimental.}vector.interleave2", |l, c| l.interleaved(c)),
        plain("{,experimental.}vector.deinterleave2", |l, c| l.deinterleaved(c)),
        plain("{,experimental.}stepvector", |l, c| Ok(l.table(l.shape(c.ty)?, |i| i).into())),
        plain("get.active.lane.mask", |l, c| l.active_lanes(c)),
    ],
};

impl<'a> Lowerer<'a, '_> {
    /// All lanes combined in any order.
    fn reduction(&mut self, op: L, call: NamedCall<'a>) -> Meant<'a> {
        let vector = self.argument(call, 0)?;
        Ok(self.reduce(op, call.flags, vector).into())
    }

    fn float_reduction(&mut self, op: L, call: NamedCall<'a>) -> Meant<'a> {
        self.floats(call.arguments, 1)?;
        self.reduction(op, call)
    }

    /// A start value and all lanes combined in order.
    fn accumulation(&mut self, op: L, call: NamedCall<'a>) -> Meant<'a> {
        let start = self.floats(call.arguments, 1)?[0];
        let vector = self.floats(&call.arguments[1..], 1)?[0];
        covered(start.bits == vector.bits)?;
        let total = (0..vector.lanes).fold(start, |total, index| {
            let lane = self.slice(vector, index, 1);
            self.lanewise(op, call.flags, vector.bits, &[total, lane])
        });
        Ok(total.into())
    }

    fn reversed(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let vector = self.argument(call, 0)?;
        let map = self.listed(vector.lanes, |i| vector.lanes - 1 - i);
        Ok(self.read(vector, vector.lanes, LaneMap::Listed(map)).into())
    }

    fn subvector(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (vector, first) = (self.argument(call, 0)?, self.setting(call, 1)?);
        covered(first.saturating_add(call.ty.lanes()) <= vector.lanes)?;
        Ok(self.slice(vector, first, call.ty.lanes()).into())
    }

    fn with_subvector(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let ([vector, part], first) = (self.operands(call.arguments)?, self.setting(call, 2)?);
        covered(first.saturating_add(part.lanes) <= vector.lanes && part.bits == vector.bits)?;
        Ok(self.write(vector, part, LaneMap::Run(first), None).into())
    }

    fn interleaved(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.alike(call.arguments, 2)?;
        let (sources, lanes) = ([args[0], args[1]], args[0].lanes);
        let dst = self.fresh(2 * lanes, args[0].bits);
        let map = self.listed(2 * lanes, |i| i % 2 * lanes + i / 2);
        self.emit(Primitive::Shuffle { dst, sources, map });
        Ok(dst.into())
    }

    fn deinterleaved(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let vector = self.argument(call, 0)?;
        let lanes = Some(vector.lanes / 2).filter(|&lanes| lanes > 0).ok_or(MISTYPED)?;
        let halves = [0, 1].map(|odd| {
            self.read(vector, lanes, LaneMap::Listed(self.listed(lanes, |i| 2 * i + odd)))
        });
        Ok(self.gather(&halves))
    }

    /// Lane `i` is `base + i < count`, with no wrapping.
    fn active_lanes(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.alike(call.arguments, 2)?;
        covered(args[0].lanes == 1)?;
        let left = self.apply(L::USubSat, &[args[1], args[0]]);
        let left = self.resize(left, 64);
        let numbers = self.table(crate::lower::Reg { lanes: call.ty.lanes(), ..left }, |i| i);
        Ok(self.lanewise(L::Ult, Flags::empty(), 1, &[numbers, left]).into())
    }
}
