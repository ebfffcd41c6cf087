//! Bytes that may be undefined. Registers and memory both hold three planes of them.

bitflags::bitflags! {
    /// What is known of a byte, besides its bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        /// It is poison.
        const POISON = 1;
        /// It is part of a NaN that arithmetic made.
        const NAN = 2;
        /// It was computed from undef in a GenX module, where poison may replace that undef. So it
        /// may be poison, however many of its bits are known.
        const FROM_UNDEF = 4;
    }
}

/// One lane, or one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// Its value in this run, under this run's choices.
    pub bits: u64,
    /// The bits that another choice of undef, `freeze` or NaN payload might change.
    pub unknown: u64,
    /// `NAN` if all its bytes have it; the others if any has.
    pub marks: Marks,
}

impl Cell {
    /// Poison.
    pub const POISON: Self = Self { bits: 0, unknown: 0, marks: Marks::POISON };

    /// A fully defined lane.
    #[inline]
    pub const fn known(bits: u64) -> Self {
        Self { bits, unknown: 0, marks: Marks::empty() }
    }

    /// Whether it is poison.
    #[inline]
    pub fn is_poison(self) -> bool {
        self.marks.contains(Marks::POISON)
    }

    /// Whether GenX's rules let poison replace it.
    #[inline]
    pub fn stems_from_undef(self) -> bool {
        self.marks.contains(Marks::FROM_UNDEF) || (self.unknown != 0 && self.marks != Marks::NAN)
    }

    /// Whether it is fully defined, and has no marks.
    #[inline]
    pub fn is_plain(self) -> bool {
        self.unknown == 0 && self.marks.is_empty()
    }

    /// Whether it is neither poison nor in any part unknown.
    #[inline]
    pub fn is_known(self) -> bool {
        self.unknown == 0 && !self.is_poison()
    }
}

/// A stretch of bytes, as parallel planes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Planes<'a> {
    /// The values.
    pub bits: &'a [u8],
    /// The unknown bits of each.
    pub unknown: &'a [u8],
    /// The [`Marks`] of each.
    pub marks: &'a [u8],
}

/// A little-endian lane of 1, 2, 4 or 8 bytes.
#[inline]
pub(super) fn get(plane: &[u8], at: usize, size: usize) -> u64 {
    #[inline]
    fn sized<const N: usize>(plane: &[u8], at: usize) -> u64 {
        let mut bytes = [0; 8];
        bytes[..N].copy_from_slice(&plane[at..at + N]);
        u64::from_le_bytes(bytes)
    }
    match size {
        1 => sized::<1>(plane, at),
        2 => sized::<2>(plane, at),
        4 => sized::<4>(plane, at),
        _ => sized::<8>(plane, at),
    }
}

/// The reverse of [`get`].
#[inline]
pub(super) fn put(plane: &mut [u8], at: usize, size: usize, value: u64) {
    let bytes = value.to_le_bytes();
    match size {
        1 => plane[at] = bytes[0],
        2 => plane[at..at + 2].copy_from_slice(&bytes[..2]),
        4 => plane[at..at + 4].copy_from_slice(&bytes[..4]),
        _ => plane[at..at + 8].copy_from_slice(&bytes),
    }
}

/// `marks` in each of eight bytes.
#[inline]
pub(super) const fn spread(marks: Marks) -> u64 {
    u64::from_le_bytes([marks.bits(); 8])
}

impl Planes<'_> {
    /// Lane `index`, when lanes take `size` bytes: 1, 2, 4 or 8.
    #[inline]
    pub fn cell(self, index: usize, size: usize) -> Cell {
        let at = index * size;
        let (bytes, mut marks) = (get(self.marks, at, size), Marks::empty());
        if bytes != 0 {
            marks.set(Marks::POISON, bytes & spread(Marks::POISON) != 0);
            marks.set(Marks::FROM_UNDEF, bytes & spread(Marks::FROM_UNDEF) != 0);
            marks.set(Marks::NAN, bytes == spread(Marks::NAN) >> (64 - 8 * size));
        }
        Cell { bits: get(self.bits, at, size), unknown: get(self.unknown, at, size), marks }
    }

    /// A part of them.
    #[inline]
    pub fn slice(self, range: std::ops::Range<usize>) -> Self {
        Self {
            bits: &self.bits[range.clone()],
            unknown: &self.unknown[range.clone()],
            marks: &self.marks[range],
        }
    }
}
