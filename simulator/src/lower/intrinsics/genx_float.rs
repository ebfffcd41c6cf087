//! GenX's exact float operations, and its conversions.

use super::table::{Family, row};
use super::{Meant, NamedCall, covered};
use crate::ir::{Flags, FloatPredicate};
use crate::lower::{LaneOp as L, Lowerer};

pub(super) const FAMILY: Family = Family {
    title: "GenX floats and conversions",
    introduction: "Results round to nearest even and keep denormals, whatever `%cr0` holds.",
    rows: &[
        row("genx.absf", "The absolute value.", |l, c| l.float_call(L::FAbs, c)),
        row("genx.fmin", "`llvm.minnum`.", |l, c| l.float_extremum(L::MinNum, c)),
        row("genx.fmax", "`llvm.maxnum`.", |l, c| l.float_extremum(L::MaxNum, c)),
        row("genx.sat", "Clamps to 0..1. NaN gives 0, and -0 either zero.", |l, c| l.saturate(c)),
        row("genx.rndd", "Rounds down.", |l, c| l.float_call(L::Floor, c)),
        row("genx.rndu", "Rounds up.", |l, c| l.float_call(L::Ceil, c)),
        row("genx.rndz", "Rounds toward zero.", |l, c| l.float_call(L::RoundToZero, c)),
        row("genx.rnde", "Rounds to even.", |l, c| l.float_call(L::RoundToEven, c)),
        row("genx.frc", "`a - floor(a)`; open where that is inexact.", |l, c| l.fraction(c)),
        row("genx.ieee.div", "`fdiv`.", |l, c| l.float_call(L::FDiv, c)),
        row("genx.ieee.sqrt", "`llvm.sqrt`.", |l, c| l.float_call(L::Sqrt, c)),
        row("genx.fptosi.sat", "`llvm.fptosi.sat`.", |l, c| {
            l.float_conversion(L::FloatToSignedSat, c)
        }),
        row("genx.fptoui.sat", "`llvm.fptoui.sat`.", |l, c| {
            l.float_conversion(L::FloatToUnsignedSat, c)
        }),
        row("genx.bf.cvt", "Between `float` and the bits of a `bfloat`.", |l, c| {
            l.short_float_conversion(32, c)
        }),
        row("vc.internal.cast.{to,from}.bf16", "The same.", |l, c| l.short_float_conversion(32, c)),
        row("genx.qf.cvt", "Between `half` and the bits of an 8-bit E5M2 float.", |l, c| {
            l.short_float_conversion(16, c)
        }),
    ],
};

impl<'a> Lowerer<'a, '_> {
    /// The result may have another type than the operands.
    fn float_extremum(&mut self, op: L, call: NamedCall<'a>) -> Meant<'a> {
        let (chosen, from) = (self.float_call(op, call)?, self.type_of(call.arguments[0]));
        if from == call.ty {
            return Ok(chosen);
        }
        covered(call.ty.is_float())?;
        Ok(self.float_lanes(L::FResize, Flags::empty(), [from, call.ty], &chosen)?.into())
    }

    fn saturate(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let value = self.floats(call.arguments, 1)?[0];
        let (zero, one) = (self.number(value, 0), self.float_one(value));
        let [positive, large] = [zero, one].map(|bound| {
            self.lanewise(L::FCmp(FloatPredicate::Ogt), call.flags, 1, &[value, bound])
        });
        let capped = self.select(large, one, value);
        let clamped = self.select(positive, capped, zero);
        let negative_zero = self.test_number(L::Eq, value, 1 << (value.bits - 1));
        let either_zero = self.lanewise(L::FCheck, Flags::NSZ, value.bits, &[zero]);
        let clamped = self.select(negative_zero, either_zero, clamped);
        Ok(self.fast_math_result(clamped.into(), call.ty, call.flags))
    }

    /// Only the fraction of a number between -1 and 0 can need rounding, which is not documented.
    fn fraction(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let value = self.floats(call.arguments, 1)?[0];
        let floor = self.apply(L::Floor, &[value]);
        let fraction = self.lanewise(L::FSub, call.flags, value.bits, &[value, floor]);
        let result = self.open_where(fraction, |this| {
            let again = this.apply(L::FAdd, &[fraction, floor]);
            this.test(L::FCmp(FloatPredicate::One), again, value)
        });
        Ok(result.into())
    }

    /// To or from the format that is the upper half of a float of `bits` bits.
    fn short_float_conversion(&mut self, bits: u32, call: NamedCall<'a>) -> Meant<'a> {
        let value = self.argument(call, 0)?;
        if value.bits == bits {
            return Ok(self.shortened(value).into());
        }
        covered(value.bits == bits / 2)?;
        let long = self.lengthened(value);
        Ok(self.quieted(long, Flags::empty()).into())
    }
}
