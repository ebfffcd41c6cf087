//! What each [`LaneOp`] computes from one lane of each operand.

mod float;
mod int;
mod uncertain;

pub(crate) use float::infinity;
pub use float::{is_nan, nan_unknown_bits, to_f64};
pub(crate) use uncertain::{Uncertainty, uncertainty};

use crate::ir::Flags;
use crate::lower::LaneOp;

/// An operation at its widths.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operation {
    pub op: LaneOp,
    pub flags: Flags,
    /// The width of the operands; of `Select`, those of its arms.
    pub from: u32,
    /// The width of the result.
    pub to: u32,
}

/// How far the bits of a result can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Exact,
    /// These bits may as well be otherwise.
    Loose(u64),
    /// A NaN, whose sign and payload may be any.
    Nan,
    /// Right as computed, though a rewrite that the flags allow could make it poison.
    MaybePoison,
    Poison,
    /// Undefined behaviour.
    Undefined,
}

/// The low `width` bits.
#[inline]
pub(crate) const fn ones(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

/// The signed value of a lane.
#[inline]
pub fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// The result for defined operands, before flags. The vector kernels inline this with everything
/// but the operands constant, and so get their code from the same text. It takes scalars, not an
/// [`Operation`], because a struct whose address is taken does not fold.
#[expect(clippy::inline_always, reason = "constant folding depends on it")]
#[inline(always)]
pub(super) fn compute(op: LaneOp, from: u32, to: u32, args: [u64; 3]) -> (u64, Status) {
    let (bits, status) = if is_float(op) {
        float::compute(op, from, to, args)
    } else {
        int::compute(op, from, args)
    };
    (bits & ones(to), status)
}

impl Operation {
    /// The result for defined operands.
    #[inline]
    pub fn evaluate(self, args: [u64; 3]) -> (u64, Status) {
        let (bits, status) = compute(self.op, self.from, self.to, args);
        let status = match status {
            _ if self.flags.is_empty() => status,
            _ if is_float(self.op) => float::with_flags(self, args, (bits, status)),
            Status::Exact if int::breaks_flags(self, args[0], args[1]) => Status::Poison,
            _ => status,
        };
        (bits, status)
    }
}

/// Whether an operation has a float among its operands, or as its result.
#[inline]
pub(crate) fn is_float(op: LaneOp) -> bool {
    use LaneOp as L;
    matches!(
        op,
        L::FAdd
            | L::FSub
            | L::FMul
            | L::FDiv
            | L::FRem
            | L::Fma
            | L::Sqrt
            | L::Floor
            | L::Ceil
            | L::RoundToZero
            | L::RoundToEven
            | L::RoundAway
            | L::MinNum
            | L::MaxNum
            | L::Minimum
            | L::Maximum
            | L::FNeg
            | L::FAbs
            | L::CopySign
            | L::FCmp(_)
            | L::FResize
            | L::FloatToUnsigned
            | L::FloatToSigned
            | L::FloatToUnsignedSat
            | L::FloatToSignedSat
            | L::UnsignedToFloat
            | L::SignedToFloat
            | L::FCheck
            | L::FusibleMul
            | L::LooseOrder
    )
}
