//! How a run treats what the program leaves open: undef, `freeze`, NaN payloads, fast math.

/// What undef and frozen poison turn out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// All bits clear.
    Zeros,
    /// All bits set.
    Ones,
    /// Arbitrary bits, from a seed.
    Noise(u64),
}

/// Whether a run speaks for every choice, or makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choices {
    /// The result covers whatever any choice gives, and perhaps more. The run stops if a choice
    /// would steer it, or might cause undefined behaviour.
    Every,
    /// The values are those of one real execution. Unknown bits only say where another might differ.
    One(Fill),
}

/// Scrambles the bits of a number (the finalizer of `SplitMix64`).
#[inline]
pub fn scramble(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Choices {
    /// The bits that stand for undef at a place.
    #[inline]
    pub(super) fn undef(self, place: u64) -> u64 {
        match self {
            Self::Every | Self::One(Fill::Zeros) => 0,
            Self::One(Fill::Ones) => u64::MAX,
            Self::One(Fill::Noise(seed)) => scramble(scramble(seed) ^ place),
        }
    }
}
