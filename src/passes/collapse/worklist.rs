//! The instructions that are still to be looked at, for each stage of rules.

use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};

use crate::ir::{CastOp, Function, Inst, Intrinsic, Op};

/// A group of rules. None runs while an earlier one has work, since it could hide that work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Rules that need no second region, or that leave none.
    Simplify,
    /// Merging writes, which matches the reads that the next stage merges away.
    Writes,
    /// Merging reads.
    Reads,
    /// Moving bitcasts across the regions that are left, and splitting reads.
    Reshape,
}

impl Stage {
    const ALL: [Self; 4] = [Self::Simplify, Self::Writes, Self::Reads, Self::Reshape];

    const fn bit(self) -> u8 {
        1 << self as u8
    }

    /// The stages, after the first, that have a rule for this opcode.
    fn later_stages(op: Op) -> u8 {
        match op {
            Op::Intrinsic(Intrinsic::RdRegion) => Self::Reads.bit() | Self::Reshape.bit(),
            Op::Intrinsic(Intrinsic::WrRegion) => Self::Writes.bit() | Self::Reshape.bit(),
            Op::Cast(CastOp::Trunc) | Op::ExtractElement => Self::Reads.bit(),
            Op::Cast(CastOp::BitCast) => Self::Reshape.bit(),
            _ => 0,
        }
    }
}

#[derive(Default)]
struct Queue {
    items: SmallVec<[Inst; 64]>,
    done: usize,
}

/// A first-in, first-out queue for each stage, so that a chain is merged from its head, in one
/// step per link.
pub struct Worklist {
    queues: [Queue; 4],
    /// By instruction: the bits of the stages in which it waits.
    waiting: SmallVec<[u8; 256]>,
}

impl Worklist {
    pub fn new(function: &Function) -> Self {
        Self { queues: Default::default(), waiting: smallvec![0; function.inst_bound() * 2] }
    }

    /// Queues an instruction for the first stage, which hands it on to the later ones.
    #[inline]
    pub fn push(&mut self, inst: Inst) {
        if inst.index() >= self.waiting.len() {
            self.waiting.resize(inst.index() * 2, 0);
        }
        self.enter(Stage::Simplify, inst);
    }

    /// Queues an instruction that the first stage left alone.
    #[inline]
    pub fn hand_on(&mut self, inst: Inst, op: Op) {
        let stages = Stage::later_stages(op);
        for stage in Stage::ALL {
            if stages & stage.bit() != 0 {
                self.enter(stage, inst);
            }
        }
    }

    #[inline]
    fn enter(&mut self, stage: Stage, inst: Inst) {
        let waiting = &mut self.waiting[inst.index()];
        if *waiting & stage.bit() == 0 {
            *waiting |= stage.bit();
            self.queues[stage as usize].items.push(inst);
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(Stage, Inst)> {
        Stage::ALL.into_iter().find_map(|stage| {
            let queue = &mut self.queues[stage as usize];
            let inst = *queue.items.get(queue.done)?;
            queue.done += 1;
            if queue.done == queue.items.len() {
                queue.items.clear();
                queue.done = 0;
            }
            self.waiting[inst.index()] &= !stage.bit();
            Some((stage, inst))
        })
    }
}
