//! Edits that make no kernel shorter, but bring the kernels of one cause to one shape.

use super::instructions::holder;
use super::signature::{add_argument, in_entry_points, return_early};
use super::{Reduction, in_each_function};
use crate::ir::{BinaryOp, Flags, Function, Inst, Module, Name, Op, Type};
use crate::subject::Role;

/// Each operand, as its user and its position there.
fn operands(function: &Function) -> impl Iterator<Item = (Inst, usize)> {
    let all = |inst| (0..function.operands(inst).len()).map(move |index| (inst, index));
    function.all_insts().flat_map(all)
}

/// Those that are constants for which another value could stand.
fn constants(function: &Function) -> impl Iterator<Item = (Inst, usize)> {
    operands(function).filter(|&(inst, index)| {
        function.operand(inst, index).is_constant() && Role::of(function, inst, index) == Role::Data
    })
}

fn addition(ty: Type) -> Op {
    Op::Binary(if ty.is_float() { BinaryOp::FAdd } else { BinaryOp::Add })
}

/// Replaces a constant by a new argument, so that only those stay that the failure needs.
pub(super) struct ConstantToArgument;

impl Reduction for ConstantToArgument {
    type Site = (Name, (Inst, usize));
    const IN_BULK: bool = true;

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, constants)
    }

    fn apply(module: &mut Module, (name, (user, index)): &Self::Site) -> Option<()> {
        let function = holder(module, name, *user)?;
        let ty = function.type_of(function.operand(*user, *index));
        let argument = add_argument(module, name, ty)?;
        holder(module, name, *user).map(|function| function.set_operand(*user, *index, argument))
    }
}

/// Returns the sum of an operand and a new argument, for a failure that needs the operand to have a
/// user, but any will do.
pub(super) struct AddInstead;

impl Reduction for AddInstead {
    type Site = (Name, (Inst, usize));

    fn sites(module: &Module) -> Vec<Self::Site> {
        let sites = in_each_function(module, |f| {
            operands(f).filter(|&(user, index)| {
                let (value, ty) = (f.operand(user, index), f.type_of(f.operand(user, index)));
                let is_table = ty.is_vector() && value.is_constant() && !value.is_undef_or_poison();
                ty.lane_bits().is_some() && (is_table || value.as_inst().is_some())
            })
        });
        in_entry_points(module, sites)
    }

    fn apply(module: &mut Module, (name, (user, index)): &Self::Site) -> Option<()> {
        let function = holder(module, name, *user)?;
        let operand = *function.operands(*user).get(*index)?;
        let (ty, place) = match function.op(*user) {
            Op::Phi => {
                (function.type_of(*user), function.first_non_phi(function.block_of(*user)?)?)
            }
            _ => (function.type_of(operand), *user),
        };
        let argument = function.add_param(ty);
        let sum = function.before(place).inst(addition(ty), ty, &[argument, operand]);
        return_early(function, sum)
    }
}

/// Turns other arithmetic into an addition.
pub(super) struct TurnIntoAdd;

impl Reduction for TurnIntoAdd {
    type Site = (Name, Inst);

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, |f| f.all_insts().filter(|&it| matches!(f.op(it), Op::Binary(_))))
    }

    fn apply(module: &mut Module, (name, inst): &Self::Site) -> Option<()> {
        let function = holder(module, name, *inst)?;
        function.set_op(*inst, addition(function.type_of(*inst)));
        function.set_flags(*inst, Flags::empty());
        Some(())
    }
}
