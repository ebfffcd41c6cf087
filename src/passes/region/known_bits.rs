//! Which bits an integer can have, and how large it can be, in any lane and on any run.

use crate::ir::{BinaryOp, CastOp, Function, Lane, Op, Value};

/// How many instructions deep the analysis looks.
const DEPTH: u32 = 5;

/// Bounds on an integer of at most 64 bits, taken as unsigned. They hold unless it is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    /// The bits that may be set; all others are clear.
    pub possible: u64,
    /// The largest value.
    pub most: u64,
}

impl KnownBits {
    /// What is known of a value; nothing if it is no such integer.
    pub fn of(function: &Function, value: Value) -> Self {
        Self::search(function, value, DEPTH)
    }

    /// Whether the value is a multiple of this power of two.
    pub fn is_multiple_of(self, power: u32) -> bool {
        self.possible & u64::from(power - 1) == 0
    }

    /// Both bounds, each tightened by the other.
    fn new(possible: u64, most: u64) -> Self {
        let possible = possible & u64::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
        Self { possible, most: most.min(possible) }
    }

    fn either(self, other: Self) -> Self {
        Self { possible: self.possible | other.possible, most: self.most.max(other.most) }
    }

    fn search(f: &Function, value: Value, depth: u32) -> Self {
        let width = f.type_of(value).int_bits().unwrap_or(u32::MAX);
        let all = u64::MAX >> 64u32.saturating_sub(width);
        let unknown = Self { possible: all, most: all };
        if width > 64 {
            return unknown;
        }
        if let Some(lanes) = f.constants.lanes(value) {
            let exactly = |lane: Lane| lane.bits().map_or(unknown, |bits| Self::new(bits, bits));
            let each = || lanes.iter().map(exactly).fold(Self::new(0, 0), Self::either);
            return lanes.splat().map_or_else(each, exactly);
        }
        let Some(inst) = value.as_inst().filter(|_| depth > 0) else { return unknown };
        let operand = |index| Self::search(f, f.operand(inst, index), depth - 1);
        let found = match f.op(inst) {
            Op::Binary(op) => {
                let right = f.constants.as_splat_int(f.operand(inst, 1));
                let shift = right.and_then(|it| u32::try_from(it).ok()).filter(|&it| it < width);
                Self::binary(op, operand, shift).unwrap_or(unknown)
            }
            Op::Cast(CastOp::ZExt | CastOp::Trunc) => operand(0),
            Op::Select => operand(1).either(operand(2)),
            _ => unknown,
        };
        Self::new(found.possible & all, found.most)
    }

    /// Bounds on the result before it wraps.
    fn binary(op: BinaryOp, operand: impl Fn(usize) -> Self, shift: Option<u32>) -> Option<Self> {
        use BinaryOp::{Add, And, LShr, Mul, Or, Shl, Sub, UDiv, URem, Xor};
        if !matches!(op, Add | And | LShr | Mul | Or | Shl | Sub | UDiv | URem | Xor) {
            return None;
        }
        let (a, b) = (operand(0), operand(1));
        let from_bit = |bit: u32| u64::MAX.checked_shl(bit).unwrap_or(0);
        let (low_a, low_b) = (a.possible.trailing_zeros(), b.possible.trailing_zeros());
        let (possible, most) = match op {
            And => (a.possible & b.possible, a.most.min(b.most)),
            Or | Xor => (a.possible | b.possible, u64::MAX),
            Add => (from_bit(low_a.min(low_b)), a.most.saturating_add(b.most)),
            Sub => (from_bit(low_a.min(low_b)), u64::MAX),
            Mul => (from_bit(low_a + low_b), a.most.saturating_mul(b.most)),
            Shl => (a.possible << shift?, a.most.saturating_mul(1 << shift?)),
            LShr => (a.possible >> shift?, a.most >> shift?),
            URem => (u64::MAX, a.most.min(b.most.saturating_sub(1))),
            _ => (u64::MAX, a.most),
        };
        Some(Self { possible, most })
    }
}
