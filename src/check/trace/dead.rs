//! Intel's compiler marks an instruction as dead by making its operands undef, a region's offset
//! among them, and leaves it for a later pass to delete. No code is ever made for it, so it must
//! not count as undefined behaviour.

use cranelift_entity::EntitySet;

use crate::ir::BinaryOp::{SDiv, SRem, UDiv, URem};
use crate::ir::{Function, Inst, Intrinsic, Op, Value};

/// Erases the region accesses on which nothing depends that has an effect or can fault.
pub(super) fn erase_dead_regions(function: &mut Function) {
    let mut live = EntitySet::<Inst>::new();
    let matters = |&inst: &Inst| match function.op(inst) {
        Op::Load { .. } | Op::Binary(UDiv | SDiv | URem | SRem) => true,
        _ => function.has_side_effects(inst),
    };
    let mut waiting: Vec<Inst> = function.all_insts().filter(matters).collect();
    while let Some(inst) = waiting.pop() {
        if live.insert(inst) {
            waiting.extend(function.operands(inst).iter().filter_map(|it| it.as_inst()));
        }
    }
    let is_dead = |&inst: &Inst| {
        !live.contains(inst)
            && matches!(function.op(inst), Op::Intrinsic(Intrinsic::RdRegion | Intrinsic::WrRegion))
    };
    for inst in function.all_insts().filter(is_dead).collect::<Vec<_>>() {
        function.replace(inst, Value::Undef(function.type_of(inst)));
    }
}
