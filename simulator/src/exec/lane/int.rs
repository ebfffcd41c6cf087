//! Integer operations on defined lanes.
#![expect(clippy::inline_always, reason = "constant folding depends on it")]

use super::{Operation, Status, ones, signed};
use crate::ir::Flags;
use crate::lower::LaneOp;

#[inline(always)]
pub(super) fn compute(op: LaneOp, width: u32, args: [u64; 3]) -> (u64, Status) {
    let [a, b, _] = args;
    let status = match op {
        LaneOp::UDiv | LaneOp::URem | LaneOp::SDiv | LaneOp::SRem if b == 0 => {
            return (0, Status::Undefined);
        }
        LaneOp::SDiv | LaneOp::SRem if a == 1 << (width - 1) && b == ones(width) => {
            return (0, Status::Undefined);
        }
        LaneOp::Shl | LaneOp::LShr | LaneOp::AShr if b >= width.into() => Status::Poison,
        _ => Status::Exact,
    };
    (wrapping(op, width, args), status)
}

/// The result, with excess bits above its width.
#[inline(always)]
fn wrapping(op: LaneOp, width: u32, [a, b, c]: [u64; 3]) -> u64 {
    let (sa, sb) = (signed(a, width), signed(b, width));
    let largest = i128::from(ones(width) >> 1);
    let saturate = |exact: i128| exact.clamp(!largest, largest) as u64;
    // Any amount that is in range survives the mask, which lets vector code use narrow shifts.
    let amount = b as u32 & (width.next_power_of_two() - 1);
    match op {
        LaneOp::Add => a.wrapping_add(b),
        LaneOp::Sub => a.wrapping_sub(b),
        LaneOp::Mul => a.wrapping_mul(b),
        LaneOp::UDiv => a / b,
        LaneOp::URem => a % b,
        LaneOp::SDiv => (sa / sb) as u64,
        LaneOp::SRem => (sa % sb) as u64,
        LaneOp::Shl => a << amount,
        LaneOp::LShr => a >> amount,
        LaneOp::AShr => (sa >> amount) as u64,
        LaneOp::And => a & b,
        LaneOp::Or => a | b,
        LaneOp::Xor => a ^ b,
        LaneOp::Eq => (a == b).into(),
        LaneOp::Ne => (a != b).into(),
        LaneOp::Ult => (a < b).into(),
        LaneOp::Ule => (a <= b).into(),
        LaneOp::Slt => (sa < sb).into(),
        LaneOp::Sle => (sa <= sb).into(),
        LaneOp::UMin => a.min(b),
        LaneOp::UMax => a.max(b),
        LaneOp::SMin => sa.min(sb) as u64,
        LaneOp::SMax => sa.max(sb) as u64,
        LaneOp::UAddSat => a.saturating_add(b).min(ones(width)),
        LaneOp::USubSat => a.saturating_sub(b),
        LaneOp::SAddSat => saturate(i128::from(sa) + i128::from(sb)),
        LaneOp::SSubSat => saturate(i128::from(sa) - i128::from(sb)),
        LaneOp::UMulOverflows => {
            a.checked_mul(b).is_none_or(|product| product > ones(width)).into()
        }
        LaneOp::SMulOverflows => (!fits_signed(i128::from(sa) * i128::from(sb), width)).into(),
        LaneOp::CountOnes => a.count_ones().into(),
        LaneOp::LeadingZeros => (a.leading_zeros() - (64 - width)).into(),
        LaneOp::TrailingZeros => a.trailing_zeros().min(width).into(),
        LaneOp::SwapBytes => a.swap_bytes() >> (64 - width),
        LaneOp::ReverseBits => a.reverse_bits() >> (64 - width),
        LaneOp::FunnelLeft | LaneOp::FunnelRight => {
            let (joined, by) = (u128::from(a) << width | u128::from(b), c % u64::from(width));
            (joined >> if op == LaneOp::FunnelLeft { u64::from(width) - by } else { by }) as u64
        }
        LaneOp::SExt => sa as u64,
        LaneOp::Select => {
            if a & 1 != 0 {
                b
            } else {
                c
            }
        }
        LaneOp::Resize | LaneOp::Freeze => a,
        _ => unreachable!("a float operation"),
    }
}

fn fits_signed(exact: i128, width: u32) -> bool {
    i128::from(signed(exact as u64, width)) == exact
}

/// Whether the operands break a promise that a flag makes. Shift amounts are in range.
pub(super) fn breaks_flags(Operation { op, flags, from, to }: Operation, a: u64, b: u64) -> bool {
    let (ua, ub) = (i128::from(a), i128::from(b));
    let (sa, sb) = (i128::from(signed(a, from)), i128::from(signed(b, from)));
    let fits_unsigned = |exact: i128| (0..=ones(to).into()).contains(&exact);
    let wraps = |unsigned: i128, signed: i128| {
        (flags.contains(Flags::NUW) && !fits_unsigned(unsigned))
            || (flags.contains(Flags::NSW) && !fits_signed(signed, to))
    };
    match op {
        LaneOp::Add => {
            wraps(ua + ub, sa + sb) || (flags.contains(Flags::NUSW) && !fits_unsigned(ua + sb))
        }
        LaneOp::Sub => wraps(ua - ub, sa - sb),
        LaneOp::Mul => wraps(ua.saturating_mul(ub), sa * sb),
        LaneOp::Shl => wraps(ua << b, sa << b),
        LaneOp::Resize => wraps(ua, sa) || (flags.contains(Flags::NNEG) && sa < 0),
        LaneOp::UDiv => flags.contains(Flags::EXACT) && ua % ub != 0,
        LaneOp::SDiv => flags.contains(Flags::EXACT) && sa % sb != 0,
        LaneOp::LShr | LaneOp::AShr => flags.contains(Flags::EXACT) && a >> b << b != a,
        LaneOp::Or => flags.contains(Flags::DISJOINT) && a & b != 0,
        _ => flags.contains(Flags::SAMESIGN) && (sa < 0) != (sb < 0),
    }
}
