//! What is known of one integer of at most 64 bits: some of its bits, and its signed range.
//!
//! Nothing here trusts a flag such as `nsw`. The facts therefore hold too of a copy without flags,
//! in lanes where the original is poison.

use crate::ir::{BinaryOp, CastOp};

/// The signed value of the low `width` bits.
pub fn wrap(value: i64, width: u32) -> i64 {
    value << (64 - width) >> (64 - width)
}

/// The low `count` bits, set.
pub fn low_bits(count: u32) -> i64 {
    u64::MAX.checked_shr(64 - count).unwrap_or(0) as i64
}

/// An inclusive range of signed values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub min: i64,
    pub max: i64,
}

impl Range {
    pub const ZERO: Self = Self::of(0);

    pub const fn of(value: i64) -> Self {
        Self { min: value, max: value }
    }

    /// Every value of a width.
    pub fn full(width: u32) -> Self {
        Self { min: i64::MIN >> (64 - width), max: i64::MAX >> (64 - width) }
    }

    pub fn fits(self, width: u32) -> bool {
        self.join(Self::full(width)) == Self::full(width)
    }

    pub fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// What both allow. Only poison lies in two ranges that do not meet, so either will do then.
    pub fn meet(self, other: Self) -> Self {
        let both = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        if both.min <= both.max { both } else { self }
    }

    /// The sum, unless it can overflow 64 bits.
    pub fn plus(self, other: Self) -> Option<Self> {
        Some(Self { min: self.min.checked_add(other.min)?, max: self.max.checked_add(other.max)? })
    }

    /// The product, unless it can overflow 64 bits.
    pub fn times(self, other: Self) -> Option<Self> {
        let by = |factor: i64| {
            let (a, b) = (self.min.checked_mul(factor)?, self.max.checked_mul(factor)?);
            Some(Self::of(a).join(Self::of(b)))
        };
        Some(by(other.min)?.join(by(other.max)?))
    }

    /// The results of an operation, if it is linear and cannot overflow a signed `width`.
    pub fn exact(op: BinaryOp, left: Self, right: Self, width: u32) -> Option<Self> {
        match op {
            BinaryOp::Add => left.plus(right),
            BinaryOp::Sub => left.plus(right.times(Self::of(-1))?),
            BinaryOp::Mul => left.times(right),
            BinaryOp::Shl if right.min == right.max && (0..63).contains(&right.min) => {
                left.times(Self::of(1 << right.min))
            }
            _ => None,
        }
        .filter(|range| range.fits(width))
    }
}

/// Bits known to be zero and one, both sign-extended to 64, and a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Known {
    pub zeros: i64,
    pub ones: i64,
    pub range: Range,
}

impl Known {
    pub const fn constant(value: i64) -> Self {
        Self { zeros: !value, ones: value, range: Range::of(value) }
    }

    pub fn nothing(width: u32) -> Self {
        Self { zeros: 0, ones: 0, range: Range::full(width) }
    }

    /// Lets the bits and the range sharpen each other.
    pub fn new(zeros: i64, ones: i64, range: Option<Range>, width: u32) -> Self {
        let (zeros, ones, sign) = (wrap(zeros, width), wrap(ones, width), Range::full(width).min);
        let open = sign & !zeros & !ones;
        let of_bits = Range { min: ones | open, max: !zeros & !open };
        let range = range.map_or(of_bits, |range| of_bits.meet(range));
        let shared = !low_bits(64 - (range.min ^ range.max).leading_zeros());
        Self { zeros: zeros | (!range.min & shared), ones: ones | (range.min & shared), range }
    }

    pub fn as_constant(self) -> Option<i64> {
        (self.range.min == self.range.max).then_some(self.range.min)
    }

    /// How many of the lowest bits are all known.
    pub fn known_low(self) -> u32 {
        (self.zeros | self.ones).trailing_ones()
    }

    pub fn shares_no_bit_with(self, other: Self) -> bool {
        self.zeros | other.zeros == -1
    }

    pub fn join(self, other: Self) -> Self {
        let range = self.range.join(other.range);
        Self { zeros: self.zeros & other.zeros, ones: self.ones & other.ones, range }
    }

    /// Only the lowest bits. A loop counter keeps those, and would lose the rest one by one.
    pub fn widened(self, width: u32) -> Self {
        let kept = low_bits(self.known_low());
        Self::new(self.zeros & kept, self.ones & kept, None, width)
    }

    pub fn cast(self, op: CastOp, from: u32, to: u32) -> Self {
        match op {
            CastOp::SExt => self,
            CastOp::ZExt if self.range.min >= 0 => self,
            CastOp::ZExt => {
                Self::new(self.zeros | !low_bits(from), self.ones & low_bits(from), None, to)
            }
            CastOp::Trunc => {
                Self::new(self.zeros, self.ones, Some(self.range).filter(|it| it.fits(to)), to)
            }
            _ => Self::nothing(to),
        }
    }

    pub fn binary(op: BinaryOp, a: Self, b: Self, width: u32) -> Self {
        let shift = b.as_constant().filter(|by| (0..i64::from(width)).contains(by));
        let mut range = Range::exact(op, a.range, b.range, width);
        let (zeros, ones) = match (op, shift) {
            (BinaryOp::And, _) => (a.zeros | b.zeros, a.ones & b.ones),
            (BinaryOp::Or, _) => (a.zeros & b.zeros, a.ones | b.ones),
            (BinaryOp::Xor, _) => {
                ((a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros))
            }
            (BinaryOp::Add, _) => a.add_bits(b.zeros, b.ones, 0),
            (BinaryOp::Sub, _) => a.add_bits(b.ones, b.zeros, 1),
            (BinaryOp::Mul, _) => {
                let sure = |x: Self, y: Self| x.known_low() + y.zeros.trailing_ones();
                let low = low_bits(sure(a, b).min(sure(b, a)).min(64));
                let product = a.ones.wrapping_mul(b.ones);
                (!product & low, product & low)
            }
            (BinaryOp::Shl, Some(by)) => ((a.zeros << by) | low_bits(by as u32), a.ones << by),
            (BinaryOp::AShr, Some(by)) => {
                range = Some(Range { min: a.range.min >> by, max: a.range.max >> by });
                (a.zeros >> by, a.ones >> by)
            }
            (BinaryOp::LShr, Some(by)) => {
                let kept = low_bits(width - by as u32);
                ((a.zeros >> by) | !kept, (a.ones >> by) & kept)
            }
            (BinaryOp::URem | BinaryOp::SRem, _) if b.range.min > 0 => {
                let max = b.range.max - 1;
                let negative = op == BinaryOp::SRem && a.range.min < 0;
                range = Some(Range { min: if negative { -max } else { 0 }, max });
                (0, 0)
            }
            _ => (0, 0),
        };
        Self::new(zeros, ones, range, width)
    }

    /// A bit of a sum is known where both addends are, and the least and greatest sums carry alike.
    fn add_bits(self, zeros: i64, ones: i64, carry: i64) -> (i64, i64) {
        let least = self.ones.wrapping_add(ones).wrapping_add(carry);
        let greatest = (!self.zeros).wrapping_add(!zeros).wrapping_add(carry);
        let known = (self.zeros | self.ones) & (zeros | ones) & !(least ^ greatest);
        (!least & known, least & known)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn evaluate(op: BinaryOp, a: i8, b: i8) -> Option<i8> {
        let shift = u32::try_from(b).ok();
        match op {
            BinaryOp::Add => Some(a.wrapping_add(b)),
            BinaryOp::Sub => Some(a.wrapping_sub(b)),
            BinaryOp::Mul => Some(a.wrapping_mul(b)),
            BinaryOp::And => Some(a & b),
            BinaryOp::Or => Some(a | b),
            BinaryOp::Xor => Some(a ^ b),
            BinaryOp::Shl => a.checked_shl(shift?),
            BinaryOp::AShr => a.checked_shr(shift?),
            BinaryOp::LShr => Some((a as u8).checked_shr(shift?)? as i8),
            BinaryOp::SRem => a.checked_rem(b),
            BinaryOp::URem => Some((a as u8).checked_rem(b as u8)? as i8),
            _ => None,
        }
    }

    fn allows(known: Known, value: i64) -> bool {
        known.join(Known::constant(value)) == known
    }

    #[test]
    fn what_is_known_of_a_result_is_true() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..20_000 {
            let [(a, known_a), (b, known_b)] = [(); 2].map(|()| {
                let value = random.random::<i8>() >> random.random_range(0..8);
                let other = value ^ (random.random::<i8>() & random.random::<i8>());
                let other = if random.random() { value } else { other };
                (value, Known::constant(value.into()).join(Known::constant(other.into())))
            });
            for &op in BinaryOp::ALL {
                let known = Known::binary(op, known_a, known_b, 8);
                let holds = |result: i8| allows(known, result.into());
                assert!(evaluate(op, a, b).is_none_or(holds), "{op:?} {a} {b}: {known:?}");
            }
            assert!(allows(known_a.widened(8), a.into()));
            assert!(allows(known_a.cast(CastOp::ZExt, 8, 16), (a as u8).into()));
            assert!(allows(known_a.cast(CastOp::Trunc, 8, 5), wrap(a.into(), 5)));
        }
    }
}
