//! Floats that are the upper half of a longer format, as `bfloat` is of `float`.
//!
//! They are computed in the longer format and rounded again. For the basic operations that is
//! exact, because the longer one has more than twice their precision.

use super::intrinsics::OTHER_FORM;
use super::{LaneMap, LaneOp as L, Lowered, Lowerer, Reg};
use crate::ir::{Flags, FloatKind, FloatPredicate, Lane, Type};

pub(super) fn is_bfloat(ty: Type) -> bool {
    ty.float_kind() == Some(FloatKind::BFloat)
}

impl<'a> Lowerer<'a, '_> {
    /// The same number in the longer format.
    pub(super) fn lengthened(&mut self, short: Reg) -> Reg {
        let long = self.resize(short, 2 * short.bits);
        self.apply_number(L::Shl, long, short.bits.into())
    }

    /// The same number, but a NaN becomes one that arithmetic made.
    pub(super) fn quieted(&mut self, value: Reg, flags: Flags) -> Reg {
        let one = self.float_one(value);
        self.lanewise(L::FMul, flags, value.bits, &[value, one])
    }

    fn upper_half(&mut self, long: Reg) -> Reg {
        let map = LaneMap::Listed(self.listed(long.lanes, |lane| 2 * lane + 1));
        self.read(long.viewed_as(long.bits / 2), long.lanes, map)
    }

    /// The nearest number in the shorter format, ties to even.
    pub(super) fn shortened(&mut self, long: Reg) -> Reg {
        let half = long.bits / 2;
        let upper = self.apply_number(L::LShr, long, half.into());
        let odd = self.apply_number(L::And, upper, 1);
        let bias = self.apply_number(L::Add, odd, (1 << (half - 1)) - 1);
        let rounded = self.apply(L::Add, &[long, bias]);
        let (is_nan, nan) = (
            self.test(L::FCmp(FloatPredicate::Uno), long, long),
            self.quieted(long, Flags::empty()),
        );
        let result = self.select(is_nan, nan, rounded);
        self.upper_half(result)
    }

    /// A double as a float that rounds to a `bfloat` as the double itself would: if it is inexact,
    /// the neighbour whose last bit is set.
    fn narrowed_to_odd(&mut self, double: Reg, flags: Flags) -> Reg {
        let near = self.lanewise(L::FResize, flags, 32, &[double]);
        let back = self.lanewise(L::FResize, Flags::empty(), 64, &[near]);
        let [back, double] = [back, double].map(|value| self.apply(L::FAbs, &[value]));
        let [overshot, inexact] = [FloatPredicate::Ogt, FloatPredicate::One].map(|predicate| {
            let holds = self.test(L::FCmp(predicate), back, double);
            self.resize(holds, 32)
        });
        let toward_zero = self.apply(L::Sub, &[near, overshot]);
        self.apply(L::Or, &[toward_zero, inexact])
    }

    /// An operation with a `bfloat` among its operands or as its result.
    pub(super) fn bfloat_operation(
        &mut self,
        op: L,
        flags: Flags,
        [from, to]: [Type; 2],
        args: &[Reg],
    ) -> Lowered<'a, Reg> {
        let (mut long, bits) = ([args[0]; 3], self.shape(to)?.bits);
        let long = &mut long[..args.len()];
        if is_bfloat(from) {
            long.iter_mut().zip(args).for_each(|(long, &arg)| *long = self.lengthened(arg));
        }
        let exact = match op {
            L::FResize if bits == 32 => return Ok(self.quieted(long[0], flags)),
            _ if !is_bfloat(to) => return Ok(self.lanewise(op, flags, bits, long)),
            L::FNeg | L::FAbs | L::CopySign | L::FCheck => {
                let result = self.lanewise(op, flags, 32, long);
                return Ok(self.upper_half(result));
            }
            L::FResize if long[0].bits == 32 => self.quieted(long[0], flags),
            L::FResize if long[0].bits == 64 => self.narrowed_to_odd(long[0], flags),
            L::UnsignedToFloat | L::SignedToFloat if long[0].bits <= 53 => {
                let double = self.lanewise(op, flags, 64, long);
                self.narrowed_to_odd(double, Flags::empty())
            }
            // These would be rounded twice.
            L::UnsignedToFloat | L::SignedToFloat | L::Fma => return Err(OTHER_FORM),
            _ => self.lanewise(op, flags, 32, long),
        };
        let result = self.shortened(exact);
        let rewrites = Flags::REASSOC | Flags::ARCP | Flags::AFN | Flags::CONTRACT;
        let rewrites = if op == L::FDiv || op == L::Sqrt { rewrites } else { Flags::REASSOC };
        if flags.intersects(rewrites) && self.allows_open_results() {
            // Too few numbers are exact in every order of evaluation to be worth telling apart.
            return Ok(self.repeated(result, Lane::Poison));
        }
        if op != L::FusibleMul {
            return Ok(result);
        }
        Ok(self.open_where(result, |this| {
            let lost = this.resize(exact, 16);
            this.test_number(L::Ne, lost, 0)
        }))
    }
}
