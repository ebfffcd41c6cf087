//! How the elements of two regions relate. As in `compose`, both must be regions that are executed.

use smallvec::SmallVec;

use super::{Region, Start};
use crate::ir::Function;

impl Region {
    /// Whether both touch the same bytes in the same order, masks aside.
    pub fn same_bytes(&self, other: &Self, function: &Function) -> bool {
        if self.bytes() != other.bytes()
            || (self.start != other.start
                && self.start.split(function) != other.start.split(function))
        {
            return false;
        }
        let bytes = self.element_bytes.min(other.element_bytes);
        let shape = |region: &Self| {
            let shape = Self { mask: None, ..*region }.retyped(function, bytes)?.shape;
            Some(if matches!(region.start, Start::PerRow(_)) { shape } else { shape.canonical() })
        };
        shape(self).is_some_and(|ours| Some(ours) == shape(other))
    }

    /// Whether this touches every byte that `other` does, masks aside.
    pub fn covers(&self, other: &Self, function: &Function) -> bool {
        if [self, other].iter().any(|region| matches!(region.start, Start::PerRow(_))) {
            return self.same_bytes(other, function);
        }
        let (ours, theirs) = (self.start.split(function), other.start.split(function));
        if ours.0 != theirs.0 {
            return false;
        }
        // Both starts lie in 0..=i16::MAX, so their wrapped difference is the true one.
        let distance = i64::from(theirs.1.wrapping_sub(ours.1));
        let shift = self.element_bytes.trailing_zeros();
        // The elements of this region's size that one of the other's overlaps.
        let elements = |position: i64| {
            let first_byte = distance + position * i64::from(other.element_bytes);
            first_byte >> shift..=(first_byte + i64::from(other.element_bytes) - 1) >> shift
        };
        let ((low, high), (other_low, other_high)) = (self.shape.extent(), other.shape.extent());
        if *elements(other_low).start() < low || *elements(other_high).end() > high {
            return false;
        }
        let slot = |position: i64| (position - low) as usize;
        let mut touched: SmallVec<bool, 256> = std::iter::repeat_n(false, slot(high) + 1).collect();
        self.shape.positions().for_each(|position| touched[slot(position.into())] = true);
        other.shape.positions().flat_map(|it| elements(it.into())).all(|it| touched[slot(it)])
    }

    /// Whether a write through this region may overwrite, with a later lane, some part of its
    /// value that `inner` selects.
    pub fn may_overwrite(&self, inner: &Self) -> bool {
        if !self.may_overlap() {
            return false;
        }
        let (Start::Fixed(_) | Start::Variable(_), Start::Fixed(offset)) =
            (self.start, inner.start)
        else {
            return true;
        };
        let (low, high) = self.shape.extent();
        let slot = |position: i32| (i64::from(position) - low) as usize;
        let mut last_lane: SmallVec<u32, 64> =
            std::iter::repeat_n(0, (high - low + 1) as usize).collect();
        for (lane, position) in (0..).zip(self.shape.positions()) {
            last_lane[slot(position)] = lane;
        }
        inner.shape.positions().any(|position| {
            let byte = (i32::from(offset) + position * inner.element_bytes as i32) as u32;
            (byte / self.element_bytes..(byte + inner.element_bytes).div_ceil(self.element_bytes))
                .any(|lane| last_lane[slot(self.shape.position(lane))] != lane)
        })
    }
}
