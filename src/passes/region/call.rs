//! From region calls to regions, and back.

use smallvec::SmallVec;

use super::{MAX_LANES, Region, Shape, Start};
use crate::ir::{Builder, Constants, DataLayout, Function, Inst, Intrinsic, Op, Type, Value};

/// The size of the lanes of `ty`, if a region can have such elements.
#[inline]
pub fn element_bytes(layout: &DataLayout, ty: Type) -> Option<u32> {
    layout.lane_bits(ty).filter(|bits| matches!(bits, 8 | 16 | 32 | 64)).map(|bits| bits / 8)
}

/// A `rdregion`, `wrregion` or `wrconstregion` call, taken apart.
#[derive(Clone, Copy, Debug)]
pub struct Access {
    /// The vector that is read, or the old value of a write.
    pub parent: Value,
    /// The size of `parent`.
    pub parent_bytes: u32,
    /// The lanes: the result of a read, or the new value of a write.
    pub value: Value,
    /// Where in `parent` they lie. Its shape is canonical, unless a promise or per-row starts give
    /// its rows a meaning.
    pub region: Region,
}

impl Access {
    /// Reads a call. There is no access for any other instruction, nor for a region that is
    /// malformed, or plainly misaligned or out of range.
    pub fn of(function: &Function, layout: &DataLayout, call: Inst) -> Option<Self> {
        let Op::Intrinsic(intrinsic) = function.op(call) else { return None };
        let (parent, value, fields, mask) = match (intrinsic, function.operands(call)) {
            (Intrinsic::RdRegion, [parent, fields @ ..]) => (*parent, call.into(), fields, None),
            (Intrinsic::WrRegion | Intrinsic::WrConstRegion, [old, new, fields @ .., mask]) => {
                (*old, *new, fields, Some(*mask))
            }
            _ => return None,
        };
        let &[vstride, width, stride, offset, parent_width] = fields else { return None };
        let (parent_type, value_type) = (function.type_of(parent), function.type_of(value));
        let (parent_lanes, lanes) = (parent_type.lanes(), value_type.lanes());
        let width = u32::try_from(small_int(width)?).ok()?;
        if parent_type.element() != value_type.element()
            || parent_lanes.max(lanes) > MAX_LANES
            || (lanes != width && !lanes.is_multiple_of(width))
            || (mask.is_some() && lanes > parent_lanes)
        {
            return None;
        }
        let shape =
            Shape { lanes, vstride: small_int(vstride)?, width, stride: small_int(stride)? };
        let mut region = Region {
            element_bytes: element_bytes(layout, parent_type)?,
            shape,
            start: read_start(function, offset, shape)?,
            parent_width: small_int(parent_width).map_or(0, |width| width.max(0) as u32),
            mask: mask.filter(|&mask| mask != Value::TRUE && !function.constants.is_all_ones(mask)),
        };
        region.drop_unused_fields();
        let parent_bytes = parent_lanes * region.element_bytes;
        let access = Self { parent, parent_bytes, value, region };
        region.can_fit(&function.constants, parent_lanes).then_some(access)
    }

    /// Whether the lanes are the parent's, all of them and in order.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.region.bytes() == self.parent_bytes
            && self.region == Region::whole(self.region.element_bytes, self.region.shape.lanes)
    }
}

#[inline]
fn small_int(value: Value) -> Option<i32> {
    if let Value::Int { value, .. } = value { Some(value) } else { None }
}

#[inline]
fn read_start(function: &Function, offset: Value, shape: Shape) -> Option<Start> {
    if let Value::Int { bits: 16, value } = offset {
        return Some(Start::Fixed(value as i16));
    }
    let ty = function.type_of(offset);
    if ty == Type::I16 {
        (!offset.is_constant()).then_some(Start::Variable(offset))
    } else {
        (ty == Type::I16.vector(shape.rows())).then_some(Start::PerRow(offset))
    }
}

impl Region {
    /// Clears the fields that say nothing, so that equal regions are spelled alike.
    #[inline]
    pub(super) fn drop_unused_fields(&mut self) {
        if self.is_direct() || self.shape.width == 1 {
            self.parent_width = 0;
        }
        match self.start {
            Start::PerRow(_) => {
                let stride = if self.shape.width == 1 { 0 } else { self.shape.stride };
                self.shape = Shape { vstride: 0, stride, ..self.shape };
            }
            // Joining rows would extend the promise to the whole line.
            _ if self.parent_width != 0 && !self.shape.is_line() => {}
            _ => self.shape = self.shape.canonical(),
        }
    }

    /// Whether the region is aligned and in range, or can be for some value of its start.
    #[inline]
    fn can_fit(&self, constants: &Constants, parent_lanes: u32) -> bool {
        let (low, high) = self.shape.extent();
        let fits_at = |offset: i64| {
            let first = offset >> self.element_bytes.trailing_zeros();
            offset == first * i64::from(self.element_bytes)
                && first + low >= 0
                && first + high < i64::from(parent_lanes)
        };
        match self.start {
            Start::Fixed(offset) => fits_at(offset.into()),
            Start::PerRow(offsets) if offsets.is_constant() => constants
                .lanes(offsets)
                .is_some_and(|rows| rows.iter().all(|row| row.signed(16).is_some_and(fits_at))),
            _ => high - low < i64::from(parent_lanes),
        }
    }

    /// The element that each lane touches, if the start is constant.
    pub fn elements(&self, constants: &Constants) -> Option<SmallVec<i32, 64>> {
        let mut elements = SmallVec::new();
        let mut add = |offset: i64, shape: Shape| {
            let first = offset as i32 / self.element_bytes as i32;
            shape.positions().for_each(|position| elements.push(first + position));
        };
        match self.start {
            Start::Fixed(offset) => add(offset.into(), self.shape),
            Start::Variable(_) => return None,
            Start::PerRow(offsets) => {
                for row in constants.lanes(offsets)?.iter() {
                    add(row.signed(16)?, Shape::line(self.shape.width, self.shape.stride));
                }
            }
        }
        Some(elements)
    }

    /// Vertical stride, width, stride, offset and parent width.
    #[inline]
    fn fields(&self) -> [Value; 5] {
        let offset = match self.start {
            Start::Fixed(offset) => Value::i16(offset),
            Start::Variable(offset) | Start::PerRow(offset) => offset,
        };
        let parent_width = match self.parent_width {
            0 => Value::Undef(Type::I32),
            width => Value::i32(width as i32),
        };
        let Shape { vstride, width, stride, .. } = self.shape;
        [Value::i32(vstride), Value::i32(width as i32), Value::i32(stride), offset, parent_width]
    }

    /// Emits a `rdregion` that yields a vector.
    pub fn read(&self, builder: &mut Builder<'_>, parent: Value) -> Value {
        let ty = builder.function.type_of(parent).element().vector(self.shape.lanes);
        self.read_as(builder, parent, ty)
    }

    /// Emits a `rdregion` that yields `ty`, which may be a scalar if there is one lane.
    pub fn read_as(&self, builder: &mut Builder<'_>, parent: Value, ty: Type) -> Value {
        debug_assert!(self.mask.is_none() && ty.lanes() == self.shape.lanes);
        let [vstride, width, stride, offset, parent_width] = self.fields();
        let arguments = [parent, vstride, width, stride, offset, parent_width];
        builder.intrinsic(Intrinsic::RdRegion, ty, &arguments)
    }

    /// Emits a `wrregion`.
    pub fn write(&self, builder: &mut Builder<'_>, old: Value, new: Value) -> Value {
        self.write_with(Intrinsic::WrRegion, builder, old, new)
    }

    /// Emits a `wrconstregion`.
    pub fn write_constant(&self, builder: &mut Builder<'_>, old: Value, new: Value) -> Value {
        self.write_with(Intrinsic::WrConstRegion, builder, old, new)
    }

    fn write_with(&self, call: Intrinsic, builder: &mut Builder, old: Value, new: Value) -> Value {
        debug_assert_eq!(builder.function.type_of(new).lanes(), self.shape.lanes);
        let [vstride, width, stride, offset, parent_width] = self.fields();
        let mask = self.mask.unwrap_or(Value::TRUE);
        let arguments = [old, new, vstride, width, stride, offset, parent_width, mask];
        builder.intrinsic(call, builder.function.type_of(old), &arguments)
    }
}
