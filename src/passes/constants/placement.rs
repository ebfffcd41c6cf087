//! Where a load may go without breaking the shape that SIMD control flow needs.
//!
//! A goto or a join and the branch on it are one hardware instruction, a join comes first in its
//! block, and a block on an edge that leaves either must stay empty. A load has no inputs, so any
//! place that dominates its use will do instead.

use crate::ir::{Block, Carried, CastOp, DominatorTree, Function, Inst, Intrinsic, Op};

fn is_simd_branch(op: Op) -> bool {
    matches!(op, Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join))
}

/// Whether a function has a goto or a join.
pub fn has_simd_branch(function: &Function) -> bool {
    function.all_insts().any(|inst| is_simd_branch(function.op(inst)))
}

/// The goto or join of which an instruction extracts a result.
pub fn extracted_from(function: &Function, inst: Inst) -> Option<Inst> {
    let extract = function.defined_by(inst.into(), Op::ExtractValue)?;
    function.operand(extract, 0).as_inst().filter(|&call| is_simd_branch(function.op(call)))
}

/// The goto or join that a block ends with.
fn closing_call(function: &Function, block: Block) -> Option<Inst> {
    let branch = function.terminator(block)?;
    let call = match function.op(branch) {
        Op::CondBr => extracted_from(function, function.operand(branch, 0).as_inst()?)?,
        Op::Br => {
            let last = function.prev_inst(branch)?;
            let call = extracted_from(function, last).unwrap_or(last);
            function.intrinsic_call(call.into(), Intrinsic::Goto)?
        }
        _ => return None,
    };
    (function.block_of(call) == Some(block)).then_some(call)
}

/// Whether an instruction generates no code, and so may stand before a join.
fn is_free(function: &Function, inst: Inst) -> bool {
    matches!(function.op(inst), Op::Phi | Op::Cast(CastOp::BitCast))
        || function.callee_name(inst).is_some_and(|name| name.starts_with("llvm.dbg."))
}

/// Whether nothing may be added to `block` just before `inst`.
fn is_closed(function: &Function, block: Block, inst: Inst) -> bool {
    let Some(first) = function.insts(block).find(|&it| it == inst || !is_free(function, it)) else {
        return false;
    };
    let mut onwards = std::iter::successors(Some(inst), |&it| function.next_inst(it));
    first == inst
        && match onwards.find(|&it| !is_free(function, it)).map(|it| function.op(it)) {
            Some(Op::Intrinsic(Intrinsic::Join) | Op::Carried(Carried::CatchSwitch, _)) => true,
            Some(Op::Br) if function.op(inst) == Op::Br => {
                let mut sources = function.predecessors(block);
                let only = sources.next().filter(|_| sources.next().is_none());
                only.is_some_and(|source| closing_call(function, source).is_some())
            }
            _ => false,
        }
}

/// The latest instruction, at or above `inst`, before which code may be added.
pub fn open_point(function: &Function, tree: &DominatorTree, mut inst: Inst) -> Inst {
    loop {
        let block = function.block_of(inst).expect("an instruction in a block");
        if function.op(inst).is_terminator() {
            inst = closing_call(function, block).unwrap_or(inst);
        }
        if block == function.entry() || !is_closed(function, block, inst) {
            return inst;
        }
        inst = end_of(function, tree.parent(block).unwrap_or(function.entry()));
    }
}

/// The terminator of a block of a valid function.
pub fn end_of(function: &Function, block: Block) -> Inst {
    function.terminator(block).expect("a block with a terminator")
}
