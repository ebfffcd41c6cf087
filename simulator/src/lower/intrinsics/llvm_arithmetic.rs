//! LLVM's arithmetic intrinsics.

use super::table::{Family, plain};
use super::{MISTYPED, Meant, NamedCall, covered};
use crate::ir::{Flags, FloatPredicate, Value};
use crate::lower::{LaneOp as L, Lowerer, Reading, Reg};

pub(super) const FAMILY: Family = Family {
    title: "LLVM arithmetic",
    introduction: "As LLVM's language reference defines them. `fmuladd` may be fused or not.",
    rows: &[
        plain("abs", |l, c| l.abs(c)),
        plain("smin", |l, c| l.int_call(L::SMin, c)),
        plain("smax", |l, c| l.int_call(L::SMax, c)),
        plain("umin", |l, c| l.int_call(L::UMin, c)),
        plain("umax", |l, c| l.int_call(L::UMax, c)),
        plain("scmp", |l, c| l.three_way(L::Slt, c)),
        plain("ucmp", |l, c| l.three_way(L::Ult, c)),
        plain("sadd.sat", |l, c| l.int_call(L::SAddSat, c)),
        plain("uadd.sat", |l, c| l.int_call(L::UAddSat, c)),
        plain("ssub.sat", |l, c| l.int_call(L::SSubSat, c)),
        plain("usub.sat", |l, c| l.int_call(L::USubSat, c)),
        plain("sshl.sat", |l, c| l.saturating_shift(L::AShr, c)),
        plain("ushl.sat", |l, c| l.saturating_shift(L::LShr, c)),
        plain("sadd.with.overflow", |l, c| l.with_overflow(L::Add, L::SAddSat, c)),
        plain("uadd.with.overflow", |l, c| l.with_overflow(L::Add, L::UAddSat, c)),
        plain("ssub.with.overflow", |l, c| l.with_overflow(L::Sub, L::SSubSat, c)),
        plain("usub.with.overflow", |l, c| l.with_overflow(L::Sub, L::USubSat, c)),
        plain("smul.with.overflow", |l, c| l.with_overflow(L::Mul, L::SMulOverflows, c)),
        plain("umul.with.overflow", |l, c| l.with_overflow(L::Mul, L::UMulOverflows, c)),
        plain("bitreverse", |l, c| l.int_call(L::ReverseBits, c)),
        plain("bswap", |l, c| l.int_call(L::SwapBytes, c)),
        plain("ctpop", |l, c| l.int_call(L::CountOnes, c)),
        plain("ctlz", |l, c| l.count_zeros(L::LeadingZeros, c)),
        plain("cttz", |l, c| l.count_zeros(L::TrailingZeros, c)),
        plain("fshl", |l, c| l.int_call(L::FunnelLeft, c)),
        plain("fshr", |l, c| l.int_call(L::FunnelRight, c)),
        plain("fabs", |l, c| l.float_call(L::FAbs, c)),
        plain("copysign", |l, c| l.float_call(L::CopySign, c)),
        plain("canonicalize", |l, c| l.canonicalize(c)),
        plain("is.fpclass", |l, c| l.float_class(c)),
        plain("sqrt", |l, c| l.float_call(L::Sqrt, c)),
        plain("fma", |l, c| l.float_call(L::Fma, c)),
        plain("fmuladd", |l, c| l.multiply_add(c)),
        plain("ldexp", |l, c| l.times_power_of_two(c)),
        plain("minnum", |l, c| l.float_call(L::MinNum, c)),
        plain("maxnum", |l, c| l.float_call(L::MaxNum, c)),
        plain("minimum", |l, c| l.float_call(L::Minimum, c)),
        plain("maximum", |l, c| l.float_call(L::Maximum, c)),
        plain("minimumnum", |l, c| l.ignoring_nan(L::Minimum, c)),
        plain("maximumnum", |l, c| l.ignoring_nan(L::Maximum, c)),
        plain("floor", |l, c| l.float_call(L::Floor, c)),
        plain("ceil", |l, c| l.float_call(L::Ceil, c)),
        plain("trunc", |l, c| l.float_call(L::RoundToZero, c)),
        plain("round", |l, c| l.float_call(L::RoundAway, c)),
        plain("{roundeven,rint,nearbyint}", |l, c| l.float_call(L::RoundToEven, c)),
        plain("{lround,llround}", |l, c| l.rounded_integer(L::RoundAway, c)),
        plain("{lrint,llrint}", |l, c| l.rounded_integer(L::RoundToEven, c)),
        plain("fptosi.sat", |l, c| l.float_conversion(L::FloatToSignedSat, c)),
        plain("fptoui.sat", |l, c| l.float_conversion(L::FloatToUnsignedSat, c)),
    ],
};

/// Whether the second argument makes the one awkward operand poison.
fn poisons_edge(call: NamedCall<'_>) -> bool {
    call.arguments.get(1) == Some(&Value::TRUE)
}

impl<'a> Lowerer<'a, '_> {
    fn abs(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let value = self.argument(call, 0)?;
        let flags = if poisons_edge(call) { Flags::NSW } else { Flags::empty() };
        Ok(self.magnitude(value, flags).into())
    }

    /// The absolute value; `flags` apply to the negation.
    pub(super) fn magnitude(&mut self, value: Reg, flags: Flags) -> Reg {
        let zero = self.number(value, 0);
        let negated = self.lanewise(L::Sub, flags, value.bits, &[zero, value]);
        self.apply(L::SMax, &[value, negated])
    }

    fn count_zeros(&mut self, op: L, call: NamedCall<'a>) -> Meant<'a> {
        let value = self.argument(call, 0)?;
        let count = self.apply(op, &[value]);
        if !poisons_edge(call) {
            return Ok(count.into());
        }
        let nonzero = self.test_number(L::Ne, value, 0);
        Ok(self.poison_unless(nonzero, count).into())
    }

    /// `detector` is the saturating operation, or the test that tells an overflow.
    fn with_overflow(&mut self, op: L, detector: L, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.alike(call.arguments, 2)?;
        let wrapped = self.apply(op, &args);
        let overflows = if op == L::Mul {
            self.test(detector, args[0], args[1])
        } else {
            let saturated = self.apply(detector, &args);
            self.test(L::Ne, wrapped, saturated)
        };
        Ok(self.gather(&[wrapped, overflows]))
    }

    /// -1, 0 or 1.
    fn three_way(&mut self, less: L, call: NamedCall<'a>) -> Meant<'a> {
        let (args, bits) = (self.alike(call.arguments, 2)?, self.shape(call.ty)?.bits);
        let tests = [self.test(less, args[1], args[0]), self.test(less, args[0], args[1])];
        let counts = tests.map(|test| self.resize(test, bits));
        Ok(self.apply(L::Sub, &counts).into())
    }

    /// A left shift overflows unless the right shift `back` undoes it.
    fn saturating_shift(&mut self, back: L, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.alike(call.arguments, 2)?;
        let shifted = self.apply(L::Shl, &args);
        let restored = self.apply(back, &[shifted, args[1]]);
        let fits = self.test(L::Eq, restored, args[0]);
        let mut limit = self.number(shifted, u64::MAX);
        if back == L::AShr {
            let sign = self.apply_number(L::AShr, args[0], u64::from(shifted.bits - 1));
            let largest = self.apply_number(L::LShr, limit, 1);
            limit = self.apply(L::Xor, &[largest, sign]);
        }
        Ok(self.select(fits, shifted, limit).into())
    }

    fn multiply_add(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.floats(call.arguments, 3)?;
        if self.reading == Reading::Literal {
            return self.float_call(L::Fma, call);
        }
        let product = self.lanewise(L::FusibleMul, call.flags, args[0].bits, &args[..2]);
        Ok(self.lanewise(L::FAdd, call.flags, product.bits, &[product, args[2]]).into())
    }

    fn canonicalize(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let value = self.floats(call.arguments, 1)?[0];
        Ok(self.quieted(value, call.flags).into())
    }

    fn float_class(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (value, classes) = (self.argument(call, 0)?, self.setting(call, 1)?);
        let kind = self.type_of(call.arguments[0]).float_kind().ok_or(MISTYPED)?;
        Ok(self.is_float_class(value, kind, classes.into()).into())
    }

    /// Each NaN gives way to the other operand, signalling or not.
    fn ignoring_nan(&mut self, op: L, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.floats(call.arguments, 2)?;
        let numbers = [(args[0], args[1]), (args[1], args[0])].map(|(own, other)| {
            let is_nan = self.lanewise(L::FCmp(FloatPredicate::Uno), call.flags, 1, &[own, own]);
            self.select(is_nan, other, own)
        });
        Ok(self.lanewise(op, call.flags, numbers[0].bits, &numbers).into())
    }

    /// The product is exact in a double, so a half or float is rounded only once.
    fn times_power_of_two(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        const BEYOND_ANY_FLOAT: u64 = 400;
        let (value, power) = (self.floats(call.arguments, 1)?[0], self.argument(call, 1)?);
        let exact_flags = Flags::NNAN | Flags::NINF | Flags::NSZ;
        covered(value.bits < 64 && power.lanes == value.lanes && exact_flags.contains(call.flags))?;
        let power = self.resize_signed(power, 64);
        let power = self.apply_number(L::SMin, power, BEYOND_ANY_FLOAT);
        let power = self.apply_number(L::SMax, power, BEYOND_ANY_FLOAT.wrapping_neg());
        let exponent = self.apply_number(L::Add, power, 1023);
        let factor = self.apply_number(L::Shl, exponent, 52);
        let wide = self.lanewise(L::FResize, call.flags, 64, &[value]);
        let product = self.apply(L::FMul, &[wide, factor]);
        Ok(self.lanewise(L::FResize, call.flags, value.bits, &[product]).into())
    }

    /// Any integer if the result does not fit.
    fn rounded_integer(&mut self, rounding: L, call: NamedCall<'a>) -> Meant<'a> {
        let value = self.floats(call.arguments, 1)?[0];
        let whole = self.apply(rounding, &[value]);
        let bits = self.shape(call.ty)?.bits;
        let integer = self.lanewise(L::FloatToSigned, Flags::empty(), bits, &[whole]);
        if self.reading != Reading::Literal {
            // Poison allows the most, and an operand that is poison must stay so.
            return Ok(integer.into());
        }
        Ok(self.apply(L::Freeze, &[integer]).into())
    }
}
