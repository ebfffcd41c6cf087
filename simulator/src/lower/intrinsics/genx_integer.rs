//! GenX's integer arithmetic, which works on exact values and then cuts or clamps them.

use super::table::{Family, row};
use super::{Meant, NamedCall, covered};
use crate::ir::{Flags, Lane};
use crate::lower::{LaneMap, LaneOp as L, Lowered, Lowerer, Reg};

pub(super) const FAMILY: Family = Family {
    title: "GenX integer arithmetic",
    introduction: "The exact result is cut to the result's type, or with `.sat` clamped to it. Of \
        two letters, the first\nsays whether the result is signed or unsigned and the second \
        whether the operands are. In plain\n`mul` and `mad` they say so of the two factors, as \
        Intel's back end reads them. A negated operand\nwraps as LLVM's `sub` does.",
    rows: &[
        row("genx.absi", "The absolute value. The most negative number stays as it is.", |l, c| {
            l.argument(c, 0).map(|value| l.magnitude(value, Flags::empty()).into())
        }),
        row("genx.{s,u}{min,max}", "The lesser or the greater.", |l, c| l.extremum(c)),
        row("genx.{s,u}{s,u}trunc.sat", "`a`", |l, c| l.saturated_value(c)),
        row("genx.{s,u}{s,u}add.sat", "`a + b`", |l, c| l.saturated_sum(c)),
        row("vc.internal.add.uus.sat", "`a + b`, where only `b` is signed.", |l, c| l.mixed_sum(c)),
        row("genx.add3", "`a + b + c`", |l, c| l.sum_of_three(c)),
        row("genx.{s,u}{s,u}add3.sat", "`a + b + c`", |l, c| l.saturated_sum_of_three(c)),
        row("genx.{s,u}{s,u}avg{,.sat}", "`(a + b + 1) >> 1`", |l, c| l.average(c)),
        row("genx.{s,u}{s,u}{mul,mad}", "`a * b`, and `a * b + c`.", |l, c| l.product(c)),
        row("genx.{s,u}{s,u}mul.sat", "`a * b`", |l, c| l.saturated_product(c)),
        row(
            "genx.{s,u}{s,u}shl{,.sat}",
            "`a << b`, by the low 5 bits of `b`, or 6 for a 64-bit result. With `.sat`, open \
             beyond 33 bits.",
            |l, c| l.shift_left(c),
        ),
        row("genx.{s,u}mulh", "The high 32 bits of `a * b`.", |l, c| {
            l.halves_of_product(c, 2).map(|[high, _]| high.into())
        }),
        row("genx.{s,u}imad", "The high and the low 32 bits of `a * b + c`.", |l, c| {
            l.halves_of_product(c, 3).map(|halves| l.gather(&halves))
        }),
        row(
            "genx.{s,u}madw",
            "The same, with the low bits in the first half of the lanes, the high in the second.",
            |l, c| l.wide_multiply_add(c),
        ),
        row("genx.addc", "The carry and `a + b`.", |l, c| l.with_carry(L::Add, c)),
        row("genx.subb", "The borrow and `a - b`.", |l, c| l.with_carry(L::Sub, c)),
        row(
            "genx.{s,u}{s,u}dp4a{,.sat}",
            "`a`, plus the products of the four bytes of `b` and of `c`.",
            |l, c| l.dot_product(c),
        ),
    ],
};

/// Whether each of the first two letters of the name says "signed".
fn signs(call: NamedCall<'_>) -> [bool; 2] {
    [call.choices[0] == "s", call.choices[1] == "s"]
}

impl<'a> Lowerer<'a, '_> {
    fn extended(&mut self, value: Reg, signed: bool, bits: u32) -> Reg {
        if signed { self.resize_signed(value, bits) } else { self.resize(value, bits) }
    }

    /// The first `N` arguments, of at most 32 bits, in 64.
    fn widened<const N: usize>(
        &mut self,
        call: NamedCall<'a>,
        signed: bool,
    ) -> Lowered<'a, [Reg; N]> {
        let args = self.alike(call.arguments, N)?;
        covered(args[0].bits <= 32)?;
        Ok(std::array::from_fn(|index| self.extended(args[index], signed, 64)))
    }

    /// An exact value, read as `signed` or not, clamped to the result's type.
    fn clamped(&mut self, value: Reg, signed: bool, call: NamedCall<'a>) -> Meant<'a> {
        let (bits, to_signed) = (self.shape(call.ty)?.bits, signs(call)[0]);
        covered(bits.max(value.bits) <= 64)?;
        let range = |bits: u32, signed: bool| {
            let size = 1i128 << (bits - u32::from(signed));
            (if signed { -size } else { 0 }, size - 1)
        };
        let ((least, most), (lowest, highest)) =
            (range(bits, to_signed), range(value.bits, signed));
        let mut value = value;
        if least > lowest {
            value = self.apply_number(L::SMax, value, least as u64);
        }
        if most < highest {
            value = self.apply_number(if signed { L::SMin } else { L::UMin }, value, most as u64);
        }
        Ok(self.extended(value, signed, bits).into())
    }

    /// Clamps if the name ends in `.sat`, and else cuts.
    fn fitted(&mut self, value: Reg, signed: bool, call: NamedCall<'a>) -> Meant<'a> {
        if call.choices[2] == ".sat" {
            return self.clamped(value, signed, call);
        }
        Ok(self.extended(value, signed, self.shape(call.ty)?.bits).into())
    }

    fn extremum(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let signed = signs(call)[0];
        let ops = if call.choices[1] == "min" { [L::UMin, L::SMin] } else { [L::UMax, L::SMax] };
        let chosen = self.int_call(ops[usize::from(signed)], call)?[0];
        self.fitted(chosen, signed, call)
    }

    fn saturated_value(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let value = self.argument(call, 0)?;
        self.clamped(value, signs(call)[1], call)
    }

    /// Saturating at the wider of the two types loses nothing that the result could hold.
    fn saturated_sum(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (args, [to_signed, signed]) = (self.alike(call.arguments, 2)?, signs(call));
        let bits = self.shape(call.ty)?.bits.max(args[0].bits);
        let args = [args[0], args[1]].map(|arg| self.extended(arg, signed, bits));
        let sum = self.apply(if signed { L::SAddSat } else { L::UAddSat }, &args);
        if to_signed || !signed {
            return self.clamped(sum, signed, call);
        }
        // A sum of signed numbers that is not negative always fits when read as unsigned.
        let negative = self.test_number(L::Slt, sum, 0);
        let (zero, wrapped) = (self.number(sum, 0), self.apply(L::Add, &args));
        let sum = self.select(negative, zero, wrapped);
        self.clamped(sum, false, call)
    }

    fn mixed_sum(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.alike(call.arguments, 2)?;
        let (negative, size) =
            (self.test_number(L::Slt, args[1], 0), self.magnitude(args[1], Flags::empty()));
        let [less, more] = [L::USubSat, L::UAddSat].map(|op| self.apply(op, &[args[0], size]));
        Ok(self.select(negative, less, more).into())
    }

    fn total(&mut self, terms: [Reg; 3]) -> Reg {
        let partial = self.apply(L::Add, &terms[..2]);
        self.apply(L::Add, &[partial, terms[2]])
    }

    /// Nothing says how it would widen, so it must not.
    fn sum_of_three(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (args, bits) = (self.alike(call.arguments, 3)?, self.shape(call.ty)?.bits);
        covered(bits <= args[0].bits)?;
        let sum = self.total([args[0], args[1], args[2]]);
        Ok(self.resize(sum, bits).into())
    }

    fn saturated_sum_of_three(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let sum = self.widened(call, signs(call)[1]).map(|terms| self.total(terms))?;
        self.clamped(sum, true, call)
    }

    fn average(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let [a, b] = self.widened(call, signs(call)[1])?;
        let one = self.number(a, 1);
        let sum = self.total([a, b, one]);
        let mean = self.apply(L::AShr, &[sum, one]);
        self.fitted(mean, true, call)
    }

    fn product(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (args, bits) = (self.alike(call.arguments, 2)?, self.shape(call.ty)?.bits);
        let factors = [0, 1].map(|index| self.extended(args[index], signs(call)[index], bits));
        let product = self.apply(L::Mul, &factors);
        if call.choices[2] == "mul" {
            return Ok(product.into());
        }
        let addend = self.argument(call, 2)?;
        covered((addend.lanes, addend.bits) == (product.lanes, bits))?;
        Ok(self.apply(L::Add, &[product, addend]).into())
    }

    fn saturated_product(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let signed = signs(call)[1];
        let product = self.widened::<2>(call, signed).map(|it| self.apply(L::Mul, &it))?;
        self.clamped(product, signed, call)
    }

    fn shift_left(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (args, signed) = (self.alike(call.arguments, 2)?, signs(call)[1]);
        let (bits, saturates) = (self.shape(call.ty)?.bits, call.choices[2] == ".sat");
        covered(!saturates || bits.max(args[0].bits) <= 32)?;
        let [value, amount] = [args[0], args[1]].map(|arg| self.extended(arg, signed, 64));
        let amount = self.apply_number(L::And, amount, if bits == 64 { 63 } else { 31 });
        let shifted = self.apply(L::Shl, &[value, amount]);
        let result = self.fitted(shifted, true, call)?[0];
        if !saturates {
            return Ok(result.into());
        }
        let result = self.open_where(result, |this| {
            let biased = this.apply_number(L::Add, shifted, 1 << 32);
            let limit = this.number(biased, 1 << 33);
            this.test(L::Ule, limit, biased)
        });
        Ok(result.into())
    }

    /// The high and low 32 bits of a product, plus the third argument if there are three.
    fn halves_of_product(&mut self, call: NamedCall<'a>, count: usize) -> Lowered<'a, [Reg; 2]> {
        let (args, signed) = (self.alike(call.arguments, count)?, signs(call)[0]);
        covered(args[0].bits == 32)?;
        let mut whole = self.widened::<2>(call, signed).map(|it| self.apply(L::Mul, &it))?;
        if let Some(&addend) = args.get(2) {
            let addend = self.extended(addend, signed, 64);
            whole = self.apply(L::Add, &[whole, addend]);
        }
        let high = self.apply_number(L::LShr, whole, 32);
        Ok([high, whole].map(|half| self.resize(half, 32)))
    }

    fn wide_multiply_add(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let ([high, low], shape) = (self.halves_of_product(call, 3)?, self.shape(call.ty)?);
        covered(shape.bits == 32 && shape.lanes >= 2 * low.lanes)?;
        let nothing = self.repeated(shape, Lane::Undef);
        let first = self.write(nothing, low, LaneMap::Run(0), None);
        Ok(self.write(first, high, LaneMap::Run(shape.lanes / 2), None).into())
    }

    fn with_carry(&mut self, op: L, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.alike(call.arguments, 2)?;
        let result = self.apply(op, &args);
        let carry = self.test(L::Ult, if op == L::Add { result } else { args[0] }, args[1]);
        let carry = self.resize(carry, result.bits);
        Ok(self.gather(&[carry, result]))
    }

    fn dot_product(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let (args, signed) = (self.alike(call.arguments, 3)?, signs(call)[1]);
        covered(args[0].bits == 32)?;
        let (lanes, mut sum) = (args[0].lanes, self.extended(args[0], signed, 64));
        let [b, c] = [args[1], args[2]].map(|arg| self.extended(arg.viewed_as(8), signed, 64));
        let products = self.apply(L::Mul, &[b, c]);
        for byte in 0..4 {
            let map = LaneMap::Listed(self.listed(lanes, |lane| 4 * lane + byte));
            let term = self.read(products, lanes, map);
            sum = self.apply(L::Add, &[sum, term]);
        }
        self.fitted(sum, true, call)
    }
}
