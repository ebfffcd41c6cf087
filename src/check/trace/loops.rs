//! Whether the dump of a loop shows anything new. It cannot be run: a loop pass also edits blocks
//! that are not printed.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

/// The blocks that have been dumped since the last function or module was.
#[derive(Default)]
pub(super) struct KnownBlocks(Option<HashSet<u64>>);

impl KnownBlocks {
    /// Takes in a loop's blocks, and says whether `surroundings` or earlier loops had them all.
    pub fn has_all(&mut self, text: &str, surroundings: &str) -> bool {
        let known = self.0.get_or_insert_with(|| blocks(surroundings).collect());
        blocks(text).filter(|&block| known.insert(block)).count() == 0
    }
}

/// A hash of each block's instructions.
fn blocks(text: &str) -> impl Iterator<Item = u64> {
    let lines: Vec<&str> = text.lines().collect();
    let blocks = lines.split(|line| !line.starts_with(' ')).filter(|block| !block.is_empty());
    blocks.map(|block| FixedState::default().hash_one(block)).collect::<Vec<_>>().into_iter()
}
