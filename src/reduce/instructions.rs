//! Removing and replacing single instructions.

use super::signature::add_argument;
use super::{Reduction, in_each_function, milestones};
use crate::ir::{Flags, Function, Inst, Lane, Module, Name, Type, Value};

/// The function of that name, if it still holds the instruction.
pub(super) fn holder<'m>(
    module: &'m mut Module,
    name: &Name,
    inst: Inst,
) -> Option<&'m mut Function> {
    module.functions.get_mut(name).filter(|function| function.block_of(inst).is_some())
}

/// Erases an instruction, and then what only it used.
pub(super) fn erase_tree(function: &mut Function, inst: Inst) {
    let operands: Vec<Inst> = function.operands(inst).iter().filter_map(|v| v.as_inst()).collect();
    function.erase(inst);
    for operand in operands {
        function.erase_if_dead(operand);
    }
}

fn replace_tree(function: &mut Function, inst: Inst, value: Value) {
    function.replace_uses(inst, value);
    erase_tree(function, inst);
}

/// All but the terminators, last first: removing a late one takes its whole tree with it.
fn backwards(function: &Function) -> impl Iterator<Item = Inst> {
    let body = function.all_insts().filter(|&inst| !function.op(inst).is_terminator());
    body.collect::<Vec<_>>().into_iter().rev()
}

fn used(function: &Function) -> impl Iterator<Item = Inst> {
    backwards(function).filter(|&inst| function.is_used(inst))
}

/// Erases an output, such as a store or a call, or dead code.
pub(super) struct EraseUnused;

impl Reduction for EraseUnused {
    type Site = (Name, Inst);
    const IN_BULK: bool = true;

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, |f| backwards(f).filter(|&inst| !f.is_used(inst)))
    }

    fn apply(module: &mut Module, (name, inst): &Self::Site) -> Option<()> {
        holder(module, name, *inst).map(|function| erase_tree(function, *inst))
    }
}

/// Replaces a result by a new argument, which the check is free to search.
pub(super) struct ReplaceByArgument;

impl Reduction for ReplaceByArgument {
    type Site = (Name, Inst);

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, used)
    }

    fn apply(module: &mut Module, (name, inst): &Self::Site) -> Option<()> {
        let ty = holder(module, name, *inst)?.type_of(*inst);
        let argument = add_argument(module, name, ty)?;
        holder(module, name, *inst).map(|function| replace_tree(function, *inst, argument))
    }
}

/// Replaces all that a long function computes up to some point by new arguments.
pub(super) struct ReplaceStartByArguments;

impl Reduction for ReplaceStartByArguments {
    type Site = (Name, Vec<Inst>);

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, |f| {
            let all: Vec<Inst> = used(f).collect();
            milestones(&all).map(|(index, _)| all[index..].to_vec()).collect::<Vec<_>>()
        })
    }

    fn apply(module: &mut Module, (name, insts): &Self::Site) -> Option<()> {
        let replace = |&inst: &Inst| ReplaceByArgument::apply(module, &(name.clone(), inst));
        (insts.iter().filter_map(replace).count() > 0).then_some(())
    }
}

/// Replaces a result by a value of its type that it was computed from.
pub(super) struct ReplaceByAncestor;

impl ReplaceByAncestor {
    /// Far enough to see through a cast and its inverse, or a struct that is built and taken apart.
    const GENERATIONS: usize = 3;
    const MOST_ANCESTORS: usize = 32;

    fn ancestors(function: &Function, inst: Inst) -> Vec<Value> {
        let mut found = vec![Value::Inst(inst)];
        let mut visited = 0;
        for _ in 0..Self::GENERATIONS {
            let generation = visited..found.len();
            visited = found.len();
            for index in generation {
                for operand in found[index].as_inst().map_or(&[][..], |i| function.operands(i)) {
                    if found.len() < Self::MOST_ANCESTORS && !found.contains(operand) {
                        found.push(*operand);
                    }
                }
            }
        }
        found.retain(|&v| v != inst.into() && function.type_of(v) == function.type_of(inst));
        found
    }
}

impl Reduction for ReplaceByAncestor {
    type Site = (Name, (Inst, Value));

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, |f| {
            used(f).flat_map(|inst| Self::ancestors(f, inst).into_iter().map(move |v| (inst, v)))
        })
    }

    fn apply(module: &mut Module, (name, (inst, ancestor)): &Self::Site) -> Option<()> {
        let function = holder(module, name, *inst)?;
        let is_live = ancestor.as_inst().is_none_or(|it| function.block_of(it).is_some());
        is_live.then(|| replace_tree(function, *inst, *ancestor))
    }
}

/// Replaces a result by a constant. It never brings in undef, which would muddy a report.
pub(super) struct ReplaceByConstant;

#[derive(Clone, Copy)]
pub(super) enum Filling {
    Zeros,
    Ones,
    /// 1, 2, 3…, so that a lane out of place shows.
    Counting,
}

impl Filling {
    fn of(self, function: &mut Function, ty: Type) -> Option<Value> {
        let is_plain = ty.lane_bits().is_some_and(|bits| bits <= 64);
        let pool = &mut function.constants;
        match self {
            Self::Zeros => Some(pool.zero(ty)),
            Self::Ones => (is_plain && ty.is_int()).then(|| pool.int(ty, -1)),
            Self::Counting => is_plain.then(|| pool.from_lanes(ty, (1..=ty.lanes()).map(count))),
        }
    }
}

fn count(lane: u32) -> Lane {
    Lane::Bits(lane.into())
}

impl Reduction for ReplaceByConstant {
    type Site = (Name, (Inst, Filling));

    fn sites(module: &Module) -> Vec<Self::Site> {
        let fillings = [Filling::Zeros, Filling::Ones, Filling::Counting];
        in_each_function(module, |f| used(f).flat_map(move |inst| fillings.map(|it| (inst, it))))
    }

    fn apply(module: &mut Module, (name, (inst, filling)): &Self::Site) -> Option<()> {
        let function = holder(module, name, *inst)?;
        let constant = filling.of(function, function.type_of(*inst))?;
        replace_tree(function, *inst, constant);
        Some(())
    }
}

/// Drops one flag, such as `nsw`.
pub(super) struct DropFlag;

impl Reduction for DropFlag {
    type Site = (Name, (Inst, Flags));
    const IN_BULK: bool = true;

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, |f| {
            f.all_insts().flat_map(|inst| f.flags(inst).iter().map(move |flag| (inst, flag)))
        })
    }

    fn apply(module: &mut Module, (name, (inst, flag)): &Self::Site) -> Option<()> {
        let function = holder(module, name, *inst)?;
        function.set_flags(*inst, function.flags(*inst) - *flag);
        Some(())
    }
}
