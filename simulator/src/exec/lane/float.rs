//! Float operations on defined lanes.
//!
//! Narrow formats are computed in `f64` and rounded once more. For the basic operations that is
//! exact, because `f64` has more than twice their precision.
#![expect(clippy::inline_always, reason = "constant folding depends on it")]
#![expect(
    clippy::many_single_char_names,
    reason = "`a`, `b` and `c` are bits; `x` and `y` their values"
)]
#![expect(clippy::float_cmp, reason = "these are IEEE comparisons, not approximations")]

use half::f16;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::Half;

use super::{Operation, Status, ones, signed};
use crate::ir::Flags;
use crate::lower::LaneOp;

#[inline]
const fn fraction_bits(width: u32) -> u32 {
    match width {
        16 => 10,
        32 => 23,
        _ => 52,
    }
}

#[inline]
const fn sign_bit(width: u32) -> u64 {
    1 << (width - 1)
}

#[inline]
pub(crate) const fn infinity(width: u32) -> u64 {
    sign_bit(width) - (1 << fraction_bits(width))
}

#[inline]
const fn quiet_bit(width: u32) -> u64 {
    1 << (fraction_bits(width) - 1)
}

/// Whether a half, single or double is a NaN.
#[inline]
pub fn is_nan(bits: u64, width: u32) -> bool {
    bits & !sign_bit(width) > infinity(width)
}

/// The bits that are left open in a NaN that arithmetic made: its sign and payload.
#[inline]
pub fn nan_unknown_bits(width: u32) -> u64 {
    ones(width) & !infinity(width)
}

/// The value of a half, single or double.
#[inline(always)]
pub fn to_f64(bits: u64, width: u32) -> f64 {
    match width {
        16 => f16::from_bits(bits as u16).to_f64(),
        32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    }
}

#[inline(always)]
fn round(value: f64, width: u32) -> u64 {
    match width {
        16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
        32 => (value as f32).to_bits().into(),
        _ => value.to_bits(),
    }
}

/// Narrows so that rounding again gives what rounding once would have.
fn round_to_odd(value: f64) -> f32 {
    let near = value as f32;
    if f64::from(near) == value || !near.is_finite() {
        return near;
    }
    let toward_zero = near.to_bits() - u32::from(f64::from(near).abs() > value.abs());
    f32::from_bits(toward_zero | 1)
}

/// A magnitude as an `f64` that rounds to `width` as the integer itself would.
fn from_integer(magnitude: u64, width: u32) -> f64 {
    const LOST: u64 = ones(11);
    if width == 64 || magnitude >> 53 == 0 || magnitude & LOST == 0 {
        magnitude as f64
    } else {
        (magnitude & !LOST | (LOST + 1)) as f64
    }
}

fn fused_multiply_add(width: u32, args: [u64; 3]) -> f64 {
    let [x, y, z] = args.map(|bits| to_f64(bits, width));
    match width {
        16 => {
            let [x, y, z] = args.map(|bits| Half::from_bits(bits.into()));
            to_f64(x.mul_add(y, z).value.to_bits() as u64, width)
        }
        32 => (x as f32).mul_add(y as f32, z as f32).into(),
        _ => x.mul_add(y, z),
    }
}

#[inline(always)]
pub(super) fn compute(op: LaneOp, from: u32, to: u32, args: [u64; 3]) -> (u64, Status) {
    let [a, b, c] = args;
    let (x, y) = (to_f64(a, from), to_f64(b, from));
    let exact = |bits| (bits, Status::Exact);
    match op {
        LaneOp::FAdd => made(to, x + y),
        LaneOp::FSub => made(to, x - y),
        LaneOp::FMul => made(to, x * y),
        LaneOp::FDiv => made(to, x / y),
        LaneOp::FRem => made(to, x % y),
        LaneOp::Fma => made(to, fused_multiply_add(from, [a, b, c])),
        LaneOp::Sqrt => made(to, x.sqrt()),
        LaneOp::Floor => made(to, x.floor()),
        LaneOp::Ceil => made(to, x.ceil()),
        LaneOp::RoundToZero => made(to, x.trunc()),
        LaneOp::RoundToEven => made(to, x.round_ties_even()),
        LaneOp::RoundAway => made(to, x.round()),
        LaneOp::FResize => made(to, x),
        LaneOp::UnsignedToFloat => made(to, from_integer(a, to)),
        LaneOp::SignedToFloat => {
            let value = signed(a, from);
            made(to, from_integer(value.unsigned_abs(), to).copysign(value as f64))
        }
        LaneOp::FusibleMul => match made(to, x * y) {
            (bits, Status::Exact) if !is_exact_product(x, y, to_f64(bits, to)) => {
                (bits, Status::Loose(ones(to)))
            }
            result => result,
        },
        LaneOp::MinNum | LaneOp::MaxNum | LaneOp::Minimum | LaneOp::Maximum => {
            let ignores_nan = matches!(op, LaneOp::MinNum | LaneOp::MaxNum);
            let signals = |bits| is_nan(bits, from) && bits & quiet_bit(from) == 0;
            let wanted = x.total_cmp(&y).is_lt() == matches!(op, LaneOp::MinNum | LaneOp::Minimum);
            match (x.is_nan(), y.is_nan()) {
                // LLVM's versions disagree on signalling NaNs, and on which zero is the smaller.
                (true, false) | (false, true) if ignores_nan => {
                    let loose = signals(a) || signals(b);
                    (
                        if x.is_nan() { b } else { a },
                        if loose { Status::Loose(ones(to)) } else { Status::Exact },
                    )
                }
                (false, false) if ignores_nan && x == y && a != b => {
                    (a, Status::Loose(sign_bit(to)))
                }
                (false, false) => exact(if wanted { a } else { b }),
                _ => made(to, f64::NAN),
            }
        }
        LaneOp::FNeg => exact(a ^ sign_bit(to)),
        LaneOp::FAbs => exact(a & !sign_bit(to)),
        LaneOp::CopySign => exact(a & !sign_bit(to) | b & sign_bit(to)),
        LaneOp::FCheck => exact(a),
        LaneOp::FCmp(predicate) => {
            // LLVM numbers predicates by the relations that they accept.
            let relation = if x == y {
                0
            } else if x > y {
                1
            } else if x < y {
                2
            } else {
                3
            };
            exact(predicate as u64 >> relation & 1)
        }
        LaneOp::LooseOrder if x.is_nan() || y.is_nan() || x == y => (c, Status::Loose(1)),
        LaneOp::LooseOrder => exact(c),
        LaneOp::FloatToUnsigned | LaneOp::FloatToSigned => {
            let (whole, count) = (x.trunc(), (1u128 << to) as f64);
            let low = if op == LaneOp::FloatToSigned { -count / 2.0 } else { 0.0 };
            if (low..low + count).contains(&whole) {
                exact(whole as i128 as u64)
            } else {
                (0, Status::Poison)
            }
        }
        LaneOp::FloatToUnsignedSat => exact((x as u64).min(ones(to))),
        LaneOp::FloatToSignedSat => {
            let largest = (ones(to) >> 1) as i64;
            exact((x as i64).clamp(!largest, largest) as u64)
        }
        _ => unreachable!("an integer operation"),
    }
}

/// The result of arithmetic, rounded.
#[inline(always)]
fn made(width: u32, value: f64) -> (u64, Status) {
    let bits = round(value, width);
    if is_nan(bits, width) {
        (infinity(width) | quiet_bit(width), Status::Nan)
    } else {
        (bits, Status::Exact)
    }
}

fn is_exact_product(x: f64, y: f64, product: f64) -> bool {
    let special = |value: f64| value == 0.0 || value.is_infinite();
    // Below this, the error of a double's product could itself underflow to zero.
    special(x) || special(y) || (product.abs() > 1e-290 && x.mul_add(y, -product) == 0.0)
}

/// Widens a result by what its fast-math flags allow.
pub(super) fn with_flags(
    Operation { op, flags, from, to }: Operation,
    args: [u64; 3],
    (bits, status): (u64, Status),
) -> Status {
    let from_integer = matches!(op, LaneOp::UnsignedToFloat | LaneOp::SignedToFloat);
    if from_integer && flags.contains(Flags::NNEG) && signed(args[0], from) < 0 {
        return Status::Poison;
    }
    let operands =
        args[..if from_integer { 0 } else { op.arity() }].iter().map(|&bits| to_f64(bits, from));
    let result = (!matches!(op, LaneOp::FCmp(_))).then(|| to_f64(bits, to));
    let mut floats = operands.clone().chain(result);
    let forbidden = |value: f64| {
        (flags.contains(Flags::NNAN) && value.is_nan())
            || (flags.contains(Flags::NINF) && value.is_infinite())
    };
    if floats.clone().any(forbidden) {
        return Status::Poison;
    }
    let Some(result) = result else { return status };

    // Rewrites may change a result at will, unless all is small whole numbers, on which every
    // order of evaluation is exact. A reciprocal is exact only of a power of two.
    let bound = f64::from(1u32 << (fraction_bits(from.min(to).max(16)) / 2 - 1));
    let small = |value: f64| value.abs() <= bound && value.fract() == 0.0;
    let reciprocal_is_exact = op != LaneOp::FDiv || args[1] & ones(fraction_bits(from)) == 0;
    let rewritable = match op {
        LaneOp::FDiv => Flags::REASSOC | Flags::ARCP | Flags::AFN | Flags::CONTRACT,
        LaneOp::Sqrt => Flags::REASSOC | Flags::AFN | Flags::CONTRACT,
        LaneOp::FAdd
        | LaneOp::FSub
        | LaneOp::FMul
        | LaneOp::FusibleMul
        | LaneOp::Fma
        | LaneOp::FRem => Flags::REASSOC,
        _ => Flags::empty(),
    };
    let rewritten = flags.intersects(rewritable);
    if rewritten && !(floats.all(small) && reciprocal_is_exact) {
        // With `nnan` or `ninf`, another order could overflow into poison.
        return if flags.intersects(Flags::NNAN | Flags::NINF) {
            Status::MaybePoison
        } else {
            Status::Loose(ones(to))
        };
    }
    let signed_by_zero =
        matches!(op, LaneOp::FDiv | LaneOp::CopySign) && to_f64(args[1], from) == 0.0;
    let any_sign = (flags.contains(Flags::NSZ) || rewritten) && (result == 0.0 || signed_by_zero);
    if any_sign && status == Status::Exact { Status::Loose(sign_bit(to)) } else { status }
}
