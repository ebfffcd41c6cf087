//! Giving sites the blocks that the hardware needs: one site to a block, a branch for each goto,
//! a block of its own to fall into, and a join at the top of the block jumped to.
//!
//! A site that cannot be given these is left as it is, for the conformance check to reject.

use smallvec::SmallVec;

use super::cfg::{
    absorb_successor, bypass, end_of, only_predecessor, only_successor, split_false_edge, top_of,
};
use super::effects::{Effects, Mobility};
use super::site::{EM, RM, Site, Slice, is_label, unloaded};
use super::{Rule, Tally};
use crate::ir::{BinaryOp, Block, Function, Inst, Op, Position, Value};

pub fn shape_blocks(f: &mut Function, sites: &[Site], effects: &Effects, tally: &mut Tally) {
    for &site in sites {
        end_block(f, site, tally);
    }
    for &site in sites {
        let Some(fork) = site.fork(f) else { continue };
        let is_own = only_predecessor(f, fork.fallen).is_some()
            && f.phis(fork.fallen).next().is_none()
            && Site::in_block(f, fork.fallen).is_none_or(|next| next.is_goto);
        if !is_own {
            split_false_edge(f, fork.block);
            tally.fire(Rule::FallThrough);
        }
    }
    for &site in sites {
        while let Some(fork) = site.fork(f)
            && Site::in_block(f, fork.taken).is_none()
            && approach_join(f, fork.taken, effects)
        {
            tally.fire(Rule::ThreadJump);
        }
    }
    for &site in sites {
        if !site.is_goto && site.fork(f).is_none() && is_label(f, site.block(f)) {
            hoist_join(f, site, tally);
        }
    }
}

/// The first site from an instruction on, in its block.
fn site_from(f: &Function, first: Option<Inst>) -> Option<Site> {
    std::iter::successors(first, |&inst| f.next_inst(inst)).find_map(|inst| Site::of(f, inst))
}

/// Ends a site's block before the next site, and on a branch if the site needs one.
fn end_block(f: &mut Function, site: Site, tally: &mut Tally) {
    let block = site.block(f);
    let needs_branch = site.is_goto || site.flag(f).is_some();
    let mut next = site_from(f, f.next_inst(site.inst));
    while needs_branch
        && next.is_none()
        && let Some(first) = absorb_successor(f, block)
    {
        next = site_from(f, Some(first));
    }
    let restorable = needs_branch && next.is_none_or(|next| !next.is_goto);
    if let Some(next) = next {
        // Code that does not look at this site is out of the way behind a plain join.
        let cut = if restorable && next.flag(f).is_none() {
            after_last_user(f, site, next.inst)
        } else {
            next.inst
        };
        f.split_block(cut);
        tally.fire(Rule::SplitBlock);
    }
    if restorable && f.op(end_of(f, block)) == Op::Br {
        restore_branch(f, site);
        tally.fire(Rule::RestoreBranch);
    } else if uninvert_branch(f, site) {
        tally.fire(Rule::UninvertBranch);
    }
}

/// The start of the code before `end` that uses no result of a site, nor a slice of one.
fn after_last_user(f: &Function, site: Site, end: Inst) -> Inst {
    let is_result = |&value: &Value| {
        value == site.inst.into()
            || site.produces(f, Slice::of(f, value).map_or(value, |slice| slice.source))
    };
    std::iter::successors(Some(end), |&inst| f.prev_inst(inst))
        .skip(1)
        .take_while(|&inst| inst != site.inst && !f.operands(inst).iter().any(is_result))
        .last()
        .unwrap_or(end)
}

/// Turns the unconditional branch after a site into one on its flag, round an empty block.
fn restore_branch(f: &mut Function, site: Site) {
    let block = site.block(f);
    let branch = end_of(f, block);
    let target = f.operand(branch, 0);
    let flag = site.flag(f).map_or_else(
        || f.at(f.after(site.inst)).extract_value(site.inst.into(), site.flag_field() as u32),
        Value::Inst,
    );
    f.set_op(branch, Op::CondBr);
    f.set_operands(branch, &[flag, target, target]);
    let target = target.as_block().expect("a branch target");
    for phi in f.phis(target).collect::<SmallVec<Inst, 8>>() {
        let value = f.incoming_from(phi, block).expect("an input for each edge");
        f.add_incoming(phi, value, block);
    }
    split_false_edge(f, block);
}

/// Turns a branch on the negated flag into one on the flag.
fn uninvert_branch(f: &mut Function, site: Site) -> bool {
    let branch = end_of(f, site.block(f));
    let (Op::CondBr, &[condition, yes, no]) = (f.op(branch), f.operands(branch)) else {
        return false;
    };
    let Some(not) = f.defined_by(condition, Op::Binary(BinaryOp::Xor)) else { return false };
    let ([flag, Value::TRUE] | [Value::TRUE, flag]) = *f.operands(not) else { return false };
    if !site.produces(f, flag) {
        return false;
    }
    f.set_operands(branch, &[flag, no, yes]);
    f.erase_if_dead(not);
    true
}

/// Takes one step from a jump's target, which has no site, towards the block that it leads to.
fn approach_join(f: &mut Function, target: Block, effects: &Effects) -> bool {
    if only_successor(f, target).is_none() {
        return false;
    }
    if absorb_successor(f, target).is_some() {
        return true;
    }
    // Such as the constants that are loaded on an edge for a phi.
    let is_harmless = |inst| inst == end_of(f, target) || effects.of(f, inst) == Mobility::Free;
    if let Some(from) = only_predecessor(f, target).filter(|_| f.insts(target).all(is_harmless)) {
        while top_of(f, target) != end_of(f, target) {
            f.place(top_of(f, target), Position::Before(end_of(f, from)));
        }
    }
    bypass(f, target)
}

/// Lets a join take constant masks as they are, rather than from a load in its own block.
pub fn detach_from_loads(f: &mut Function, join: Site) {
    for index in [EM, RM] {
        let mask = f.operand(join.inst, index);
        if mask.as_inst().is_some_and(|inst| f.block_of(inst) == f.block_of(join.inst)) {
            f.set_operand(join.inst, index, unloaded(f, mask));
        }
    }
}

/// Moves a join that does not branch to the top of its block.
fn hoist_join(f: &mut Function, join: Site, tally: &mut Tally) {
    let block = join.block(f);
    let top = top_of(f, block);
    if top == join.inst {
        return;
    }
    detach_from_loads(f, join);
    let mut inputs = f.operands(join.inst).iter().filter_map(|operand| operand.as_inst());
    if inputs.any(|inst| f.block_of(inst) == Some(block) && f.op(inst) != Op::Phi) {
        return;
    }
    let results: SmallVec<Inst, 2> = f.users(join.inst).collect();
    for inst in std::iter::once(join.inst).chain(results) {
        f.place(inst, Position::Before(top));
    }
    tally.fire(Rule::HoistJoin);
}
