//! How the lanes of an integer vector relate to its first.

use super::known::{Known, Range, low_bits, wrap};
use crate::ir::{BinaryOp, CastOp};

/// Each lane that is not poison is, modulo its width, the value's first lane plus a distance.
/// "First lane" means the copy that [`super::first_lane`] builds, which has no flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// Where the distances lie. It holds 0, the distance of the first lane.
    distances: Range,
    /// The distance of lane `i` is `i` times this.
    pub stride: Option<i64>,
}

impl Shape {
    pub const UNIFORM: Self = Self { distances: Range::ZERO, stride: Some(0) };

    /// The shape of a constant.
    pub fn of_lanes(lanes: &[i64], width: u32) -> Self {
        let distance = |lane: i64| wrap(lane.wrapping_sub(lanes[0]), width);
        let step = lanes.get(1).map_or(0, |&second| distance(second));
        let mut shape = Self { distances: Range::ZERO, stride: Some(step) };
        for (index, &lane) in (0..).zip(lanes) {
            shape.distances = shape.distances.join(Range::of(distance(lane)));
            shape.stride = shape.stride.filter(|_| step.checked_mul(index) == Some(distance(lane)));
        }
        shape
    }

    pub fn is_uniform(self) -> bool {
        self.stride == Some(0)
    }

    pub fn join(self, other: Self) -> Self {
        let stride = self.stride.filter(|_| self.stride == other.stride);
        Self { distances: self.distances.join(other.distances), stride }
    }

    fn plus(self, other: Self) -> Option<Self> {
        let stride = self.stride.zip(other.stride).and_then(|(a, b)| a.checked_add(b));
        let distances = self.distances.plus(other.distances)?;
        Some(if stride == Some(0) { Self::UNIFORM } else { Self { distances, stride } })
    }

    fn times(self, factor: i64) -> Option<Self> {
        let stride = self.stride.and_then(|stride| stride.checked_mul(factor));
        Some(Self { distances: self.distances.times(Range::of(factor))?, stride })
    }
}

/// What is known of an integer, or of a vector of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fact {
    /// Of every lane.
    pub all: Known,
    /// Of the first lane.
    pub first: Known,
    /// A scalar's is always uniform.
    pub shape: Option<Shape>,
}

impl Fact {
    pub fn uniform(known: Known) -> Self {
        Self { all: known, first: known, shape: Some(Shape::UNIFORM) }
    }

    pub fn shapeless(known: Known) -> Self {
        Self { shape: None, ..Self::uniform(known) }
    }

    pub fn is_uniform(&self) -> bool {
        self.shape.is_some_and(Shape::is_uniform)
    }

    pub fn join(&self, other: &Self) -> Self {
        let shape = self.shape.zip(other.shape).map(|(a, b)| a.join(b));
        Self { all: self.all.join(other.all), first: self.first.join(other.first), shape }
    }

    /// The least number of low bits outside which all lanes provably agree, with no carry out.
    fn varying_bits(&self) -> Option<u32> {
        let distances = self.shape?.distances;
        (0..=self.first.known_low().min(62)).find(|&bits| {
            let lanes = distances.plus(Range::of(self.first.ones & low_bits(bits)));
            lanes.is_some_and(|lanes| lanes.min >= 0 && lanes.max <= low_bits(bits))
        })
    }

    /// Whether no lane wraps on the way from the first, so that extending keeps the distances.
    pub fn extends_evenly(&self, signed: bool, width: u32) -> bool {
        let Some(Shape { distances, .. }) = self.shape else { return false };
        let range = self.all.range;
        let span = |range: Range| i128::from(range.max) - i128::from(range.min);
        ((signed || range.min >= 0) && span(range) + span(distances) < 1 << width)
            || self.varying_bits().is_some_and(|bits| bits + u32::from(signed) <= width)
    }

    pub fn cast(&self, op: CastOp, from: u32, to: u32) -> Self {
        let even = op == CastOp::Trunc || self.extends_evenly(op == CastOp::SExt, from);
        Self {
            all: self.all.cast(op, from, to),
            first: self.first.cast(op, from, to),
            shape: self.shape.filter(|_| even),
        }
    }

    pub fn binary(op: BinaryOp, left: &Self, right: &Self, width: u32) -> Self {
        if [left, right].iter().all(|it| it.is_uniform() && it.all == it.first) {
            return Self::uniform(Known::binary(op, left.all, right.all, width));
        }
        let commutes = matches!(op, BinaryOp::Mul | BinaryOp::And | BinaryOp::Or);
        let (a, b) = if commutes && left.is_uniform() { (right, left) } else { (left, right) };
        Self {
            all: Known::binary(op, a.all, b.all, width),
            first: Known::binary(op, a.first, b.first, width),
            shape: Self::shape_of(op, a, b, width),
        }
    }

    fn shape_of(op: BinaryOp, a: &Self, b: &Self, width: u32) -> Option<Shape> {
        let (left, right) = (a.shape?, b.shape?);
        let shift = || b.all.as_constant().filter(|by| (0..i64::from(width.min(63))).contains(by));
        match op {
            _ if left.is_uniform() && right.is_uniform() => Some(Shape::UNIFORM),
            BinaryOp::Add => left.plus(right),
            BinaryOp::Or if a.all.shares_no_bit_with(b.all) => left.plus(right),
            BinaryOp::Sub => left.plus(right.times(-1)?),
            BinaryOp::Mul => left.times(b.all.as_constant()?),
            BinaryOp::Shl => left.times(1 << shift()?),
            BinaryOp::AShr | BinaryOp::LShr => {
                (i64::from(a.varying_bits()?) <= shift()?).then_some(Shape::UNIFORM)
            }
            BinaryOp::And if right.is_uniform() => match a.varying_bits()? {
                bits if b.all.zeros.trailing_ones() >= bits => Some(Shape::UNIFORM),
                bits => (b.all.ones.trailing_ones() >= bits).then_some(left),
            },
            _ => None,
        }
    }
}
