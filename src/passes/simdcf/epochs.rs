//! Which setting of the one execution mask holds at each instruction.
//!
//! This is SSA form for the register itself. If a value was the mask where it was defined, it
//! still is at a use in the same epoch: the start of that epoch dominates the definition, which
//! dominates the use, so no path can start the epoch anew and reach the use without redefining.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::cfg::end_of;
use crate::ir::{Block, Function, Inst, Op, Use, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Epoch {
    Entry,
    After(Inst),
    Merge(Block),
}

/// The epochs before and after each instruction that was reachable when they were computed.
#[derive(Default)]
pub struct Epochs(SecondaryMap<Inst, Option<(Epoch, Epoch)>>);

impl Epochs {
    pub fn new(f: &Function, sets_mask: impl Fn(Inst) -> bool) -> Self {
        let order = f.reverse_postorder();
        let mut last = SecondaryMap::<Block, Option<Inst>>::with_capacity(f.block_bound());
        for &block in &order {
            last[block] = f.insts(block).filter(|&inst| sets_mask(inst)).last();
        }
        // Assume that loops leave the mask alone, and start over for those that turn out not to.
        let mut merging = EntitySet::new();
        let mut ends = SecondaryMap::<Block, Option<(Epoch, Epoch)>>::new();
        loop {
            ends.clear();
            for &block in &order {
                let mut inputs = f.predecessors(block).filter_map(|from| Some(ends[from]?.1));
                let first = inputs.next().unwrap_or(Epoch::Entry);
                let agree = !merging.contains(block) && inputs.all(|other| other == first);
                drop(inputs);
                let entering = if agree { first } else { Epoch::Merge(block) };
                ends[block] = Some((entering, last[block].map_or(entering, Epoch::After)));
            }
            let mut settled = true;
            for &block in &order {
                let entering = ends[block].map(|ends| ends.0);
                let differs = |from| ends[from].is_some_and(|ends| Some(ends.1) != entering);
                if entering != Some(Epoch::Merge(block)) && f.predecessors(block).any(differs) {
                    merging.insert(block);
                    settled = false;
                }
            }
            if settled {
                break;
            }
        }

        let mut table = SecondaryMap::with_capacity(f.inst_bound());
        for &block in &order {
            let mut epoch = ends[block].map_or(Epoch::Entry, |ends| ends.0);
            for inst in f.insts(block) {
                let before = epoch;
                if last[block].is_some() && sets_mask(inst) {
                    epoch = Epoch::After(inst);
                }
                table[inst] = Some((before, epoch));
            }
        }
        Self(table)
    }

    /// Whether nothing has set the mask between the definition of a value and an instruction.
    pub fn is_current(&self, value: Value, at: Inst) -> bool {
        let defined = match value {
            Value::Inst(inst) => self.0[inst].map(|epochs| epochs.1),
            _ => Some(Epoch::Entry),
        };
        defined.is_some() && defined == self.0[at].map(|epochs| epochs.0)
    }
}

/// The instruction at which an operand is read: for a phi, the end of the block it comes from.
pub fn read_at(f: &Function, Use { user, index }: Use) -> Inst {
    match f.operands(user).get(index + 1) {
        Some(&Value::Block(from)) if f.op(user) == Op::Phi => end_of(f, from),
        _ => user,
    }
}
