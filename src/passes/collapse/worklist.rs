//! The instructions that are still to be looked at, for each stage of rules.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use crate::ir::{CastOp, Function, Inst, Intrinsic, Op, Value};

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
}

#[derive(Default)]
struct Queue {
    items: SmallVec<Inst, 64>,
    done: usize,
}

/// A first-in, first-out queue for each stage, so that a chain is merged from its head, in one
/// step per link.
pub struct Worklist {
    queues: [Queue; 4],
    /// By instruction: the bits of the stages in which it waits.
    waiting: SmallVec<u8, 256>,
}

impl Worklist {
    pub fn new(function: &Function) -> Self {
        Self {
            queues: Default::default(),
            waiting: std::iter::repeat_n(0, function.inst_bound() * 2).collect(),
        }
    }

    /// Queues an instruction for the first stage, which hands it on to the later ones.
    #[inline]
    pub fn push(&mut self, inst: Inst) {
        if inst.index() >= self.waiting.len() {
            self.waiting.resize(inst.index() * 2, 0);
        }
        self.enter(Stage::Simplify, inst);
    }

    /// Queues an instruction that the first stage left alone for the stages that may apply to it.
    #[inline]
    pub fn hand_on(&mut self, function: &Function, inst: Inst) {
        const READ: Op = Op::Intrinsic(Intrinsic::RdRegion);
        const WRITE: Op = Op::Intrinsic(Intrinsic::WrRegion);
        const BITCAST: Op = Op::Cast(CastOp::BitCast);
        let source = |index| function.operand(inst, index).as_inst().map(|it| function.op(it));
        let (stage, applies, reshapes) = match function.op(inst) {
            READ => {
                let is_direct = matches!(function.operand(inst, 4), Value::Int { .. });
                (Stage::Reads, matches!(source(0), Some(READ | Op::Cast(_))), !is_direct)
            }
            WRITE => {
                let new = source(1);
                (Stage::Writes, matches!(new, Some(WRITE | BITCAST)), new == Some(BITCAST))
            }
            Op::Cast(CastOp::Trunc) | Op::ExtractElement => {
                (Stage::Reads, matches!(source(0), Some(READ | BITCAST)), false)
            }
            BITCAST => (Stage::Reads, false, source(0) == Some(READ)),
            _ => return,
        };
        if applies {
            self.enter(stage, inst);
        }
        if reshapes {
            self.enter(Stage::Reshape, inst);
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
