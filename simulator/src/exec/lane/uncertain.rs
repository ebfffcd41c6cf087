//! How unknown bits, which stand for a choice of undef or `freeze`, pass through an operation.
//!
//! The answer errs only toward the unknown: a bit called known is the same under every choice.

use super::{Operation, ones};
use crate::ir::Flags;
use crate::lower::LaneOp;

/// What other choices of the unknown bits could do to a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Uncertainty {
    /// Change these bits.
    Bits(u64),
    /// Make it poison.
    Poison,
    /// Cause undefined behaviour.
    Undefined,
}

/// For operands with these values, of which these bits are unknown. `Select` is not handled here.
pub(crate) fn uncertainty(
    operation: Operation,
    values: [u64; 3],
    unknown: [u64; 3],
) -> Uncertainty {
    let Operation { op, flags, from, to } = operation;
    let ([a, b, c], [ua, ub, uc]) = (values, unknown);
    let (least_a, most_a, least_b, most_b) = (a & !ua, a | ua, b & !ub, b | ub);
    let sign = 1 << (from - 1);
    let moved = |args| Operation { flags: Flags::empty(), ..operation }.evaluate(args).0;

    let divides = matches!(op, LaneOp::UDiv | LaneOp::URem | LaneOp::SDiv | LaneOp::SRem);
    let may_overflow =
        matches!(op, LaneOp::SDiv | LaneOp::SRem) && most_b == ones(from) && (a ^ sign) & !ua == 0;
    if divides && (least_b == 0 || may_overflow) {
        return Uncertainty::Undefined;
    }
    let shifts = matches!(op, LaneOp::Shl | LaneOp::LShr | LaneOp::AShr);
    let may_poison = !(flags - Flags::NSZ - Flags::CONTRACT).is_empty()
        || (shifts && most_b >= from.into())
        || matches!(op, LaneOp::FloatToUnsigned | LaneOp::FloatToSigned);
    if may_poison {
        return Uncertainty::Poison;
    }

    // An order is settled if both extremes agree on it. Flipping the sign makes signed unsigned.
    let order = |flip: u64| {
        let ends = |value: u64, unknown: u64| {
            [(value ^ flip) & !unknown, (value ^ flip) | unknown].map(|end| end ^ flip)
        };
        let (a, b) = (ends(a, ua), ends(b, ub));
        moved([a[0], b[1], 0]) ^ moved([a[1], b[0], 0])
    };
    let up_to = |most: u64| u64::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
    let bits = match op {
        LaneOp::And => (ua | ub) & most_a & most_b,
        LaneOp::Or => (ua | ub) & !least_a & !least_b,
        LaneOp::Xor => ua | ub,
        // Carries only grow with the operands, so one that the extremes agree on is known.
        LaneOp::Add => ua | ub | (least_a.wrapping_add(least_b) ^ most_a.wrapping_add(most_b)),
        LaneOp::Sub => ua | ub | (least_a.wrapping_sub(most_b) ^ most_a.wrapping_sub(least_b)),
        LaneOp::Mul => {
            let lowest = (ua.trailing_zeros() + most_b.trailing_zeros())
                .min(ub.trailing_zeros() + most_a.trailing_zeros());
            u64::MAX.checked_shl(lowest).unwrap_or(0) & up_to(most_a.saturating_mul(most_b))
        }
        LaneOp::UDiv => up_to(most_a / least_b),
        LaneOp::URem => up_to(most_a.min(most_b - 1)),
        LaneOp::UMin => up_to(most_a.min(most_b)),
        LaneOp::Shl | LaneOp::LShr | LaneOp::AShr if ub == 0 => moved([ua, b, 0]),
        LaneOp::FunnelLeft | LaneOp::FunnelRight if uc == 0 => moved([ua, ub, c]),
        LaneOp::Resize
        | LaneOp::SExt
        | LaneOp::Freeze
        | LaneOp::SwapBytes
        | LaneOp::ReverseBits => moved(unknown),
        LaneOp::Eq | LaneOp::Ne => u64::from((a ^ b) & !ua & !ub == 0),
        LaneOp::Ult | LaneOp::Ule => order(0),
        LaneOp::Slt | LaneOp::Sle => order(sign),
        LaneOp::FNeg if flags.is_empty() => ua,
        LaneOp::FAbs | LaneOp::CopySign if flags.is_empty() => moved(unknown),
        _ => u64::MAX,
    };
    Uncertainty::Bits(bits & ones(to))
}

#[cfg(test)]
mod tests {
    use super::super::Status;
    use super::*;

    /// Every way to fill the unknown bits of a 3-bit value.
    fn fillings(value: u64, unknown: u64) -> impl Iterator<Item = u64> + Clone {
        (0..8).filter(move |filled| (filled ^ value) & !unknown == 0)
    }

    #[test]
    fn no_filling_escapes_the_uncertainty() {
        use LaneOp as L;
        let same_width = [
            L::Add,
            L::Sub,
            L::Mul,
            L::UDiv,
            L::SDiv,
            L::URem,
            L::SRem,
            L::Shl,
            L::LShr,
            L::AShr,
            L::And,
            L::Or,
            L::Xor,
            L::UMin,
            L::SMax,
            L::UAddSat,
            L::ReverseBits,
            L::FunnelLeft,
            L::FunnelRight,
        ];
        let compares = [L::Eq, L::Ne, L::Ult, L::Ule, L::Slt, L::Sle];
        let others = [(L::SExt, 5), (L::Resize, 5), (L::Resize, 2)];
        for (op, to) in
            same_width.map(|op| (op, 3)).into_iter().chain(compares.map(|op| (op, 1))).chain(others)
        {
            let operation = Operation { op, flags: Flags::empty(), from: 3, to };
            for case in 0..1 << 12 {
                let [a, b, ua, ub] = [0, 3, 6, 9].map(|shift| case >> shift & 7);
                let chosen = operation.evaluate([a, b, 1]).0;
                let allowed = uncertainty(operation, [a, b, 1], [ua, ub, 0]);
                for (a, b) in fillings(a, ua).flat_map(|a| fillings(b, ub).map(move |b| (a, b))) {
                    let covered = match (operation.evaluate([a, b, 1]), allowed) {
                        (_, Uncertainty::Undefined) => true,
                        ((_, Status::Undefined), _) => false,
                        (_, Uncertainty::Poison) => true,
                        ((bits, status), Uncertainty::Bits(open)) => {
                            status == Status::Exact && (bits ^ chosen) & !open == 0
                        }
                    };
                    assert!(
                        covered,
                        "{op:?} of {a} and {b}, unknown {ua:03b} and {ub:03b}: {allowed:?}"
                    );
                }
            }
        }
    }
}
