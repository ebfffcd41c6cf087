//! How the elements of two regions relate. As in `compose`, both must be regions that are executed.

use smallvec::{SmallVec, smallvec};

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

    /// Whether this touches every element that `other`, of the same element size, does. Masks
    /// are left aside.
    pub fn covers(&self, other: &Self, function: &Function) -> bool {
        if [self, other].iter().any(|region| matches!(region.start, Start::PerRow(_))) {
            return self.same_bytes(other, function);
        }
        let (ours, theirs) = (self.start.split(function), other.start.split(function));
        // Both starts lie in 0..=i16::MAX, so their wrapped difference is the true one.
        let distance = i64::from(theirs.1.wrapping_sub(ours.1));
        let bytes = i64::from(self.element_bytes);
        if ours.0 != theirs.0 || self.element_bytes != other.element_bytes || distance % bytes != 0
        {
            return false;
        }
        let (first, (low, high)) = (distance / bytes, self.shape.extent());
        let (other_low, other_high) = other.shape.extent();
        if first + other_low < low || first + other_high > high {
            return false;
        }
        let mut touched: SmallVec<[bool; 256]> = smallvec![false; (high - low + 1) as usize];
        let slot = |position: i32, first: i64| (first + i64::from(position) - low) as usize;
        self.shape.positions().for_each(|position| touched[slot(position, 0)] = true);
        other.shape.positions().all(|position| touched[slot(position, first)])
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
        let mut last_lane: SmallVec<[u32; 64]> = smallvec![0; (high - low + 1) as usize];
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
