//! After `collapse`, no region access is dead, moves only undef, or reads evenly spaced lanes out
//! of another such read.

use lanediff_simulator::machine::{Origin, RegionAccess};

use super::{Breach, each_instruction, require};
use crate::ir::{CastOp, Function, Inst, Intrinsic, Module, Op, Target, Value};

pub(super) fn check(_: &Module, after: &Module, _: &Target) -> Result<(), Breach> {
    each_instruction(after, |function, inst| {
        let Op::Intrinsic(kind @ (Intrinsic::RdRegion | Intrinsic::WrRegion)) = function.op(inst)
        else {
            return Ok(());
        };
        require(function.is_used(inst), "a region access that nothing uses is left")?;
        let is_plain = |inst| is_plain_row(after, function, inst);
        match (kind, function.operands(inst)) {
            (Intrinsic::RdRegion, [Value::Undef(_), ..]) => {
                require(!is_plain(inst), "a read of undef is left")
            }
            (Intrinsic::WrRegion, [_, Value::Undef(_), ..]) => {
                require(!is_plain(inst), "a write of undef is left")
            }
            (Intrinsic::RdRegion, &[source, ..]) => {
                let outer = function.intrinsic_call(source, Intrinsic::RdRegion);
                let collapses = outer.is_some_and(|outer| is_plain(outer) && is_plain(inst));
                require(!collapses, "a direct one-row read of another is left")
            }
            _ => Ok(()),
        }
    })
}

/// Whether an access is direct, one row, in range and free of any tie to a fixed register: the
/// case in which no rule has a reason to hold back.
fn is_plain_row(module: &Module, function: &Function, inst: Inst) -> bool {
    let Some(access) = RegionAccess::of(function, inst, &module.layout) else { return false };
    let Origin::Direct(offset) = access.origin else { return false };
    let parent = function.operand(inst, 0);
    let ty = function.type_of(parent);
    // The back end may fuse a read of a predefined register into that read's user.
    let source =
        function.intrinsic_call(parent, Intrinsic::RdRegion).map(|it| function.operand(it, 0));
    let may_be_register = source.unwrap_or(parent).as_inst().is_some_and(|parent| {
        matches!(
            function.op(parent),
            Op::Load { .. }
                | Op::Cast(CastOp::BitCast)
                | Op::Intrinsic(
                    Intrinsic::VLoad | Intrinsic::ReadPredefReg | Intrinsic::WritePredefReg
                )
        )
    });
    let feeds_register = function.users(inst).any(|user| {
        matches!(function.op(user), Op::Intrinsic(Intrinsic::WritePredefReg | Intrinsic::VStore))
    });
    let end = (i64::from(ty.lanes()) * access.element_bytes).min(i16::MAX.into());
    access.is_one_row()
        && access.stride > 0
        && offset >= 0
        && offset % access.element_bytes == 0
        && offset + access.lane_offset(access.lanes - 1) < end
        && !(ty.is_pointer() || may_be_register || feeds_register)
}
