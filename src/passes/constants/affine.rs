//! Integers as `nibble * scale + adjust`, in arithmetic that wraps at the lane's width.
//!
//! Lanes are at most 32 bits wide and the search runs in `i64`, so nothing in it can overflow.

use super::immediate::{SIGNED_NIBBLE, UNSIGNED_NIBBLE, defined, sign_extend};
use crate::ir::Lane;

/// The largest difference between two lanes of a packed immediate.
const NIBBLE_SPAN: i64 = 15;

/// A way to get a vector from lanes that all fit V or all fit UV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Affine {
    /// The factor; 1 needs no instruction.
    pub scale: i64,
    /// The addend; 0 needs no instruction.
    pub adjust: i64,
    /// Lanes are read as signed numbers of this width: one more than their own makes them unsigned.
    reading: u32,
}

impl Affine {
    /// The cheapest fit of lanes that are `width` bits wide and not all equal.
    pub fn fit(lanes: &[Lane], width: u32) -> Option<Self> {
        debug_assert!(width <= 32);
        // Values on both sides of the signed limits are neighbours when read as unsigned.
        let fits = [width, width + 1].into_iter().filter_map(|reading| Self::read(lanes, reading));
        fits.min_by_key(|fit| fit.instructions())
    }

    /// How many instructions follow the load of the nibbles.
    pub fn instructions(self) -> usize {
        usize::from(self.scale != 1) + usize::from(self.adjust != 0)
    }

    /// The nibble from which a lane is made.
    pub fn nibble(self, lane: Lane) -> Lane {
        let nibble = |value| Lane::Bits(((value - self.adjust) / self.scale) as u64);
        lane.signed(self.reading).map_or(lane, nibble)
    }

    fn read(lanes: &[Lane], reading: u32) -> Option<Self> {
        let values = defined(lanes).map(|bits| sign_extend(bits, reading));
        let (low, high) = (values.clone().min()?, values.clone().max()?);
        let span = Some(high - low).filter(|&span| span > 0)?;
        let least = (span + NIBBLE_SPAN - 1) / NIBBLE_SPAN;
        let spacing = values.into_iter().try_fold(span, |gcd, v| divisor(gcd, v - low, least))?;
        let with = |scale, adjust| Self { scale, adjust, reading };
        let reaches = |&scale: &i64| {
            let ends = [low / scale, high / scale];
            [UNSIGNED_NIBBLE, SIGNED_NIBBLE].iter().any(|set| ends.iter().all(|n| set.contains(n)))
        };
        let common = divisor(spacing, low.abs(), least);
        let unadjusted = common.into_iter().flat_map(|scale| [1, scale, -scale]);
        Some(match unadjusted.filter(|&scale| scale.abs() >= least).find(reaches) {
            Some(scale) => with(scale, 0),
            None if span <= NIBBLE_SPAN => with(1, low),
            None => with(spacing, low),
        })
    }
}

/// The greatest common divisor of `a > 0` and `b >= 0`, unless it is below `least`.
fn divisor(mut a: i64, mut b: i64, least: i64) -> Option<i64> {
    while b >= least {
        (a, b) = (b, a % b);
    }
    (b == 0).then_some(a)
}
