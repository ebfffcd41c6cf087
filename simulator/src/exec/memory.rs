//! Memory during one run: objects with bounds, and the pages that have been touched.

use std::ops::Range;

use bumpalo::Bump;
use bumpalo::collections::Vec;

use super::cell::Planes;
use super::choices::{Choices, scramble};
use super::world::{PAGE_BYTES, World};
use crate::lower::{Background, Program, Window, Zone};

/// One touched page.
#[derive(Clone, Copy, Debug)]
pub struct Page {
    /// Its first address.
    pub address: u64,
    pub(super) planes: [[u8; PAGE_BYTES]; 3],
    /// A bit for each byte whose content is in `planes`. The rest are as the world will have them.
    pub present: u64,
    /// A bit for each byte that has been stored to.
    pub written: u64,
    /// The object whose bytes these are: a stack address serves many in turn.
    serial: u32,
}

impl Page {
    /// Its content.
    pub fn planes(&self) -> Planes<'_> {
        Planes { bits: &self.planes[0], unknown: &self.planes[1], marks: &self.planes[2] }
    }
}

/// What an access needs to know of the object that it is in.
#[derive(Clone, Debug)]
pub(super) struct Object {
    pub extent: Range<u64>,
    pub writable: bool,
    pub background: Background,
    pub serial: u32,
}

/// The memory of one run.
pub struct Memory<'a> {
    pages: Vec<'a, Page>,
    /// Indices into `pages`, by the hash of an address.
    table: hashbrown::HashTable<u32, &'a Bump>,
    /// By window.
    globals: &'a mut [Option<u32>],
    pub(super) stack: Vec<'a, Object>,
    allocations: u32,
    /// The page that was touched last, since the lanes of a gather are often neighbours.
    recent: usize,
}

impl<'a> Memory<'a> {
    /// The most memory that a run may touch.
    pub const MAX_BYTES: usize = 64 << 20;

    pub(super) fn new(arena: &'a Bump, program: &Program<'a>) -> Self {
        let window = |address| Window::of(address).map_or(0, |window| window.index as usize);
        let windows = program.globals.iter().map(|global| window(global.address) + 1).max();
        let globals = arena.alloc_slice_fill_copy(windows.unwrap_or(0), None);
        for (index, global) in (0..).zip(program.globals) {
            globals[window(global.address)] = Some(index);
        }
        let (pages, stack) = (Vec::new_in(arena), Vec::new_in(arena));
        Self {
            pages,
            table: hashbrown::HashTable::new_in(arena),
            globals,
            stack,
            allocations: 0,
            recent: 0,
        }
    }

    pub(super) fn clear(&mut self) {
        if !self.pages.is_empty() {
            self.table.clear();
        }
        self.pages.clear();
        self.stack.clear();
        self.allocations = 0;
    }

    /// The pages that were touched, in the order of first touch.
    pub fn pages(&self) -> &[Page] {
        &self.pages
    }

    /// The page that starts at an address, if it was touched.
    pub fn page(&self, address: u64) -> Option<&Page> {
        self.find(address).map(|index| &self.pages[index])
    }

    #[inline]
    fn find(&self, address: u64) -> Option<usize> {
        if self.pages.get(self.recent).is_some_and(|page| page.address == address) {
            return Some(self.recent);
        }
        let found = self
            .table
            .find(scramble(address), |&index| self.pages[index as usize].address == address);
        found.map(|&index| index as usize)
    }

    /// The live object whose window an address is in.
    #[inline]
    pub(super) fn object(
        &self,
        program: &Program<'_>,
        world: &World,
        address: u64,
    ) -> Option<Object> {
        let Window { zone, index } = Window::of(address)?;
        let index = index as usize;
        let (extent, writable, background) = match zone {
            Zone::Stack => return self.stack.get(index).cloned(),
            Zone::Buffer => (world.buffers.get(index)?.extent.clone(), true, Background::Input),
            Zone::Symbol => {
                let global = program.globals[(*self.globals.get(index)?)? as usize];
                let background = world.background(&global);
                (global.address..global.address + global.size, global.writable, background)
            }
        };
        Some(Object { extent, writable, background, serial: 0 })
    }

    /// Adds a stack object. A `placement` other than 0 moves it, by as little as `align` allows.
    pub(super) fn allocate(
        &mut self,
        size: u64,
        align: u64,
        pointer_bits: u32,
        placement: u64,
    ) -> Option<u64> {
        let origin =
            Window { zone: Zone::Stack, index: self.stack.len() as u32 }.origin(pointer_bits)?;
        let capacity = Window::capacity(pointer_bits);
        (size <= capacity && align <= 1 << 20).then_some(())?;
        let moved = scramble(placement.wrapping_mul(origin | 1)) % (capacity / 4);
        let address = origin + (moved & !(align - 1));
        self.allocations += 1;
        let (extent, serial) = (address..address + size, self.allocations);
        self.stack.push(Object { extent, writable: true, background: Background::Undef, serial });
        Some(address)
    }

    /// The page of an object that holds an address; none if too much has been touched.
    #[inline]
    pub(super) fn touch(
        &mut self,
        object: &Object,
        address: u64,
        choices: Choices,
    ) -> Option<&mut Page> {
        let address = address & !(PAGE_BYTES as u64 - 1);
        let index = match self.find(address) {
            Some(index) if self.pages[index].serial == object.serial => index,
            Some(index) => {
                self.pages[index] = blank_page(object, address, choices);
                index
            }
            None if self.pages.len() >= Self::MAX_BYTES / PAGE_BYTES => return None,
            None => {
                let (index, pages) = (self.pages.len(), &mut self.pages);
                pages.push(blank_page(object, address, choices));
                self.table.insert_unique(scramble(address), index as u32, |&index| {
                    scramble(pages[index as usize].address)
                });
                index
            }
        };
        self.recent = index;
        Some(&mut self.pages[index])
    }
}

fn blank_page(object: &Object, address: u64, choices: Choices) -> Page {
    let mut page = Page {
        address,
        planes: [[0; PAGE_BYTES]; 3],
        present: u64::MAX,
        written: 0,
        serial: object.serial,
    };
    match object.background {
        Background::Zero => {}
        Background::Input => page.present = 0,
        Background::Undef => {
            for (at, word) in (address..).zip(page.planes[0].as_chunks_mut::<8>().0) {
                *word = choices.undef(at).to_le_bytes();
            }
            page.planes[1].fill(u8::MAX);
        }
    }
    page
}
