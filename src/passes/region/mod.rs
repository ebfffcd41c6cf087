//! The passes' region algebra: reading `rdregion` and `wrregion` calls, composing and comparing
//! their regions, and emitting new calls. It shares nothing with the simulator's.

mod call;
mod compare;
mod compose;
#[cfg(test)]
mod exhaustive;
mod index;
mod known_bits;
mod shape;
#[cfg(test)]
mod tests;

pub use call::{Access, element_bytes};
pub use known_bits::KnownBits;
pub use shape::Shape;

use crate::ir::Value;

/// The most lanes that the algebra takes on, since parts of it visit every lane.
pub const MAX_LANES: u32 = 1 << 16;

/// Where a region starts, in bytes from the start of its vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// A constant: the region is *direct*.
    Fixed(i16),
    /// An `i16` that is known at run time: the region is *indirect*.
    Variable(Value),
    /// A vector of `i16`, constant or not, with the start of each row: it is *multi-indirect*.
    PerRow(Value),
}

/// The elements of a vector that a read or a write touches, and in which order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The size of an element.
    pub element_bytes: u32,
    /// How the lanes lie, counted from the start.
    pub shape: Shape,
    /// Where the first lane lies.
    pub start: Start,
    /// The promise that no row leaves its aligned group of this many elements; 0 for none.
    pub parent_width: u32,
    /// The lanes that a write changes, unless that is all of them.
    pub mask: Option<Value>,
}

impl Region {
    /// An unmasked region that promises nothing.
    pub fn new(element_bytes: u32, shape: Shape, start: Start) -> Self {
        Self { element_bytes, shape, start, parent_width: 0, mask: None }
    }

    /// A direct region that starts at element `first`; none if an `i16` offset cannot reach it.
    pub fn direct(element_bytes: u32, first: u32, shape: Shape) -> Option<Self> {
        let offset = i16::try_from(u64::from(first) * u64::from(element_bytes)).ok()?;
        Some(Self::new(element_bytes, shape, Start::Fixed(offset)))
    }

    /// Every element of a vector, in order.
    pub fn whole(element_bytes: u32, lanes: u32) -> Self {
        Self::new(element_bytes, Shape::line(lanes, 1), Start::Fixed(0))
    }

    /// The size of the value that is read or written.
    pub fn bytes(&self) -> u32 {
        self.shape.lanes * self.element_bytes
    }

    /// Whether the start is a constant scalar.
    pub fn is_direct(&self) -> bool {
        matches!(self.start, Start::Fixed(_))
    }

    /// Whether two lanes can touch one element.
    pub fn may_overlap(&self) -> bool {
        (matches!(self.start, Start::PerRow(_)) && self.shape.rows() > 1) || self.shape.overlaps()
    }

    /// Whether every row is the first one again.
    pub fn repeats_rows(&self) -> bool {
        let Shape { lanes, width, vstride, .. } = self.shape;
        lanes > width && vstride == 0 && !matches!(self.start, Start::PerRow(_))
    }

    /// Whether every column is the first one again.
    pub fn repeats_columns(&self) -> bool {
        self.shape.width > 1 && self.shape.stride == 0
    }
}
