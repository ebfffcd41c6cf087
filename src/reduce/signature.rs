//! Changing what a function takes and returns, and its callers with it.

use super::instructions::{erase_tree, holder};
use super::symbols::mentioned;
use super::{Reduction, blocks, in_each_function, milestones};
use crate::ir::{Function, Inst, Module, Name, Op, Position, Type, TypeKind, Value};

/// Makes a call go to `name`, which has this function type.
pub(super) fn set_callee(caller: &mut Function, call: Inst, name: Name, signature: Type) {
    let last = caller.operands(call).len() - 1;
    let old = caller.type_of(caller.operand(call, last));
    let ty = match old.kind() {
        TypeKind::Pointer { address_space, pointee: Some(_) } => signature.pointer(address_space),
        _ => old,
    };
    let symbol = caller.constants.symbol(ty, name);
    caller.set_operand(call, last, symbol);
}

/// Brings each direct call to a function in line with its new parameters.
fn edit_calls(module: &mut Module, name: &Name, edit: impl Fn(&mut Function, &mut Vec<Value>)) {
    let signature = module.functions[name].signature();
    for caller in module.functions.values_mut() {
        let calls = caller.all_insts().filter(|&inst| caller.callee_name(inst) == Some(name));
        for call in calls.collect::<Vec<_>>() {
            let mut operands = caller.operands(call).to_vec();
            edit(caller, &mut operands);
            caller.set_operands(call, &operands);
            set_callee(caller, call, name.clone(), signature);
            if caller.annotations(call).is_some() {
                caller.annotations_mut(call).arguments.clear();
            }
        }
    }
}

/// Appends a parameter, to which callers pass zero.
pub(super) fn add_argument(module: &mut Module, name: &Name, ty: Type) -> Option<Value> {
    let argument = module.functions.get_mut(name).filter(|f| !f.variadic)?.add_param(ty);
    edit_calls(module, name, |caller, operands| {
        operands.insert(operands.len() - 1, caller.constants.zero(ty));
    });
    Some(argument)
}

/// Drops an argument that is unused.
pub(super) struct DropArgument;

impl Reduction for DropArgument {
    /// Last first, so that dropping one renumbers none of those still to try.
    type Site = (Name, usize);
    const IN_BULK: bool = true;

    fn sites(module: &Module) -> Vec<Self::Site> {
        let mut sites = in_each_function(module, |f| (0..f.params().len()).rev());
        sites.retain(|(name, index)| !module.functions[name].is_used(Value::Arg(*index as u32)));
        sites
    }

    fn apply(module: &mut Module, (name, index): &Self::Site) -> Option<()> {
        let function = module.functions.get_mut(name)?;
        function.params().get(*index).filter(|_| !function.is_used(Value::Arg(*index as u32)))?;
        function.remove_param(*index);
        edit_calls(module, name, |_, operands| {
            if *index < operands.len() - 1 {
                operands.remove(*index);
            }
        });
        Some(())
    }
}

/// Keeps the sites in functions that nothing calls, which alone may change their result.
pub(super) fn in_entry_points<S>(module: &Module, mut sites: Vec<(Name, S)>) -> Vec<(Name, S)> {
    let mentioned = mentioned(module);
    sites.retain(|(name, _)| !mentioned.contains(name));
    sites
}

/// Gives a function another result type, and makes each `ret` return zero of it.
fn set_result(function: &mut Function, ty: Type) {
    function.result = ty;
    let zero = (ty != Type::VOID).then(|| function.constants.zero(ty));
    let returns = function.all_insts().filter(|&inst| function.op(inst) == Op::Ret);
    for ret in returns.collect::<Vec<_>>() {
        function.before(ret).ret(zero);
        erase_tree(function, ret);
    }
}

/// Returns a value as soon as it is computed, which cuts away all that follows.
pub(super) struct ReturnEarly;

impl Reduction for ReturnEarly {
    type Site = (Name, Inst);

    fn sites(module: &Module) -> Vec<Self::Site> {
        let observable = |ty: Type| ty != Type::VOID && !ty.is_pointer();
        let sites = in_each_function(module, |f| {
            f.all_insts().filter(move |&i| observable(f.type_of(i)) && !f.op(i).is_terminator())
        });
        in_entry_points(module, sites)
    }

    fn apply(module: &mut Module, (name, inst): &Self::Site) -> Option<()> {
        return_early(holder(module, name, *inst)?, *inst)
    }
}

pub(super) fn return_early(function: &mut Function, inst: Inst) -> Option<()> {
    let block = function.block_of(inst)?;
    let rest = match function.op(inst) {
        Op::Phi => function.first_non_phi(block)?,
        _ => function.next_inst(inst)?,
    };
    function.split_block(rest);
    function.erase(function.terminator(block)?);
    // A placeholder keeps the value alive while the old returns go.
    let kept = [Value::Inst(inst)];
    let anchor = function.at(Position::End(block)).inst(Op::Unreachable, Type::VOID, &kept);
    blocks::erase_unreachable(function);
    set_result(function, function.type_of(inst));
    function.set_op(anchor, Op::Ret);
    Some(())
}

/// As [`ReturnEarly`] at a few places of a long kernel, which finds its failure by bisection.
pub(super) struct ReturnAtMilestone;

impl Reduction for ReturnAtMilestone {
    type Site = (Name, Inst);

    fn sites(module: &Module) -> Vec<Self::Site> {
        milestones(&ReturnEarly::sites(module)).map(|(_, site)| site.clone()).collect()
    }

    fn apply(module: &mut Module, site: &Self::Site) -> Option<()> {
        ReturnEarly::apply(module, site)
    }
}

/// Returns nothing, for a failure that shows in memory or needs no result.
pub(super) struct ReturnNothing;

impl Reduction for ReturnNothing {
    type Site = (Name, ());

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_entry_points(module, in_each_function(module, |_| [()]))
    }

    fn apply(module: &mut Module, (name, ()): &Self::Site) -> Option<()> {
        let function = module.functions.get_mut(name).filter(|f| f.result != Type::VOID)?;
        set_result(function, Type::VOID);
        Some(())
    }
}
