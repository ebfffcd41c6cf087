//! The immediates that the hardware has, and the sizes that one instruction can move.

use std::ops::RangeInclusive;

use crate::ir::{Constants, Lane, Target, Type, Value};

/// The values of a UV immediate's lanes.
pub const UNSIGNED_NIBBLE: RangeInclusive<i64> = 0..=15;
/// The values of a V immediate's lanes.
pub const SIGNED_NIBBLE: RangeInclusive<i64> = -8..=7;
/// The widest instruction.
pub const MAX_LANES: u32 = 32;
/// A region's offset is an `i16`, and no register file is larger.
pub const MAX_BYTES: u64 = 1 << 15;

/// A vector immediate whose lanes differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// UV.
    Unsigned,
    /// V.
    Signed,
    /// VF.
    Float,
}

impl Packing {
    /// Those that can fill lanes of this type.
    pub fn available(element: Type, target: &Target) -> &'static [Self] {
        if element.is_int() {
            &[Self::Unsigned, Self::Signed]
        } else if element == Type::FLOAT && target.packed_float {
            &[Self::Float]
        } else {
            &[]
        }
    }

    /// The most lanes that it has.
    pub fn lanes(self) -> u32 {
        if self == Self::Float { 4 } else { 8 }
    }

    /// Whether it can hold a lane that is `width` bits wide.
    pub fn holds(self, bits: u64, width: u32) -> bool {
        const SMALLEST_VF: u64 = 0x3e08_0000; // 0.1328125: the code of 0.125 means zero
        const LARGEST_VF: u64 = 0x41f8_0000; // 31
        match self {
            Self::Unsigned => UNSIGNED_NIBBLE.contains(&sign_extend(bits, width)),
            Self::Signed => SIGNED_NIBBLE.contains(&sign_extend(bits, width)),
            Self::Float => {
                let magnitude = bits & 0x7fff_ffff;
                let in_range = magnitude == 0 || (SMALLEST_VF..=LARGEST_VF).contains(&magnitude);
                in_range && bits.trailing_zeros() >= 19
            }
        }
    }
}

/// What one move can put in a register. Undefined lanes have been given values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Immediate {
    /// These bits in every lane.
    Splat(u64),
    /// A V, UV or VF, as the lanes that it expands to.
    Packed([i32; 8]),
    /// A predicate, with lane `i` in bit `i`.
    Flags(u32),
}

impl Immediate {
    /// The immediate that a move would use for these lanes, given a legal size.
    pub fn of(element: Type, lanes: &[Lane], target: &Target) -> Option<Self> {
        if let Some(bits) = only_value(lanes) {
            return Some(Self::Splat(bits));
        }
        if element == Type::I1 {
            let flags = lanes.iter().rfold(0, |flags, lane| flags << 1 | lane.bits().unwrap_or(0));
            return Some(Self::Flags(flags as u32));
        }
        let width = width_of(element);
        let fits = |packing: &Packing| {
            lanes.len() <= packing.lanes() as usize
                && defined(lanes).all(|bits| packing.holds(bits, width))
        };
        let packs = Packing::available(element, target).iter().any(fits);
        packs.then(|| Self::packed(lanes.iter().copied(), width))
    }

    /// Packs lanes that are known to fit.
    pub fn packed(lanes: impl Iterator<Item = Lane>, width: u32) -> Self {
        let mut values = [0; 8];
        for (value, lane) in values.iter_mut().zip(lanes) {
            *value = lane.signed(width).unwrap_or(0) as i32;
        }
        Self::Packed(values)
    }

    /// It as a constant of type `ty`.
    pub fn to_constant(self, ty: Type, constants: &mut Constants) -> Value {
        let lanes = 0..ty.lanes() as usize;
        match self {
            Self::Splat(bits) => constants.splat(ty, bits),
            Self::Packed(values) => {
                constants.from_lanes(ty, lanes.map(|i| Lane::Bits(i64::from(values[i]) as u64)))
            }
            Self::Flags(flags) => {
                constants.from_lanes(ty, lanes.map(|i| Lane::Bits((flags >> i).into())))
            }
        }
    }
}

/// Whether the planner knows a type: a number, or a vector that regions can address.
pub fn is_plannable(ty: Type) -> bool {
    ty.lane_bits().is_some_and(|width| {
        if ty.is_vector() {
            matches!(width, 1 | 8 | 16 | 32 | 64)
                && u64::from(ty.lanes()) * u64::from(width.div_ceil(8)) <= MAX_BYTES
        } else {
            width <= 64
        }
    })
}

/// The most lanes of this width that one instruction can move: two registers' worth.
pub fn max_lanes(width: u32, target: &Target) -> u32 {
    (2 * 8 * target.grf_bytes / width).min(MAX_LANES)
}

/// Whether one instruction can move this many lanes of this width.
pub fn is_legal_size(lanes: u32, width: u32, target: &Target) -> bool {
    lanes.is_power_of_two() && lanes <= max_lanes(width, target)
}

/// The lane width of a plannable type.
pub fn width_of(ty: Type) -> u32 {
    ty.lane_bits().expect("a type of numbers")
}

/// The signed value of the low `width` bits.
pub fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

/// The bits of each defined lane.
pub fn defined(lanes: &[Lane]) -> impl Iterator<Item = u64> + Clone {
    lanes.iter().filter_map(|lane| lane.bits())
}

/// The bits that all defined lanes share, if there are any and they do.
pub fn only_value(lanes: &[Lane]) -> Option<u64> {
    let mut values = defined(lanes);
    values.next().filter(|&first| values.all(|bits| bits == first))
}
