//! An order of blocks in which the hardware's jumps are those of the IR.
//!
//! A site falls through to the next block, and jumps to the first join ahead where a channel may
//! wait. So each join must come after the sites that jump to it, and after every block that can
//! run while channels wait for it. Other edges stay forward unless they close a loop.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use super::site::Site;
use crate::ir::{Block, Function, Inst};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Progress {
    #[default]
    Unseen,
    Started,
    Placed,
}

/// The order nearest to the present one, given pairs of a block and one that must precede it.
/// If there is none, the joins that are in the way.
pub fn order_blocks(f: &Function, mut after: Vec<(Block, Block)>) -> Result<Vec<Block>, Vec<Inst>> {
    // Blocks that fall into each other move as one run, named by its first.
    let mut run_of = SecondaryMap::<Block, Option<Block>>::with_capacity(f.block_bound());
    let mut falls_to = SecondaryMap::<Block, Option<Block>>::with_capacity(f.block_bound());
    let mut passed = cranelift_entity::EntitySet::with_capacity(f.block_bound());
    for block in f.reverse_postorder() {
        passed.insert(block);
        let run = *run_of[block].get_or_insert(block);
        if let Some(fork) = Site::ending(f, block).and_then(|site| site.fork(f)) {
            (falls_to[block], run_of[fork.fallen]) = (Some(fork.fallen), Some(run));
            after.push((fork.taken, block));
        } else {
            after.extend(
                f.successors(block).filter(|&to| !passed.contains(to)).map(|to| (to, block)),
            );
        }
    }
    after.sort_unstable();
    let run_of = |block: Block| run_of[block].unwrap_or(block);
    let earlier = |run: Block| {
        let first = after.partition_point(|pair| pair.0 < run);
        after[first..].iter().take_while(move |pair| pair.0 == run).map(|pair| run_of(pair.1))
    };

    let mut progress = SecondaryMap::<Block, Progress>::with_capacity(f.block_bound());
    let (mut order, mut blamed) = (Vec::with_capacity(f.block_bound()), Vec::new());
    let mut path = SmallVec::<_, 8>::new();
    for root in f.blocks().filter(|&block| run_of(block) == block) {
        if progress[root] == Progress::Unseen {
            progress[root] = Progress::Started;
            path.push((root, earlier(root)));
        }
        while let Some((run, needs)) = path.last_mut() {
            let Some(need) = needs.next() else {
                progress[*run] = Progress::Placed;
                order.extend(std::iter::successors(Some(*run), |&block| falls_to[block]));
                path.pop();
                continue;
            };
            match progress[need] {
                Progress::Placed => {}
                Progress::Unseen => {
                    progress[need] = Progress::Started;
                    path.push((need, earlier(need)));
                }
                Progress::Started => {
                    // Forward edges alone make no cycle, so there is a join on this one.
                    let cycle = path.iter().map(|step| step.0).skip_while(|&run| run != need);
                    let sites = cycle.filter_map(|run| Site::in_block(f, run));
                    blamed.extend(sites.filter(|site| !site.is_goto).map(|join| join.inst));
                }
            }
        }
    }
    if blamed.is_empty() { Ok(order) } else { Err(blamed) }
}

/// Lays the blocks out in an order. Returns whether any moved.
pub fn apply_order(f: &mut Function, order: &[Block]) -> bool {
    let moves = !order.is_empty() && !f.blocks().eq(order.iter().copied());
    if moves {
        for &block in order {
            f.place_block(block, None);
        }
    }
    moves
}
