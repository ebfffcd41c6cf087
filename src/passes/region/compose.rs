//! Composing and retyping regions.
//!
//! A region maps the bytes of a value to bytes of its parent. With a direct inner region, the
//! composition is found by following every lane through both maps and fitting a shape to the
//! result, so it is found whenever it exists. Each region given must be one that is executed: its
//! start is then known to be aligned, in range and true to its promise.

use smallvec::SmallVec;

use super::index::OffsetSum;
use super::{Access, KnownBits, MAX_LANES, Region, Shape, Start};
use crate::ir::{Builder, Function};

/// In a vector no larger than this, an `i16` offset reaches every element.
const REACHABLE_BYTES: u32 = 1 << 15;

impl Access {
    /// The region of the parent that `inner` selects from this access's lanes, in elements of
    /// `bytes`, with the mask of `inner`. It emits the arithmetic for the new start, if any.
    pub fn compose(&self, inner: &Region, bytes: u32, builder: &mut Builder<'_>) -> Option<Region> {
        let outer = &self.region;
        if outer.mask.is_some()
            || (inner.mask.is_some() && bytes != inner.element_bytes)
            || !self.parent_bytes.is_multiple_of(bytes)
            || matches!(outer.start, Start::PerRow(_))
            || !outer.starts_aligned(builder.function, bytes)
        {
            return None;
        }
        let all_reachable = self.parent_bytes <= REACHABLE_BYTES;
        let mut region = match (outer.start, inner.start) {
            (Start::Fixed(_), Start::Fixed(_)) => {
                let (shape, offset) = outer.follow(inner, bytes)?;
                Region::new(bytes, shape, Start::Fixed(offset.try_into().ok()?))
            }
            (_, Start::Fixed(_)) => {
                let (shape, offset) = outer.follow(inner, bytes)?;
                (all_reachable || offset <= 0).then_some(())?;
                let mut sum = OffsetSum::default();
                sum.add_start(builder, outer.start, 1);
                sum.add_constant(offset);
                Region::new(bytes, shape, sum.finish(builder, [outer.start, inner.start]))
            }
            (_, Start::Variable(_)) if all_reachable => {
                let inner = inner.retyped(builder.function, bytes)?;
                outer.retyped(builder.function, bytes)?.compose_indirect(&inner, builder)?
            }
            _ => return None,
        };
        region.mask = inner.mask;
        region.drop_unused_fields();
        Some(region)
    }

    /// The same bytes of the parent in the same order, in elements of another size.
    pub fn retyped(&self, function: &Function, bytes: u32) -> Option<Region> {
        self.parent_bytes.is_multiple_of(bytes).then(|| self.region.retyped(function, bytes))?
    }
}

impl Region {
    /// Whether a variable start is a multiple of `bytes`. [`Self::follow`] checks a fixed one.
    fn starts_aligned(&self, function: &Function, bytes: u32) -> bool {
        match self.start {
            Start::Variable(offset) | Start::PerRow(offset) if bytes > self.element_bytes => {
                KnownBits::of(function, offset).is_multiple_of(bytes)
            }
            _ => true,
        }
    }

    /// The constant start, or 0 for a variable one.
    fn fixed_offset(&self) -> i32 {
        if let Start::Fixed(offset) = self.start { offset.into() } else { 0 }
    }

    /// Follows a direct region through this one. Yields its shape in aligned elements of `bytes`,
    /// and its offset from the parent's start, or from this region's if that is variable.
    fn follow(&self, inner: &Self, bytes: u32) -> Option<(Shape, i32)> {
        let outer_shape = self.shape.canonical();
        let is_scaling = outer_shape.is_line()
            && inner.element_bytes == bytes
            && (self.element_bytes == bytes || outer_shape.stride == 1);
        if !is_scaling {
            return self.follow_each_lane(inner, bytes);
        }
        let offset = self.fixed_offset() + inner.fixed_offset() * outer_shape.stride;
        let shape = scaled(inner.shape, outer_shape.stride)?.canonical();
        offset.unsigned_abs().is_multiple_of(bytes).then_some((shape, offset))
    }

    fn follow_each_lane(&self, inner: &Self, bytes: u32) -> Option<(Shape, i32)> {
        if !inner.bytes().is_multiple_of(bytes) || inner.bytes() / bytes > MAX_LANES {
            return None;
        }
        // No piece of this size straddles an element of either region or of the result.
        let piece = bytes.min(self.element_bytes).min(inner.element_bytes) as i32;
        let (outer_shift, shift) = (self.element_bytes.trailing_zeros(), bytes.trailing_zeros());
        let within = |offset: i32, shift: u32| offset & ((1 << shift) - 1);
        let mut elements = SmallVec::<i32, 64>::new();
        let (mut done, mut expected) = (0, 0);
        for position in inner.shape.positions() {
            let mut from = inner.fixed_offset() + position * inner.element_bytes as i32;
            let end = from + inner.element_bytes as i32;
            while from < end {
                let element = self.shape.position((from >> outer_shift) as u32);
                let to = self.fixed_offset() + (element << outer_shift) + within(from, outer_shift);
                if within(done, shift) == 0 && within(to, shift) == 0 {
                    elements.push(to >> shift);
                } else if within(done, shift) == 0 || to != expected {
                    return None;
                }
                (from, done, expected) = (from + piece, done + piece, to + piece);
            }
        }
        Some((Shape::fit(&elements)?, elements[0] << shift))
    }

    /// Composes with an indirect region of the same element size.
    fn compose_indirect(&self, inner: &Self, builder: &mut Builder<'_>) -> Option<Self> {
        let Start::Variable(inner_offset) = inner.start else { return None };
        let outer = self.shape.canonical();
        let (shape, parent_width) = if outer.is_line() {
            (scaled(inner.shape, outer.stride)?, self.promise_through_line(inner.parent_width))
        } else {
            (inner.shape_through_rows(outer)?, 0)
        };
        // The offset goes `stride` times as far, and each whole row before it adds the gap
        // between that row's end and the next one's start.
        let mut sum = OffsetSum::default();
        sum.add_start(builder, inner.start, outer.stride);
        if !outer.is_line() {
            let gap = outer.vstride - outer.width as i32 * outer.stride;
            let bytes = self.element_bytes;
            sum.add_quotient(builder, inner_offset, outer.width * bytes, gap * bytes as i32);
        }
        sum.add_start(builder, self.start, 1);
        let start = sum.finish(builder, [self.start, inner.start]);
        Some(Self { shape, start, parent_width, ..*inner })
    }

    /// What a promise about the lanes of this one-row region says about its parent.
    fn promise_through_line(&self, parent_width: u32) -> u32 {
        let stride = self.shape.canonical().stride;
        let group = i32::try_from(parent_width).ok().and_then(|width| width.checked_mul(stride));
        let first = self.fixed_offset() / self.element_bytes as i32;
        let stays_aligned = |&group: &i32| self.is_direct() && group > 0 && first % group < stride;
        group.filter(stays_aligned).map_or(0, |group| group as u32)
    }

    /// This indirect region's shape when seen through `outer`, if it is the same for every start.
    fn shape_through_rows(&self, outer: Shape) -> Option<Shape> {
        let whole_rows = |step: i32| {
            let width = outer.width as i32;
            (step % width == 0).then(|| (step / width).checked_mul(outer.vstride))?
        };
        let Shape { lanes, vstride, width, stride } = self.shape;
        if lanes == 1 {
            return Some(self.shape);
        }
        let stays_in_row = self.parent_width != 0 && outer.width.is_multiple_of(self.parent_width);
        let stride =
            if stays_in_row { stride.checked_mul(outer.stride) } else { whole_rows(stride) };
        Some(Shape { lanes, vstride: whole_rows(vstride)?, width, stride: stride? })
    }

    pub(super) fn retyped(&self, function: &Function, bytes: u32) -> Option<Self> {
        if bytes == self.element_bytes {
            return Some(*self);
        }
        if self.mask.is_some() || !self.starts_aligned(function, bytes) {
            return None;
        }
        let in_new_elements = |region: &Self| {
            let lanes = Some(region.bytes() / bytes).filter(|n| n * bytes == region.bytes())?;
            Some(region.follow(&Self::whole(bytes, lanes), bytes)?.0)
        };
        let shape = if let Start::PerRow(_) = self.start {
            let row = Self { shape: Shape::line(self.shape.width, self.shape.stride), ..*self };
            let row = in_new_elements(&row).filter(|row| row.is_line())?;
            Shape { lanes: row.lanes * self.shape.rows(), ..row }
        } else {
            in_new_elements(self)?
        };
        let group_bytes = self.parent_width.checked_mul(self.element_bytes).unwrap_or(0);
        let keeps_promise = shape.rows() == self.shape.rows()
            && self.shape.stride == 1
            && group_bytes.is_multiple_of(bytes)
            && group_bytes <= REACHABLE_BYTES;
        let parent_width = if keeps_promise { group_bytes / bytes } else { 0 };
        let mut region = Self { parent_width, ..Self::new(bytes, shape, self.start) };
        region.drop_unused_fields();
        Some(region)
    }
}

fn scaled(shape: Shape, factor: i32) -> Option<Shape> {
    let (vstride, stride) = (shape.vstride.checked_mul(factor)?, shape.stride.checked_mul(factor)?);
    Some(Shape { vstride, stride, ..shape })
}
