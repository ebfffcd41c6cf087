//! Values that live in fixed registers: volatile globals and the predefined registers.

use crate::ir::{CastOp, ConstantKind, Function, Inst, Intrinsic, Module, Op, Value};

/// Whether an instruction only names a fixed register. It emits nothing, and each of its users
/// reads the register for itself.
pub fn reads_fixed_register(module: &Module, function: &Function, inst: Inst) -> bool {
    match (function.op(inst), function.operands(inst)) {
        (Op::Intrinsic(Intrinsic::ReadPredefReg), _) => true,
        (Op::Intrinsic(Intrinsic::VLoad) | Op::Load { .. }, &[pointer]) => {
            let name = function.constants.as_symbol(base_of(function, pointer));
            let global = name.and_then(|name| module.globals.get(name));
            global.is_some_and(|global| module.is_register_global(global))
        }
        _ => false,
    }
}

/// What a pointer is derived from by casts and indexing.
fn base_of(function: &Function, mut pointer: Value) -> Value {
    // Unreachable code may derive a pointer from itself.
    for _ in 0..function.inst_count() + function.constants.iter().len() {
        let (op, operands) = match (pointer, function.constants.kind(pointer)) {
            (Value::Inst(inst), _) => (function.op(inst), function.operands(inst)),
            (_, Some(ConstantKind::Expr(op, _, operands))) => (*op, &operands[..]),
            _ => break,
        };
        match op {
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) | Op::GetElementPtr { .. } => {
                pointer = operands[0];
            }
            _ => break,
        }
    }
    pointer
}

/// Whether an instruction touches a predefined register other than through an adjacent region.
pub fn breaks_fusion(function: &Function, inst: Inst) -> bool {
    let is_read = |value| function.intrinsic_call(value, Intrinsic::ReadPredefReg).is_some();
    match (function.op(inst), function.operands(inst)) {
        (Op::Intrinsic(Intrinsic::WritePredefReg), &[_, value]) => {
            let is = |intrinsic| function.intrinsic_call(value, intrinsic).is_some();
            !is(Intrinsic::WrRegion) && !is(Intrinsic::WrConstRegion)
        }
        // The operand of a read only orders it.
        (Op::Intrinsic(Intrinsic::ReadPredefReg), _) => false,
        _ if !function.is_used(inst) && !function.has_side_effects(inst) => false,
        (
            Op::Intrinsic(Intrinsic::RdRegion | Intrinsic::WrRegion | Intrinsic::WrConstRegion),
            [_, rest @ ..],
        )
        | (_, rest) => rest.iter().any(|&operand| is_read(operand)),
    }
}
