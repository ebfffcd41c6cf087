//! Simplifying control flow.

use super::instructions::erase_tree;
use super::{Reduction, in_each_function};
use crate::ir::{Block, DominatorTree, Function, Inst, Module, Name, Op, Position, Value};

/// Erases the blocks that the entry does not reach, and what only they used.
pub(super) fn erase_unreachable(function: &mut Function) {
    let tree = DominatorTree::new(function);
    let lost: Vec<Block> = function.blocks().filter(|&block| tree.rank(block).is_none()).collect();
    let used: Vec<Inst> = function.all_insts().filter(|&inst| function.is_used(inst)).collect();
    for block in lost {
        function.erase_block(block);
    }
    for inst in used {
        function.erase_if_dead(inst);
    }
}

/// The function of that name, if it still holds the block.
fn holder<'m>(module: &'m mut Module, name: &Name, block: Block) -> Option<&'m mut Function> {
    module.functions.get_mut(name).filter(|function| function.has_block(block))
}

fn all_but_the_entry(module: &Module) -> Vec<(Name, Block)> {
    in_each_function(module, |function| function.blocks().skip(1))
}

/// Makes a branch always take one of its edges.
pub(super) struct FoldBranch;

impl Reduction for FoldBranch {
    type Site = (Name, (Block, usize));

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, |f| {
            f.blocks().flat_map(|block| (0..f.successors(block).count()).map(move |i| (block, i)))
        })
    }

    fn apply(module: &mut Module, (name, (block, edge)): &Self::Site) -> Option<()> {
        let function = holder(module, name, *block)?;
        let branch = function.terminator(*block)?;
        let mut targets: Vec<Block> = function.successors(*block).collect();
        if !matches!(function.op(branch), Op::CondBr | Op::Switch) || *edge >= targets.len() {
            return None;
        }
        function.before(branch).br(targets.swap_remove(*edge));
        erase_tree(function, branch);
        for dropped in targets {
            function.remove_incoming(dropped, *block);
        }
        erase_unreachable(function);
        Some(())
    }
}

/// Drops the blocks that never run.
pub(super) struct DropUnreachable;

impl Reduction for DropUnreachable {
    type Site = (Name, ());

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, |_| [()])
    }

    fn apply(module: &mut Module, (name, ()): &Self::Site) -> Option<()> {
        module.functions.get_mut(name).map(erase_unreachable)
    }
}

/// Joins a block to the only one that leads to it, and that leads nowhere else.
pub(super) struct MergeBlock;

impl Reduction for MergeBlock {
    type Site = (Name, Block);
    const IN_BULK: bool = true;

    fn sites(module: &Module) -> Vec<Self::Site> {
        all_but_the_entry(module)
    }

    fn apply(module: &mut Module, (name, block): &Self::Site) -> Option<()> {
        let function = holder(module, name, *block)?;
        let &[head] = &function.predecessors(*block).collect::<Vec<_>>()[..] else { return None };
        let branch = function.terminator(head).filter(|&it| function.op(it) == Op::Br)?;
        if head == *block {
            return None;
        }
        for inst in function.insts(*block).collect::<Vec<_>>() {
            if function.op(inst) == Op::Phi {
                function.replace_uses(inst, function.operand(inst, 0));
                function.erase(inst);
            } else {
                function.place(inst, Position::Before(branch));
            }
        }
        function.erase(branch);
        function.replace_uses(*block, head.into());
        function.erase_block(*block);
        Some(())
    }
}

/// Sends the edges into a block that only branches straight to its target.
pub(super) struct BypassBlock;

impl Reduction for BypassBlock {
    type Site = (Name, Block);

    fn sites(module: &Module) -> Vec<Self::Site> {
        all_but_the_entry(module)
    }

    fn apply(module: &mut Module, (name, block): &Self::Site) -> Option<()> {
        let function = holder(module, name, *block)?;
        let branch = function.first_inst(*block).filter(|&it| function.op(it) == Op::Br)?;
        let target = function.operand(branch, 0).as_block().filter(|target| target != block)?;
        let sources: Vec<Block> = function.predecessors(*block).collect();
        for phi in function.phis(target).collect::<Vec<_>>() {
            let value = function.incoming_from(phi, *block)?;
            for &source in &sources {
                function.add_incoming(phi, value, source);
            }
        }
        function.erase_block(*block);
        function.replace_uses(*block, Value::Block(target));
        Some(())
    }
}
