//! Edits to the control flow graph that change no behaviour.

use cranelift_entity::EntitySet;
use smallvec::SmallVec;

use super::site::reads_register;
use crate::ir::{Block, Function, Inst, Op, Position, Value};

/// The first instruction of a block after its phis.
pub fn top_of(f: &Function, block: Block) -> Inst {
    f.first_non_phi(block).expect("a terminated block")
}

/// The terminator of a block.
pub fn end_of(f: &Function, block: Block) -> Inst {
    f.terminator(block).expect("a terminated block")
}

/// The source of the one edge into a block.
pub fn only_predecessor(f: &Function, block: Block) -> Option<Block> {
    let mut sources = f.predecessors(block);
    sources.next().filter(|_| sources.next().is_none())
}

/// The other block to which a block branches unconditionally.
pub fn only_successor(f: &Function, block: Block) -> Option<Block> {
    let next = f.successors(block).next()?;
    (f.op(end_of(f, block)) == Op::Br && next != block).then_some(next)
}

pub fn erase_unreachable(f: &mut Function) {
    let order = f.reverse_postorder();
    if order.len() == f.blocks().count() {
        return;
    }
    let mut reached = EntitySet::new();
    reached.extend(order);
    for block in f.blocks().filter(|&block| !reached.contains(block)).collect::<Vec<_>>() {
        f.erase_block(block);
    }
}

/// Puts an empty block, laid out next, on the false edge of a conditional branch.
pub fn split_false_edge(f: &mut Function, block: Block) {
    let branch = end_of(f, block);
    let target = f.operand(branch, 2).as_block().expect("a conditional branch");
    let middle = f.create_block();
    f.place_block(middle, f.next_block(block));
    f.at(Position::End(middle)).br(target);
    f.set_operand(branch, 2, middle.into());
    for phi in f.phis(target).collect::<SmallVec<Inst, 8>>() {
        // If both edges led here, the other input stays.
        if let Some(index) = f.operands(phi).iter().position(|&from| from == block.into()) {
            f.set_operand(phi, index, middle.into());
        }
    }
}

/// Appends to a block its only successor, if nothing else leads there. Returns the first
/// instruction appended.
pub fn absorb_successor(f: &mut Function, block: Block) -> Option<Inst> {
    let next = only_successor(f, block).filter(|&next| only_predecessor(f, next).is_some())?;
    if f.phis(next).any(|phi| reads_register(f, phi)) {
        return None;
    }
    let first = top_of(f, next);
    f.erase(end_of(f, block));
    while let Some(inst) = f.first_inst(next) {
        if f.op(inst) == Op::Phi {
            f.replace(inst, f.operand(inst, 0));
        } else {
            f.place(inst, Position::End(block));
        }
    }
    f.replace_uses(next, block.into());
    f.erase_block(next);
    Some(first)
}

/// Sends every edge into a block that holds only phis on to its only successor, and erases it.
pub fn bypass(f: &mut Function, block: Block) -> bool {
    let Some(next) = only_successor(f, block) else { return false };
    let sources: SmallVec<Block, 4> = f.predecessors(block).collect();
    let others: SmallVec<Block, 4> = f.predecessors(next).filter(|&b| b != block).collect();
    // A phi cannot tell two edges from one block apart.
    if top_of(f, block) != end_of(f, block) || sources.iter().any(|from| others.contains(from)) {
        return false;
    }
    for phi in f.phis(next).collect::<SmallVec<Inst, 8>>() {
        let value = f.incoming_from(phi, block).expect("an input for each edge");
        let inner = f.defined_by(value, Op::Phi).filter(|&phi| f.block_of(phi) == Some(block));
        for &from in &sources {
            let input = inner.and_then(|inner| f.incoming_from(inner, from));
            f.add_incoming(phi, input.unwrap_or(value), from);
        }
    }
    f.remove_incoming(next, block);
    for phi in f.phis(block).collect::<SmallVec<Inst, 8>>() {
        if f.is_used(phi) {
            // Then `block` dominates `next`, whose other edges close loops.
            f.place(phi, Position::Before(top_of(f, next)));
            for &from in &others {
                f.add_incoming(phi, Value::Inst(phi), from);
            }
        }
    }
    f.erase(end_of(f, block));
    f.replace_uses(block, next.into());
    f.erase_block(block);
    true
}
