//! How freely an instruction may be moved between blocks.

use super::site::reads_register;
use crate::ir::{BinaryOp, DataLayout, Function, Inst, Intrinsic, Module, Name, Op};
use crate::passes::region::Access;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mobility {
    /// It depends on, or changes, something besides its operands.
    Pinned,
    /// It may be skipped, but may be undefined behaviour if run where it was not.
    MayTrap,
    /// It may run anywhere.
    Free,
}

/// What must be known of a module to move its instructions.
pub struct Effects {
    /// The declared intrinsics that only compute.
    pure: Vec<Name>,
    layout: DataLayout,
}

impl Effects {
    pub fn new(module: &Module) -> Self {
        let is_pure = |(name, function): &(&Name, &Function)| {
            let attribute = |name| module.attribute(&function.header.trailing, name);
            name.starts_with("llvm.")
                && (name.starts_with("llvm.dbg.")
                    || attribute("readnone").is_some()
                    || attribute("memory") == Some("none"))
        };
        let pure = module.functions.iter().filter(is_pure).map(|(name, _)| name.clone()).collect();
        Self { pure, layout: module.layout.clone() }
    }

    pub fn of(&self, f: &Function, inst: Inst) -> Mobility {
        use BinaryOp::{SDiv, SRem, UDiv, URem};
        use Intrinsic as I;
        let free_if = |safe| if safe { Mobility::Free } else { Mobility::MayTrap };
        let mobility = match f.op(inst) {
            Op::Binary(UDiv | SDiv | URem | SRem) => {
                free_if(f.constants.as_splat_int(f.operand(inst, 1)).is_some_and(|by| by > 0))
            }
            Op::Intrinsic(I::RdRegion | I::WrRegion | I::WrConstRegion) => {
                free_if(Access::of(f, &self.layout, inst).is_some_and(|it| it.region.is_direct()))
            }
            Op::Intrinsic(I::RdPredRegion | I::WrPredRegion | I::WrPredPredRegion) => {
                Mobility::MayTrap
            }
            Op::Call if f.callee_name(inst).is_some_and(|name| self.pure.contains(name)) => {
                Mobility::MayTrap
            }
            Op::Binary(_)
            | Op::FNeg
            | Op::ICmp(_)
            | Op::FCmp(_)
            | Op::Cast(_)
            | Op::Select
            | Op::Freeze
            | Op::ExtractElement
            | Op::InsertElement
            | Op::ShuffleVector
            | Op::ExtractValue
            | Op::InsertValue
            | Op::GetElementPtr { .. }
            | Op::Intrinsic(I::Constant | I::All | I::Any | I::Convert | I::GetEm) => {
                Mobility::Free
            }
            _ => return Mobility::Pinned,
        };
        // A write to a predefined register is one instruction with the region before it.
        let is_fused = f.users(inst).any(|user| f.op(user) == Op::Intrinsic(I::WritePredefReg));
        if is_fused || reads_register(f, inst) { Mobility::Pinned } else { mobility }
    }
}
