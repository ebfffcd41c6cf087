//! Values that must not gain a user in a new place.

use crate::ir::{CastOp, Flags, Function, Op, Value};

/// How many casts and field extractions are looked through.
const MAX_STEPS: usize = 8;

/// Whether the hardware may read a value where it is used, not where it is defined: it could be a
/// register that a store overwrites, or the execution mask, which each goto and join does.
pub fn is_pinned(function: &Function, mut value: Value) -> bool {
    for _ in 0..MAX_STEPS {
        let ty = function.type_of(value);
        let could_be_a_mask = ty.is_predicate() && ty.is_vector();
        let Value::Inst(inst) = value else { return could_be_a_mask && !value.is_constant() };
        match function.op(inst) {
            Op::Intrinsic(_) => return true,
            Op::Load { .. } => return function.flags(inst).contains(Flags::VOLATILE),
            Op::Phi | Op::Call => return could_be_a_mask,
            Op::Cast(CastOp::BitCast) | Op::ExtractValue => value = function.operand(inst, 0),
            Op::ShuffleVector if could_be_a_mask => return true,
            _ => return false,
        }
    }
    true
}
