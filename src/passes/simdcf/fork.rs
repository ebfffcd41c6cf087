//! The branch of a goto or a join, and values that depend on which way it went.

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::cfg::{only_predecessor, top_of};
use super::phis;
use crate::ir::{Block, Function, Inst, Op, Use, Value};

/// A branch on a site's flag.
#[derive(Clone, Copy, Debug)]
pub struct Fork {
    pub block: Block,
    /// Where control goes when no channel is left.
    pub taken: Block,
    /// Where it goes otherwise.
    pub fallen: Block,
}

impl Fork {
    /// Gives each of these uses, which the fork dominates, the value of the way last gone.
    pub fn rewrite(self, f: &mut Function, uses: &[Use], taken: Value, fallen: Value) {
        let mut merge = Merge::new(self, taken, fallen);
        for &found in uses {
            merge.rewrite(f, found);
        }
        phis::fold(f, merge.phis);
    }
}

/// One value for each way of a fork, and the phis that bring them together further on.
pub struct Merge {
    fork: Fork,
    taken: Value,
    fallen: Value,
    entering: HashMap<Block, Value>,
    /// Every phi made. Some are trivial: [`phis::fold`] them when done.
    pub phis: Vec<Inst>,
}

impl Merge {
    pub fn new(fork: Fork, taken: Value, fallen: Value) -> Self {
        Self { fork, taken, fallen, entering: HashMap::new(), phis: Vec::new() }
    }

    /// Points a use beyond the fork at the value that reaches it.
    pub fn rewrite(&mut self, f: &mut Function, Use { user, index }: Use) {
        let mut unfilled = self.phis.len();
        let block = f.block_of(user).expect("a placed user");
        let value = match f.operands(user).get(index + 1) {
            Some(&Value::Block(from)) if f.op(user) == Op::Phi => self.on_edge(f, from, block),
            _ => self.on_entry(f, block),
        };
        f.set_operand(user, index, value);
        while let Some(&phi) = self.phis.get(unfilled) {
            unfilled += 1;
            let block = f.block_of(phi).expect("a placed phi");
            let mut operands = SmallVec::<Value, 8>::new();
            for from in f.predecessors(block).collect::<SmallVec<Block, 4>>() {
                operands.extend([self.on_edge(f, from, block), from.into()]);
            }
            f.set_operands(phi, &operands);
        }
    }

    fn way(&self, to: Block) -> Value {
        if to == self.fork.taken { self.taken } else { self.fallen }
    }

    fn on_edge(&mut self, f: &mut Function, from: Block, to: Block) -> Value {
        if from == self.fork.block { self.way(to) } else { self.on_entry(f, from) }
    }

    fn on_entry(&mut self, f: &mut Function, mut block: Block) -> Value {
        while let Some(from) = only_predecessor(f, block) {
            if from == self.fork.block {
                return self.way(block);
            }
            block = from;
        }
        *self.entering.entry(block).or_insert_with(|| {
            let (ty, top) = (f.type_of(self.taken), top_of(f, block));
            let phi = f.before(top).phi(ty, &[]);
            self.phis.push(phi);
            phi.into()
        })
    }
}
