//! Values that must not gain a user in a new place.

use smallvec::SmallVec;

use crate::ir::{CastOp, Function, Inst, Intrinsic, Module, Op, Type, Value};

/// A search that takes more steps than this gives the cautious answer.
const MAX_STEPS: usize = 256;

/// Tells which values the hardware reads where they are used, not where they are defined: registers
/// that a store may overwrite, and the execution mask, which each goto and join does.
#[derive(Clone, Copy)]
pub struct Pins<'a>(pub &'a Module);

impl Pins<'_> {
    pub fn holds(self, function: &Function, value: Value) -> bool {
        let ty = function.type_of(value);
        let reads_register = |inst: Inst| match function.op(inst) {
            Op::Intrinsic(Intrinsic::ReadPredefReg) => true,
            Op::Intrinsic(Intrinsic::VLoad) | Op::Load { .. } => {
                function.operands(inst).first().is_some_and(|&it| self.is_register(function, it))
            }
            _ => false,
        };
        value.as_inst().is_some_and(reads_register)
            || (ty.is_vector() && ty.is_predicate() && is_hardware_mask(self.0, function, value))
    }

    fn is_register(self, function: &Function, mut pointer: Value) -> bool {
        for _ in 0..MAX_STEPS {
            let Some((
                Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast) | Op::GetElementPtr { .. },
                &[from, ..],
            )) = function.expression(pointer)
            else {
                let name = function.constants.as_symbol(pointer);
                let global = name.and_then(|name| self.0.globals.get(name));
                return global.is_some_and(|global| self.0.is_register_global(global));
            };
            pointer = from;
        }
        true
    }
}

/// Whether a predicate goes to a goto or a join, or comes from one through phis and slices. One
/// that crosses a call may do either in another function.
fn is_hardware_mask(module: &Module, function: &Function, predicate: Value) -> bool {
    let is_site = |op| matches!(op, Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join));
    let steers = |inst| is_site(function.op(inst));
    let steers_elsewhere =
        || module.functions.values().any(|other| other.all_insts().any(|it| is_site(other.op(it))));
    let is_passed =
        |value| matches!(value, Value::Arg(_)) && function.type_of(value) == Type::I1.vector(32);
    let mut web: SmallVec<Value, 16> = SmallVec::from([predicate]);
    for next in 0..MAX_STEPS {
        let Some(&value) = web.get(next) else { return false };
        if function.uses(value).any(|found| steers(found.user) && found.index < 2) {
            return true;
        }
        if is_passed(value) || function.defined_by(value, Op::Call).is_some() {
            if steers_elsewhere() {
                return true;
            }
            continue;
        }
        match value.as_inst().map(|inst| (inst, function.op(inst))) {
            Some((inst, _)) if steers(inst) => return true,
            Some((
                inst,
                Op::Phi
                | Op::ExtractValue
                | Op::ShuffleVector
                | Op::Intrinsic(Intrinsic::RdPredRegion),
            )) => {
                for &source in function.operands(inst) {
                    if matches!(source, Value::Inst(_) | Value::Arg(_)) && !web.contains(&source) {
                        web.push(source);
                    }
                }
            }
            _ => {}
        }
    }
    true
}
