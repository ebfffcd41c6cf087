//! What a kernel is given: arguments, and the first content of the memory outside it.
//!
//! Memory is described lazily. When a run first reads a byte, a [`Supplier`] makes it up, knowing
//! the type that reads it, and the world remembers. So an input is finished by running on it.

use std::ops::Range;

use foldhash::HashMap;

use crate::ir::Type;
use crate::lower::{Background, GlobalObject, Window, Zone};

/// The bytes in a page of memory.
pub const PAGE_BYTES: usize = 64;

/// Memory that the caller owns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// The address that the kernel is given.
    pub address: u64,
    /// The addresses that may be accessed.
    pub extent: Range<u64>,
    /// The least extent, with `address` in it or at its end, that runs so far have needed.
    pub needed: Range<u64>,
}

/// The first content of one page.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    /// Its bytes.
    pub bytes: [u8; PAGE_BYTES],
    /// A bit for each that has been decided.
    pub decided: u64,
}

/// One input.
#[derive(Clone, Debug, Default)]
pub struct World {
    /// The registers of [`crate::lower::Program::arguments`], one after the other.
    pub arguments: Vec<u8>,
    /// Buffer `n` is in the `n`th window of [`Zone::Buffer`].
    pub buffers: Vec<Buffer>,
    /// First contents, by address divided by [`PAGE_BYTES`].
    pub seeds: HashMap<u64, Seed>,
    /// Whether globals that other code could have changed start from seeds, not initializers.
    pub sets_globals: bool,
    /// Decides the results of calls that are not modelled.
    pub call_seed: u64,
}

impl World {
    /// How far a buffer can reach on either side of its address.
    pub const BUFFER_REACH: u64 = 1 << 20;

    /// What a global holds at first, apart from what is initialized.
    pub fn background(&self, global: &GlobalObject<'_>) -> Background {
        if global.open && self.sets_globals { Background::Input } else { global.background }
    }

    /// Empties it, keeping its allocations.
    pub fn clear(&mut self) {
        self.arguments.clear();
        self.buffers.clear();
        self.seeds.clear();
    }

    /// Adds a buffer of the greatest reach, `skew` bytes past a well-aligned address, and returns
    /// its address; none if pointers of this width have run out of room.
    pub fn add_buffer(&mut self, pointer_bits: u32, skew: u64) -> Option<u64> {
        let address = Window { zone: Zone::Buffer, index: self.buffers.len() as u32 }
            .origin(pointer_bits)?
            + skew;
        let extent = address - Self::BUFFER_REACH..address + Self::BUFFER_REACH;
        self.buffers.push(Buffer { address, extent, needed: address..address });
        Some(address)
    }

    /// Records that the buffer which these addresses are in, if any, must hold them.
    #[inline]
    pub fn need(&mut self, range: Range<u64>) {
        if let Some(Window { zone: Zone::Buffer, index }) = Window::of(range.start)
            && let Some(Buffer { needed, extent, .. }) = self.buffers.get_mut(index as usize)
        {
            *needed = needed.start.min(range.start.max(extent.start))
                ..needed.end.max(range.end.min(extent.end));
        }
    }

    /// Decides the first content of the bytes at `address`, unless it is decided already.
    pub fn seed(&mut self, address: u64, bytes: &[u8]) {
        for (at, within, before) in pieces(address, bytes.len()) {
            let blank = Seed { bytes: [0; PAGE_BYTES], decided: 0 };
            let seed = self.seeds.entry(at / PAGE_BYTES as u64).or_insert(blank);
            for (offset, &byte) in within.zip(&bytes[before..]) {
                if seed.decided >> offset & 1 == 0 {
                    (seed.bytes[offset], seed.decided) = (byte, seed.decided | 1 << offset);
                }
            }
        }
    }
}

/// Cuts `len` bytes at `address` by page: the address, the bytes within its page, and how many
/// came before.
#[inline]
pub(super) fn pieces(address: u64, len: usize) -> impl Iterator<Item = (u64, Range<usize>, usize)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (at, before) = (address + done as u64, done);
        let offset = at as usize % PAGE_BYTES;
        let count = (len - done).min(PAGE_BYTES - offset);
        done += count;
        (count > 0).then_some((at, offset..offset + count, before))
    })
}

/// Who reads memory that nothing has read before.
#[derive(Clone, Copy, Debug)]
pub struct Demand {
    /// The position in the code of the primitive that reads.
    pub position: usize,
    /// Where the lane is.
    pub address: u64,
    /// The type of the lane.
    pub element: Type,
    /// The lane's width: 8, 16, 32 or 64.
    pub bits: u32,
}

/// Makes up the first content of memory.
pub trait Supplier {
    /// One lane. It may add a buffer, for a pointer to point to.
    fn supply(&mut self, world: &mut World, demand: Demand) -> u64;
}

/// Memory that was not described holds zeros.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zeros;

impl Supplier for Zeros {
    fn supply(&mut self, _: &mut World, _: Demand) -> u64 {
        0
    }
}
