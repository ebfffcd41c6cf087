//! The address space. Each object has a window of its own, far from all others, so an address
//! says which object it points into and survives any trip through integers.

use crate::ir::{Name, NameMap};

/// What kind of object a window holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// Memory that the input provides.
    Buffer,
    /// A global variable or a function.
    Symbol,
    /// An `alloca`.
    Stack,
}

/// One object's part of the address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// Its kind.
    pub zone: Zone,
    /// Its number within the zone.
    pub index: u32,
}

/// How the address space of one pointer width is cut up.
struct Geometry {
    window_bits: u32,
    index_bits: u32,
}

const WIDE: Geometry = Geometry { window_bits: 40, index_bits: 20 };
const NARROW: Geometry = Geometry { window_bits: 24, index_bits: 6 };
const ZONES: [Zone; 3] = [Zone::Buffer, Zone::Symbol, Zone::Stack];

impl Window {
    /// The window that an address is in.
    #[inline]
    pub fn of(address: u64) -> Option<Self> {
        let geometry = if address >> 32 == 0 { NARROW } else { WIDE };
        let number = address >> geometry.window_bits;
        let zone = *ZONES.get(((number >> geometry.index_bits) as usize).checked_sub(1)?)?;
        Some(Self { zone, index: (number & ((1 << geometry.index_bits) - 1)) as u32 })
    }

    /// An address near the middle, aligned to 1 MiB or more; none if pointers of this width
    /// cannot reach the window.
    pub fn origin(self, pointer_bits: u32) -> Option<u64> {
        let (geometry, within) = match pointer_bits {
            // Uneven, so that the low halves of two objects' addresses differ as well.
            64 => (WIDE, (1 << 39) + (u64::from(self.index % 1021 + 1) << 22)),
            32 => (NARROW, 1 << 21),
            _ => return None,
        };
        let number = (self.zone as u64 + 1) << geometry.index_bits | u64::from(self.index);
        (self.index >> geometry.index_bits == 0).then_some(number << geometry.window_bits | within)
    }

    /// The first of its 64-bit addresses.
    pub fn start(self) -> Option<u64> {
        Some(self.origin(64)? >> WIDE.window_bits << WIDE.window_bits)
    }

    /// The size of the largest object that a window holds.
    pub fn capacity(pointer_bits: u32) -> u64 {
        if pointer_bits == 64 { 1 << 38 } else { 1 << 23 }
    }
}

/// The windows of globals and functions. Programs that share one agree on their addresses.
#[derive(Clone, Debug, Default)]
pub struct Symbols(NameMap<()>);

impl Symbols {
    /// The window of a name.
    pub fn window(&mut self, name: &Name) -> Window {
        Window { zone: Zone::Symbol, index: self.0.insert_full(name.clone(), ()).0 as u32 }
    }

    /// Forgets every name.
    pub fn clear(&mut self) {
        self.0.clear();
    }
}
