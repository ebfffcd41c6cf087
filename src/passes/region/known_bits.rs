//! Which bits of an integer are the same in every lane and on every run.

use crate::ir::{BinaryOp, CastOp, Function, Op, Value};

/// How many instructions deep the analysis looks.
const DEPTH: u32 = 4;

/// Bits of an integer of at most 64 bits, unless it is poison. Those beyond its width are zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KnownBits {
    /// The bits that may be set; all others are clear.
    pub possible: u64,
}

impl KnownBits {
    /// What is known of a value; nothing if it is no such integer.
    pub fn of(function: &Function, value: Value) -> Self {
        Self { possible: possible_bits(function, value, DEPTH) }
    }

    /// Whether the value is a multiple of this power of two.
    pub fn is_multiple_of(self, power: u32) -> bool {
        self.possible & u64::from(power - 1) == 0
    }
}

fn possible_bits(function: &Function, value: Value, depth: u32) -> u64 {
    let Some(width) = function.type_of(value).int_bits().filter(|&bits| bits <= 64) else {
        return u64::MAX;
    };
    let all = u64::MAX >> (64 - width);
    if let Some(lanes) = function.constants.lanes(value) {
        return match lanes.splat() {
            Some(lane) => lane.bits().unwrap_or(all),
            None => lanes.iter().fold(0, |bits, lane| bits | lane.bits().unwrap_or(all)),
        };
    }
    let Some(inst) = value.as_inst().filter(|_| depth > 0) else { return all };
    let operand = |index| possible_bits(function, function.operand(inst, index), depth - 1);
    let shift = || {
        let amount = function.constants.as_splat_int(function.operand(inst, 1))?;
        u32::try_from(amount).ok().filter(|&amount| amount < width)
    };
    let up_to = |most: u64| u64::MAX.checked_shr(most.leading_zeros()).unwrap_or(0);
    let from_bit = |bit: u32| u64::MAX.checked_shl(bit).unwrap_or(0);
    all & match function.op(inst) {
        Op::Binary(BinaryOp::And) => operand(0) & operand(1),
        Op::Binary(BinaryOp::Or | BinaryOp::Xor) => operand(0) | operand(1),
        Op::Binary(BinaryOp::Shl) => shift().map_or(all, |amount| operand(0) << amount),
        Op::Binary(BinaryOp::LShr) => shift().map_or(all, |amount| operand(0) >> amount),
        Op::Binary(BinaryOp::URem) => up_to(operand(1).saturating_sub(1)),
        Op::Binary(BinaryOp::Sub) => from_bit((operand(0) | operand(1)).trailing_zeros()),
        Op::Binary(BinaryOp::Add) => {
            let (a, b) = (operand(0), operand(1));
            from_bit((a | b).trailing_zeros()) & up_to(a.saturating_add(b))
        }
        Op::Binary(BinaryOp::Mul) => {
            let (a, b) = (operand(0), operand(1));
            from_bit(a.trailing_zeros() + b.trailing_zeros()) & up_to(a.saturating_mul(b))
        }
        Op::Cast(CastOp::ZExt | CastOp::Trunc) => operand(0),
        Op::Select => operand(1) | operand(2),
        _ => all,
    }
}
