//! Float arithmetic on constant lanes.
//!
//! NaNs, subnormals and undef are left to run time, where the float mode decides what they do.
//! The rest is computed in `f64` and rounded a format at a time. Each format has more than twice
//! the precision of the next, so that gives the same result as rounding once.

use std::cmp::Ordering;
use std::num::FpCategory;

use half::f16;

use crate::ir::{BinaryOp, CastOp, FloatKind, FloatPredicate, Lane, Type};

fn decode(kind: FloatKind, lane: Lane) -> Option<f64> {
    let bits = lane.bits()?;
    let (number, category) = match kind {
        FloatKind::Half => {
            let number = f16::from_bits(bits as u16);
            (number.to_f64(), number.classify())
        }
        FloatKind::Single => {
            let number = f32::from_bits(bits as u32);
            (number.into(), number.classify())
        }
        FloatKind::Double => (f64::from_bits(bits), f64::from_bits(bits).classify()),
        FloatKind::BFloat => return None,
    };
    (!matches!(category, FpCategory::Nan | FpCategory::Subnormal)).then_some(number)
}

fn encode(kind: FloatKind, number: f64) -> Option<Lane> {
    let lane = Lane::Bits(match kind {
        FloatKind::Half | FloatKind::BFloat => f16::from_f32(number as f32).to_bits().into(),
        FloatKind::Single => (number as f32).to_bits().into(),
        FloatKind::Double => number.to_bits(),
    });
    decode(kind, lane).map(|_| lane)
}

pub fn binary(op: BinaryOp, kind: FloatKind, left: Lane, right: Lane) -> Option<Lane> {
    if left == Lane::Poison || right == Lane::Poison {
        return Some(Lane::Poison);
    }
    let (a, b) = (decode(kind, left)?, decode(kind, right)?);
    let result = match op {
        BinaryOp::FAdd => a + b,
        BinaryOp::FSub => a - b,
        BinaryOp::FMul => a * b,
        BinaryOp::FDiv => a / b,
        BinaryOp::FRem => a % b,
        _ => return None,
    };
    encode(kind, result)
}

pub fn compare(predicate: FloatPredicate, kind: FloatKind, a: Lane, b: Lane) -> Option<Lane> {
    // A predicate's number has a bit for each outcome on which it holds.
    let outcome = match decode(kind, a)?.partial_cmp(&decode(kind, b)?)? {
        Ordering::Equal => 0,
        Ordering::Greater => 1,
        Ordering::Less => 2,
    };
    Some(Lane::Bits(predicate as u64 >> outcome & 1))
}

/// A conversion between two types, each given with the width of its lanes.
pub fn cast(op: CastOp, from: (Type, u32), to: (Type, u32), lane: Lane) -> Option<Lane> {
    let integer = match op {
        CastOp::UiToFp => i128::from(lane.bits()?),
        CastOp::SiToFp => i128::from(lane.signed(from.1)?),
        CastOp::FpToUi | CastOp::FpToSi => {
            let whole = decode(from.0.float_kind()?, lane)? as i128;
            let least = if op == CastOp::FpToSi { -1 << (to.1 - 1) } else { 0 };
            let fits = (least..least + (1 << to.1)).contains(&whole);
            return Some(if fits { Lane::Bits(whole as u64) } else { Lane::Poison });
        }
        CastOp::FpExt | CastOp::FpTrunc => {
            let (number, kind) = (decode(from.0.float_kind()?, lane)?, to.0.float_kind()?);
            // Unlike a sum or a product, an arbitrary double can be spoiled by rounding twice.
            let is_single = f64::from(number as f32).to_bits() == number.to_bits();
            return (is_single || kind != FloatKind::Half).then(|| encode(kind, number))?;
        }
        _ => return None,
    };
    match to.0.float_kind()? {
        FloatKind::Double => encode(FloatKind::Double, integer as f64),
        kind => encode(kind, (integer as f32).into()),
    }
}
