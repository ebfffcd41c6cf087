//! Regions. Lane `i` of a region has row `i / width` and column `i % width`, and lies
//! `row * vertical_stride + column * stride` elements past the offset. With an offset for each
//! row, the vertical stride plays no part.

use super::{IndirectMap, LaneMap, Lowered, Lowerer, Reg};
use crate::ir::{Lane, Type, Value};

/// A lane map, or why using the region is undefined behaviour.
type Region<'a> = Result<LaneMap<'a>, &'static str>;

const OUT_OF_RANGE: &str = "the region is out of range";

impl<'a> Lowerer<'a, '_> {
    pub(super) fn read_region(&mut self, ty: Type, arguments: &[Value]) -> Lowered<'a, Reg> {
        let (vector, result) = (self.reg(arguments[0])?, self.shape(ty)?);
        Ok(match self.region(vector, result.lanes, &arguments[1..])? {
            Ok(map) => self.read(vector, result.lanes, map),
            Err(reason) => self.undefined(result, reason),
        })
    }

    pub(super) fn write_region(&mut self, arguments: &[Value]) -> Lowered<'a, Reg> {
        let [old, new] = self.operands(arguments)?;
        if new.lanes > old.lanes {
            return Ok(self.undefined(
                old,
                "the region has more lanes than the vector that it is written to",
            ));
        }
        let enabled = self.constants.is_all_ones(arguments[7]);
        let mask = if enabled { None } else { Some(self.reg(arguments[7])?) };
        Ok(match self.region(old, new.lanes, &arguments[2..])? {
            Ok(map) => self.write(old, new, map, mask),
            Err(reason) => self.undefined(old, reason),
        })
    }

    /// The `lanes` lanes of `vector` that strides, width, offset and parent width describe.
    fn region(&mut self, vector: Reg, lanes: u32, parameters: &[Value]) -> Lowered<'a, Region<'a>> {
        let &[vertical_stride, width, stride, offset, parent_width, ..] = parameters else {
            unreachable!("a verified region")
        };
        let (width, stride) = (self.immediate(width)?, self.immediate(stride)?);
        if width <= 0 {
            return Ok(Err("the region has no width"));
        }
        // A row that is wider than the whole region is simply not filled.
        let width = width.min(lanes.into()) as u32;
        if !lanes.is_multiple_of(width) {
            return Ok(Err("the region's width does not divide its lanes"));
        }
        let per_row = self.type_of(offset).is_vector();
        let vertical_stride = if per_row { 0 } else { self.immediate(vertical_stride)? };
        let grid = Grid { rows: lanes / width, width, vertical_stride, stride };
        let (lowest, highest) = grid.extremes();
        if highest - lowest >= vector.lanes.into() {
            return Ok(Err(OUT_OF_RANGE));
        }

        let Some(bytes) = self.constants.as_int(offset) else {
            // The promise is about variable offsets only.
            let promised = self.constants.as_int(parent_width).filter(|_| !offset.is_constant());
            return Ok(Ok(LaneMap::Indirect(self.arena.alloc(IndirectMap {
                offsets: self.reg(offset)?,
                lanes: grid.list(self.arena, 0),
                width,
                parent_width: promised.map_or(0, |width| width.max(0) as u32),
            }))));
        };
        let element_bytes = vector.lane_bytes() as i64;
        let first = bytes >> element_bytes.trailing_zeros();
        Ok(if first * element_bytes != bytes {
            Err("the region's offset is not a multiple of its element size")
        } else if first + lowest < 0 || first + highest >= vector.lanes.into() {
            Err(OUT_OF_RANGE)
        } else if grid.is_contiguous() {
            Ok(LaneMap::Run(first as u32))
        } else {
            Ok(LaneMap::Listed(grid.list(self.arena, first)))
        })
    }

    /// The first of `lanes` lanes of a predicate, if they are all inside it.
    fn predicate_start(&self, whole: Reg, lanes: u32, first: Value) -> Lowered<'a, Option<u32>> {
        let first = self.immediate(first)?;
        Ok((first >= 0 && first + i64::from(lanes) <= whole.lanes.into()).then_some(first as u32))
    }

    pub(super) fn read_predicate(&mut self, ty: Type, arguments: &[Value]) -> Lowered<'a, Reg> {
        let (whole, result) = (self.reg(arguments[0])?, self.shape(ty)?);
        let Some(first) = self.predicate_start(whole, 1, arguments[1])? else {
            return Ok(self.undefined(result, OUT_OF_RANGE));
        };
        let inside = self.slice(whole, first, result.lanes.min(whole.lanes - first));
        if inside.lanes == result.lanes {
            return Ok(inside);
        }
        // Intel's lowering reads past the end for a shuffle whose last lanes are undef.
        let padding = self.repeated(result, Lane::Undef);
        Ok(self.write(padding, inside, LaneMap::Run(0), None))
    }

    /// `wrpredregion` and, with a fourth argument, `wrpredpredregion`.
    pub(super) fn write_predicate(&mut self, arguments: &[Value]) -> Lowered<'a, Reg> {
        let [old, new] = self.operands(arguments)?;
        let Some(first) = self.predicate_start(old, new.lanes, arguments[2])? else {
            return Ok(self.undefined(old, OUT_OF_RANGE));
        };
        let mask = match arguments.get(3) {
            Some(&mask) => match self.reg(mask)? {
                mask if mask.lanes == new.lanes => Some(mask),
                mask if mask.lanes >= first + new.lanes => Some(self.slice(mask, first, new.lanes)),
                _ => return Ok(self.undefined(old, OUT_OF_RANGE)),
            },
            None => None,
        };
        Ok(self.write(old, new, LaneMap::Run(first), mask))
    }
}

/// The shape of a region, in elements from its offset.
#[derive(Clone, Copy)]
struct Grid {
    rows: u32,
    width: u32,
    vertical_stride: i64,
    stride: i64,
}

impl Grid {
    fn extremes(self) -> (i64, i64) {
        let down = i64::from(self.rows - 1) * self.vertical_stride;
        let across = i64::from(self.width - 1) * self.stride;
        (down.min(0) + across.min(0), down.max(0) + across.max(0))
    }

    fn is_contiguous(self) -> bool {
        (self.width == 1 || self.stride == 1)
            && (self.rows == 1 || self.vertical_stride == self.width.into())
    }

    fn list(self, arena: &bumpalo::Bump, first: i64) -> &[i32] {
        let (mut row_start, mut column) = (first, 0);
        arena.alloc_slice_fill_with((self.rows * self.width) as usize, |_| {
            if column == self.width {
                (row_start, column) = (row_start + self.vertical_stride, 0);
            }
            column += 1;
            (row_start + i64::from(column - 1) * self.stride) as i32
        })
    }
}
