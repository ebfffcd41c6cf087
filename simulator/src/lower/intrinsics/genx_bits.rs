//! GenX's operations on bits and bit fields.

use super::table::{Family, row};
use super::{Meant, NamedCall, covered};
use crate::lower::{LaneOp as L, Lowered, Lowerer, Reg};

pub(super) const FAMILY: Family = Family {
    title: "GenX bit operations",
    introduction: "A field's width and offset are taken modulo 32.",
    rows: &[
        row("genx.bfrev", "The bits in reverse.", |l, c| l.int_call(L::ReverseBits, c)),
        row("genx.cbit", "How many bits are set.", |l, c| {
            let count = l.int_call(L::CountOnes, c)?[0];
            l.as_result(count, c)
        }),
        row("genx.lzd", "The leading zeros; 32 of zero.", |l, c| {
            l.dword(c).map(|value| l.apply(L::LeadingZeros, &[value]).into())
        }),
        row("genx.fbl", "The trailing zeros; -1 of zero.", |l, c| {
            l.dword(c).map(|value| l.first_bit(L::TrailingZeros, value).into())
        }),
        row(
            "genx.{s,u}fbh",
            "The leading zeros, or with `s` the leading bits that equal the sign; -1 if all do.",
            |l, c| l.highest_bit(c),
        ),
        row("genx.{rol,ror}", "`a` rotated left or right by `b`.", |l, c| l.rotated(c)),
        row(
            "genx.{s,u}bfe",
            "The field of width `a` at offset `b` in `c`, with or without its sign.",
            |l, c| l.extracted_field(c),
        ),
        row("genx.bfi", "`d`, with `c` in the field of width `a` at offset `b`.", |l, c| {
            l.inserted_field(c)
        }),
        row("genx.bfn", "Each bit is bit `a + 2b + 4c` of the table `d`.", |l, c| {
            let (args, table) = (l.alike(c.arguments, 3)?, l.immediate(c.argument(3)?)?);
            let bits = l.truth_table(&args, table as u8);
            l.as_result(bits, c)
        }),
    ],
};

impl<'a> Lowerer<'a, '_> {
    fn as_result(&mut self, value: Reg, call: NamedCall<'a>) -> Meant<'a> {
        Ok(self.resize(value, self.shape(call.ty)?.bits).into())
    }

    /// The first argument, which the hardware takes only in 32 bits.
    fn dword(&mut self, call: NamedCall<'a>) -> Lowered<'a, Reg> {
        let value = self.argument(call, 0)?;
        covered(value.bits == 32).map(|()| value)
    }

    fn first_bit(&mut self, count: L, value: Reg) -> Reg {
        let (count, none) = (self.apply(count, &[value]), self.number(value, u64::MAX));
        let is_zero = self.test_number(L::Eq, value, 0);
        self.select(is_zero, none, count)
    }

    fn highest_bit(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let mut value = self.dword(call)?;
        if call.choices[0] == "s" {
            let sign = self.apply_number(L::AShr, value, 31);
            value = self.apply(L::Xor, &[value, sign]);
        }
        Ok(self.first_bit(L::LeadingZeros, value).into())
    }

    fn rotated(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.alike(call.arguments, 2)?;
        let op = if call.choices[0] == "rol" { L::FunnelLeft } else { L::FunnelRight };
        let rotated = self.apply(op, &[args[0], args[0], args[1]]);
        self.as_result(rotated, call)
    }

    /// The width and the offset, and the arguments that follow them.
    fn field(&mut self, call: NamedCall<'a>, count: usize) -> Lowered<'a, [Reg; 4]> {
        self.dword(call)?;
        let args = self.alike(call.arguments, count)?;
        let [width, offset] = [0, 1].map(|index| self.apply_number(L::And, args[index], 31));
        Ok([width, offset, args[2], args[count - 1]])
    }

    /// The lowest `width` bits.
    fn low_bits(&mut self, width: Reg) -> Reg {
        let ones = self.number(width, u64::MAX);
        let high = self.apply(L::Shl, &[ones, width]);
        self.not(high)
    }

    fn extracted_field(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let ([width, offset, value, _], signed) = (self.field(call, 3)?, call.choices[0] == "s");
        let shifted = self.apply(if signed { L::AShr } else { L::LShr }, &[value, offset]);
        let mask = self.low_bits(width);
        let field = self.apply(L::And, &[shifted, mask]);
        if !signed {
            return Ok(field.into());
        }
        // Flipping the top bit and taking it away again spreads it upward.
        let below = self.apply_number(L::LShr, mask, 1);
        let top = self.apply(L::Xor, &[mask, below]);
        let flipped = self.apply(L::Xor, &[field, top]);
        Ok(self.apply(L::Sub, &[flipped, top]).into())
    }

    fn inserted_field(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        let [width, offset, new, old] = self.field(call, 4)?;
        let mask = self.low_bits(width);
        let [mask, new] = [mask, new].map(|value| self.apply(L::Shl, &[value, offset]));
        Ok(self.bitwise_choice(mask, new, old).into())
    }

    /// The bits of `if_set` where `mask` has ones, and of `if_clear` elsewhere.
    fn bitwise_choice(&mut self, mask: Reg, if_set: Reg, if_clear: Reg) -> Reg {
        let inverse = self.not(mask);
        let parts = [self.apply(L::And, &[mask, if_set]), self.apply(L::And, &[inverse, if_clear])];
        self.apply(L::Or, &parts)
    }

    /// An input that the table ignores is not read, so it may be undef.
    fn truth_table(&mut self, inputs: &[Reg], table: u8) -> Reg {
        let (&last, rest) = inputs.split_last().expect("an input");
        let half = 1 << rest.len();
        let [low, high] = [table, table >> half].map(|entries| entries & ((1 << half) - 1));
        let part = |this: &mut Self, entries: u8| match rest {
            [] => this.number(last, u64::from(entries).wrapping_neg()),
            _ => this.truth_table(rest, entries),
        };
        let if_clear = part(self, low);
        if low == high {
            return if_clear;
        }
        let if_set = part(self, high);
        self.bitwise_choice(last, if_set, if_clear)
    }
}
