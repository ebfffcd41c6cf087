//! Interesting constants.

use rand::Rng;

use super::calls::function_pointer;
use super::generator::Generator;
use super::pool::Val;
use crate::ir::{FloatKind, Lane, Type, Value};

/// The bits of the float nearest to `value`.
pub fn float_bits(kind: FloatKind, value: f64) -> u64 {
    match kind {
        FloatKind::Half => half::f16::from_f64(value).to_bits().into(),
        FloatKind::BFloat => half::bf16::from_f64(value).to_bits().into(),
        FloatKind::Single => (value as f32).to_bits().into(),
        FloatKind::Double => value.to_bits(),
    }
}

/// One lane for an integer or float `element`, made from random bits: small, at a boundary, or
/// anything. A float is never a NaN.
pub fn interesting_lane(element: Type, random: u64) -> u64 {
    let (class, payload) = (random & 7, random >> 8);
    let small = i64::from(payload as i8);
    if let Some(kind) = element.float_kind() {
        let special = [0.0, -0.0, 1.0, -1.0, 0.5, f64::INFINITY, f64::NEG_INFINITY, 65504.0];
        return match class {
            0..=4 => float_bits(kind, small as f64 / 4.0),
            5 => float_bits(kind, special[payload as usize % special.len()]),
            6 => float_bits(kind, f64::from(payload as i32) / 1_000_003.0),
            // With the exponent's top bit clear: tiny or subnormal, and finite.
            _ => payload & !(1 << (kind.bits() - 2)),
        };
    }
    let bits = element.int_bits().expect("an integer or a float");
    let nudge = (payload >> 8 & 3).wrapping_sub(2);
    match class {
        0..=2 => (small >> 3) as u64,
        3 => small as u64,
        4 => (1u64 << (payload % u64::from(bits))).wrapping_sub(payload >> 8 & 1),
        5 => (1u64 << (bits - 1)).wrapping_add(nudge),
        _ => random.rotate_right(11),
    }
}

impl Generator<'_> {
    /// A defined scalar or vector constant.
    pub fn constant(&mut self, ty: Type) -> Value {
        self.patterned(ty, None)
    }

    /// A constant that may be undef or poison, wholly or in some lanes.
    pub fn loose_constant(&mut self, ty: Type) -> Val {
        if !self.draw.percent(self.odds.undef) {
            return Val { value: self.constant(ty), ty, defined: true };
        }
        let value = match self.draw.below(6) {
            0..=2 if ty.is_vector() => self.patterned(ty, Some(Lane::Undef)),
            3 if ty.is_vector() => self.patterned(ty, Some(Lane::Poison)),
            _ => self.undefined(ty).value,
        };
        Val { value, ty, defined: false }
    }

    /// `undef`, or now and then `poison`.
    pub fn undefined(&mut self, ty: Type) -> Val {
        let value = if self.draw.percent(15) { Value::Poison(ty) } else { Value::Undef(ty) };
        Val { value, ty, defined: false }
    }

    /// A defined constant with one value in every lane.
    pub fn splat(&mut self, ty: Type) -> Value {
        if ty.is_pointer() {
            return Value::Zero(ty);
        }
        let bits = interesting_lane(ty.element(), self.draw.noise().next_u64());
        self.function.constants.splat(ty, bits)
    }

    /// An integer, or a vector with it in every lane.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        self.function.constants.int(ty, value)
    }

    /// An integer or float constant whose lanes `lane` makes from their index and random bits.
    pub fn lanewise(&mut self, ty: Type, mut lane: impl FnMut(u32, u64) -> Lane) -> Value {
        let mut noise = self.draw.noise();
        let lanes = (0..ty.lanes()).map(|index| lane(index, noise.next_u64()));
        self.function.constants.from_lanes(ty, lanes)
    }

    fn patterned(&mut self, ty: Type, hole: Option<Lane>) -> Value {
        if ty.is_pointer() {
            return self.addresses(ty);
        }
        let (element, pattern) = (ty.element(), self.draw.below(8));
        if !ty.is_vector() || (pattern < 2 && hole.is_none()) {
            return self.splat(ty);
        }
        let (start, stride) = (self.draw.signed(-8..=23), self.draw.pick(&[1, 2, -1, 3, 17]));
        self.lanewise(ty, |index, random| {
            let ramp = start + stride * index as i32;
            match (hole, element.float_kind()) {
                (Some(hole), _) if random >> 62 == 0 => hole,
                _ if element == Type::I1 => Lane::Bits(random),
                _ if pattern >= 4 => Lane::Bits(interesting_lane(element, random)),
                (_, Some(kind)) => Lane::Bits(float_bits(kind, ramp.into())),
                (_, None) => Lane::Bits(ramp as u64),
            }
        })
    }

    /// Pointers that are only data: null, and the addresses of a few functions.
    fn addresses(&mut self, ty: Type) -> Value {
        let element = ty.element();
        if element != function_pointer(Type::VOID, &[]) {
            return Value::Zero(ty);
        }
        let choices = ["first", "second", "third"].map(|name| self.declare(name, Type::VOID, &[]));
        let mut noise = self.draw.noise();
        let mut lane =
            || *choices.get(noise.next_u32() as usize % 4).unwrap_or(&Value::Zero(element));
        if !ty.is_vector() {
            return lane();
        }
        let lanes: Vec<Value> = (0..ty.lanes()).map(|_| lane()).collect();
        self.function.constants.aggregate(ty, &lanes)
    }
}
