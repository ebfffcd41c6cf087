//! Block order and dominance, by Cooper, Harvey and Kennedy's iteration.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::{Block, Function};

const UNREACHED: u32 = u32::MAX;

type Table<T> = SmallVec<T, 8>;

impl Function {
    /// The blocks that the entry reaches, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> SmallVec<Block, 8> {
        let mut order = Table::new();
        let mut seen: Table<bool> = std::iter::repeat_n(false, self.block_bound()).collect();
        seen[self.entry().index()] = true;
        let mut path: Table<_> = SmallVec::from([(self.entry(), self.successors(self.entry()))]);
        while let Some((block, successors)) = path.last_mut() {
            if let Some(next) = successors.rfind(|next| !seen[next.index()]) {
                seen[next.index()] = true;
                path.push((next, self.successors(next)));
            } else {
                order.push(*block);
                path.pop();
            }
        }
        order.reverse();
        order
    }
}

/// A block's place in the tree. `parent` counts in reverse postorder.
#[derive(Clone, Copy, Debug)]
struct Node {
    parent: u32,
    /// The subtree is numbered `first..first + size`.
    first: u32,
    size: u32,
}

/// The dominator tree of a definition, as it was when computed.
#[derive(Clone, Debug)]
pub struct DominatorTree {
    order: Table<Block>,
    /// By block: its place in `order`.
    ranks: Table<u32>,
    /// By rank.
    nodes: Table<Node>,
}

impl DominatorTree {
    /// Computes the tree.
    pub fn new(function: &Function) -> Self {
        let order = function.reverse_postorder();
        let mut ranks: Table<u32> =
            std::iter::repeat_n(UNREACHED, function.block_bound()).collect();
        for (rank, block) in order.iter().enumerate() {
            ranks[block.index()] = rank as u32;
        }
        let nodes = std::iter::repeat_n(Node { parent: UNREACHED, first: 0, size: 1 }, order.len())
            .collect();
        let mut tree = Self { order, ranks, nodes };
        tree.nodes[0].parent = 0;
        while tree.refine(function) {}
        tree.number_subtrees();
        tree
    }

    fn refine(&mut self, function: &Function) -> bool {
        let mut changed = false;
        for rank in 1..self.order.len() {
            let parent = function
                .predecessors(self.order[rank])
                .filter_map(|block| self.rank(block))
                .filter(|&rank| self.nodes[rank].parent != UNREACHED)
                .reduce(|a, b| self.meet(a, b))
                .map_or(UNREACHED, |rank| rank as u32);
            changed |= std::mem::replace(&mut self.nodes[rank].parent, parent) != parent;
        }
        changed
    }

    fn meet(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.nodes[*later].parent as usize;
        }
        a
    }

    fn number_subtrees(&mut self) {
        for rank in (1..self.nodes.len()).rev() {
            let Node { parent, size, .. } = self.nodes[rank];
            self.nodes[rank].first = self.nodes[parent as usize].size;
            self.nodes[parent as usize].size += size;
        }
        for rank in 1..self.nodes.len() {
            self.nodes[rank].first += self.nodes[self.nodes[rank].parent as usize].first;
        }
    }

    /// The reachable blocks in reverse postorder.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// A block's place in [`Self::order`]; none if it is unreachable.
    #[inline]
    pub fn rank(&self, block: Block) -> Option<usize> {
        self.ranks.get(block.index()).filter(|&&rank| rank != UNREACHED).map(|&rank| rank as usize)
    }

    /// The immediate dominator; none for the entry and for unreachable blocks.
    pub fn parent(&self, block: Block) -> Option<Block> {
        let rank = self.rank(block).filter(|&rank| rank != 0)?;
        Some(self.order[self.nodes[rank].parent as usize])
    }

    /// Whether every path to `block` passes `dominator`. As in LLVM, a block dominates itself,
    /// and everything dominates an unreachable block.
    #[inline]
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let Some(inner) = self.rank(block) else { return true };
        self.rank(dominator).is_some_and(|outer| {
            let Node { first, size, .. } = self.nodes[outer];
            (first..first + size).contains(&self.nodes[inner].first)
        })
    }

    /// The nearest block that dominates both; none if either is unreachable.
    pub fn common_dominator(&self, a: Block, b: Block) -> Option<Block> {
        Some(self.order[self.meet(self.rank(a)?, self.rank(b)?)])
    }
}
