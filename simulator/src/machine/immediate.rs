//! The three packed vector immediates, bit for bit.

use crate::ir::{ConstantLanes, Lane};

/// A vector in the 32 bits of an instruction's immediate field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packed {
    /// Eight two's complement nibbles.
    V(u32),
    /// Eight unsigned nibbles.
    Uv(u32),
    /// Four floats of a sign, three exponent bits and four fraction bits.
    Vf(u32),
}

/// The `f32` exponent field that a VF exponent of zero stands for.
const VF_LEAST_EXPONENT: u32 = 124;
/// The fraction bits of an `f32` that VF lacks.
const VF_DROPPED_BITS: u32 = 19;

impl Packed {
    /// Packs 1, 2, 4 or 8 integer lanes of `bits` bits each. A negative lane forces V.
    pub fn from_ints(lanes: ConstantLanes<'_>, bits: u32) -> Option<Self> {
        let signed = lanes.iter().any(|lane| lane.signed(bits).is_some_and(i64::is_negative));
        let range = if signed { -8..=7 } else { 0..=15 };
        let field = pack(lanes, 4, |lane| {
            lane.signed(bits).filter(|value| range.contains(value)).map(|value| value as u32 & 0xf)
        })?;
        Some(if signed { Self::V(field) } else { Self::Uv(field) })
    }

    /// Packs 1, 2 or 4 `float` lanes.
    pub fn from_floats(lanes: ConstantLanes<'_>) -> Option<Self> {
        pack(lanes, 8, |lane| encode_float(lane.bits()? as u32).map(u32::from)).map(Self::Vf)
    }

    /// One lane as the hardware reads it: an integer sign-extended, or the bits of an `f32`.
    pub fn lane(self, index: usize) -> u64 {
        match self {
            Self::V(field) => i64::from((field << (28 - 4 * index)) as i32 >> 28) as u64,
            Self::Uv(field) => u64::from(field >> (4 * index) & 0xf),
            Self::Vf(field) => decode_float(field.to_le_bytes()[index]).into(),
        }
    }
}

/// Fills 32 bits with slots of `slot_bits`, repeating a short vector. An undef lane becomes 0.
fn pack(
    lanes: ConstantLanes<'_>,
    slot_bits: usize,
    encode: impl Fn(Lane) -> Option<u32>,
) -> Option<u32> {
    let slots = 32 / slot_bits;
    if !slots.is_multiple_of(lanes.count()) {
        return None;
    }
    (0..slots).try_fold(0, |field, slot| {
        let lane = lanes.get(slot % lanes.count());
        let code = if lane.bits().is_some() { encode(lane)? } else { 0 };
        Some(field | code << (slot * slot_bits))
    })
}

fn encode_float(float: u32) -> Option<u8> {
    let (sign, magnitude) = ((float >> 31) as u8, float & (u32::MAX >> 1));
    if magnitude == 0 {
        return Some(sign << 7);
    }
    let code = (magnitude >> VF_DROPPED_BITS).checked_sub(VF_LEAST_EXPONENT << 4)?;
    // Code 0 would be 0.125, but is taken by zero.
    let fits = magnitude.trailing_zeros() >= VF_DROPPED_BITS && (1..0x80).contains(&code);
    fits.then_some(sign << 7 | code as u8)
}

fn decode_float(byte: u8) -> u32 {
    let magnitude = match u32::from(byte & 0x7f) {
        0 => 0,
        code => (code + (VF_LEAST_EXPONENT << 4)) << VF_DROPPED_BITS,
    };
    u32::from(byte >> 7) << 31 | magnitude
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ints(values: &[i64], bits: u32) -> Option<Packed> {
        let lane = |&value: &i64| Lane::Bits(value as u64 & (u64::MAX >> (64 - bits)));
        Packed::from_ints(ConstantLanes::Listed(&values.iter().map(lane).collect::<Vec<_>>()), bits)
    }

    fn floats(values: &[f32]) -> Option<Packed> {
        let lanes: Vec<_> = values.iter().map(|value| Lane::Bits(value.to_bits().into())).collect();
        Packed::from_floats(ConstantLanes::Listed(&lanes))
    }

    #[test]
    fn every_vf_byte_means_its_formula_and_encodes_back_in_every_lane() {
        for byte in 0..=u8::MAX {
            let (exponent, fraction) = (i32::from(byte >> 4 & 7), f32::from(byte & 15));
            let magnitude = match byte & 0x7f {
                0 => 0.0,
                _ => (1.0 + fraction / 16.0) * 2f32.powi(exponent - 3),
            };
            let value = if byte >= 0x80 { -magnitude } else { magnitude };
            for lane in 0..4 {
                let packed = Packed::Vf(u32::from(byte) << (8 * lane));
                let mut values = [0.0; 4];
                values[lane] = value;
                assert_eq!(packed.lane(lane), value.to_bits().into(), "{byte:#x}");
                assert_eq!(floats(&values), Some(packed), "{value}");
            }
        }
    }

    #[test]
    fn no_other_float_fits_vf() {
        let mut fitting = 0;
        for high_bits in 0..1 << (32 - VF_DROPPED_BITS) {
            let float = high_bits << VF_DROPPED_BITS;
            fitting += u32::from(encode_float(float).is_some());
            assert!((0..VF_DROPPED_BITS).all(|bit| encode_float(float | 1 << bit).is_none()));
        }
        assert_eq!(fitting, 256);
        assert_eq!(floats(&[0.125]), None);
    }

    #[test]
    fn every_nibble_round_trips_in_every_lane_at_every_width() {
        for bits in [8, 16, 32, 64] {
            for lane in 0..8 {
                for value in -128..128 {
                    // The other lanes force the form.
                    for (filler, range) in [(-1, -8..=7), (15, 0..=15)] {
                        let mut values = [filler; 8];
                        values[lane] = value;
                        let packed = ints(&values, bits);
                        assert_eq!(packed.is_some(), range.contains(&value), "{values:?}");
                        let Some(packed) = packed else { continue };
                        assert_eq!(matches!(packed, Packed::V(_)), filler < 0);
                        assert_eq!(std::array::from_fn(|i| packed.lane(i) as i64), values);
                    }
                }
            }
        }
    }

    #[test]
    fn lanes_go_from_the_low_end_and_short_vectors_repeat() {
        assert_eq!(ints(&[0, 1, 2, 3, 4, 5, 6, 7], 16), Some(Packed::Uv(0x7654_3210)));
        assert_eq!(ints(&[-8, 7], 16), Some(Packed::V(0x7878_7878)));
        assert_eq!(ints(&[1, 2, 3, 15], 32), Some(Packed::Uv(0xf321_f321)));
        assert_eq!(floats(&[1.0, 31.0]), Some(Packed::Vf(0x7f30_7f30)));
        assert_eq!(ints(&[1, 2, 3], 16), None);
        assert_eq!(ints(&[1; 16], 16), None);
        assert_eq!(floats(&[1.0; 8]), None);
    }

    #[test]
    fn undefined_lanes_are_emitted_as_zero() {
        let lanes =
            ConstantLanes::Listed(&[Lane::Undef, Lane::Bits(9), Lane::Poison, Lane::Bits(1)]);
        assert_eq!(Packed::from_ints(lanes, 16), Some(Packed::Uv(0x1090_1090)));
    }
}
