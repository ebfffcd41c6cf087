//! The regions that one instruction can address in the general register file.
//!
//! A variable of a register or more starts on a register boundary, and a smaller one straddles
//! none. So whether an access is legal depends on its offset only modulo the register size.

use crate::ir::{DataLayout, Function, Inst, Intrinsic, Op, Target, Value};

/// Where a region starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// At a constant byte offset.
    Direct(i64),
    /// At an offset known only at run time.
    Indirect(Value),
    /// Each row at its own lane of a vector of offsets.
    PerRow(Value),
}

/// A `rdregion`, `wrregion` or `wrconstregion`. Strides count elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegionAccess {
    /// Whether it is a destination.
    pub is_write: bool,
    /// The size of one element.
    pub element_bytes: i64,
    /// The execution size.
    pub lanes: i64,
    /// The distance between rows.
    pub vertical_stride: i64,
    /// The lanes in a row. A region that is evenly spaced throughout has one row.
    pub width: i64,
    /// The distance between the lanes of a row.
    pub stride: i64,
    /// Where it starts.
    pub origin: Origin,
}

/// A limit that a region breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each message says it")]
pub enum RegionFault {
    #[error("an execution size is 1, 2, 4, 8, 16 or 32")]
    ExecutionSize,
    #[error(
        "a source region has a width of 1 to 16, a vertical stride of 0 to 32 and a stride of 0 to 4, each 0 or a power of two"
    )]
    SourceShape,
    #[error("a destination is one row, with a stride of 1, 2 or 4 and a single offset")]
    DestinationShape,
    #[error(
        "a region with an offset per row has at most 8 lanes, and none of bytes in 64-byte registers"
    )]
    PerRow,
    #[error("the region spans more registers than one operand can")]
    Span,
    #[error(
        "the region's run-time offset takes it, or one of its rows, over a register boundary that it may not cross"
    )]
    Boundary,
}

impl RegionAccess {
    /// The access that an instruction makes, if it is a well-formed region.
    pub fn of(function: &Function, inst: Inst, layout: &DataLayout) -> Option<Self> {
        let (is_write, data, parameters) = match (function.op(inst), function.operands(inst)) {
            (Op::Intrinsic(Intrinsic::RdRegion), [_, rest @ ..]) => (false, inst.into(), rest),
            (
                Op::Intrinsic(Intrinsic::WrRegion | Intrinsic::WrConstRegion),
                [_, new, rest @ ..],
            ) => (true, *new, rest),
            _ => return None,
        };
        let ty = function.type_of(data);
        let number = |index: usize| function.constants.as_int(*parameters.get(index)?);
        let (vertical_stride, width, stride) = (number(0)?, number(1)?, number(2)?);
        let (lanes, offset) = (i64::from(ty.lanes()), *parameters.get(3)?);
        let origin = match number(3) {
            Some(bytes) => Origin::Direct(bytes),
            None if function.type_of(offset).lanes() > 1 => Origin::PerRow(offset),
            None => Origin::Indirect(offset),
        };
        let element_bytes = i64::from(layout.lane_bits(ty)? / 8);
        let access =
            Self { is_write, element_bytes, lanes, vertical_stride, width, stride, origin };
        (width > 0 && element_bytes > 0).then(|| access.with_fewest_rows())
    }

    fn with_fewest_rows(self) -> Self {
        let one_row = |stride| Self { vertical_stride: 0, width: self.lanes, stride, ..self };
        match self.origin {
            _ if self.lanes == 1 => one_row(1),
            Origin::PerRow(_) if self.width == 1 => Self { stride: 0, ..self },
            Origin::PerRow(_) => self,
            _ if self.width >= self.lanes => one_row(self.stride),
            _ if self.width == 1 => one_row(self.vertical_stride),
            _ if self.vertical_stride == self.width * self.stride => one_row(self.stride),
            _ => self,
        }
    }

    /// Whether its lanes are evenly spaced from one origin.
    pub fn is_one_row(&self) -> bool {
        self.width == self.lanes
    }

    /// The byte at which a lane starts, counted from its origin.
    pub fn lane_offset(&self, lane: i64) -> i64 {
        let row = if matches!(self.origin, Origin::PerRow(_)) { 0 } else { lane / self.width };
        (row * self.vertical_stride + lane % self.width * self.stride) * self.element_bytes
    }

    /// The offsets that are legal: bit `k` stands for all that are `k` modulo the register size.
    /// It is an error if the shape, or a direct offset, is not.
    pub fn legal_offsets(&self, target: &Target) -> Result<u64, RegionFault> {
        self.check_shape(target)?;
        let register = i64::from(target.grf_bytes);
        let legal = (0..register)
            .filter(|&offset| self.fits(offset, target))
            .fold(0, |legal, offset| legal | 1 << offset);
        let wanted = match self.origin {
            Origin::Direct(offset) => 1 << offset.rem_euclid(register),
            _ => u64::MAX,
        };
        if legal & wanted == 0 { Err(RegionFault::Span) } else { Ok(legal) }
    }

    fn check_shape(&self, target: &Target) -> Result<(), RegionFault> {
        let up_to = |most: i64, it: i64| (0..=most).contains(&it) && it.count_ones() <= 1;
        let require = |holds: bool, fault| holds.then_some(()).ok_or(fault);
        require(up_to(32, self.lanes), RegionFault::ExecutionSize)?;
        if self.is_write {
            let legal = self.is_one_row() && matches!(self.stride, 1 | 2 | 4);
            return require(legal, RegionFault::DestinationShape);
        }
        if self.is_one_row() {
            // A stride above 4 is emitted as the vertical stride of one-lane rows.
            return require(up_to(32, self.stride), RegionFault::SourceShape);
        }
        require(up_to(16, self.width) && up_to(4, self.stride), RegionFault::SourceShape)?;
        match self.origin {
            Origin::PerRow(_) => require(
                self.lanes <= 8 && !self.is_wide_register_bytes(target),
                RegionFault::PerRow,
            ),
            _ => require(up_to(32, self.vertical_stride), RegionFault::SourceShape),
        }
    }

    fn is_wide_register_bytes(&self, target: &Target) -> bool {
        self.element_bytes == 1 && target.grf_bytes == 64
    }

    /// Whether a legal shape, which has no negative stride, can start at this byte of a register.
    fn fits(&self, offset: i64, target: &Target) -> bool {
        let register = i64::from(target.grf_bytes);
        let first = |lane| (offset + self.lane_offset(lane)) / register;
        let last = |lane| (offset + self.lane_offset(lane) + self.element_bytes - 1) / register;
        let indirect = !matches!(self.origin, Origin::Direct(_));
        let confined = self.is_wide_register_bytes(target)
            || indirect && matches!(target.name, "generic" | "Gen8");
        // One row can be emitted at any width, so only the rows of a true grid are fixed.
        let has_fixed_rows = matches!(self.origin, Origin::Indirect(_)) && !self.is_one_row();
        let row_is_whole = |row| first(row * self.width) == last((row + 1) * self.width - 1);
        last(self.lanes - 1) <= i64::from(!confined)
            && (!has_fixed_rows || (0..self.lanes / self.width).all(row_is_whole))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUN_TIME: Origin = Origin::Indirect(Value::Arg(0));
    const PER_ROW: Origin = Origin::PerRow(Value::Arg(0));

    fn read(element_bytes: i64, lanes: i64, shape: [i64; 3], origin: Origin) -> RegionAccess {
        let [vertical_stride, width, stride] = shape;
        RegionAccess {
            is_write: false,
            element_bytes,
            lanes,
            vertical_stride,
            width,
            stride,
            origin,
        }
        .with_fewest_rows()
    }

    fn on(target: &str, access: RegionAccess) -> Result<u64, RegionFault> {
        access.legal_offsets(Target::named(target).unwrap())
    }

    #[test]
    fn an_operand_spans_two_registers_of_the_target() {
        let dwords = |lanes, offset| read(4, lanes, [0, lanes, 1], Origin::Direct(offset));
        assert!(on("Gen9", dwords(16, 32)).is_ok());
        assert_eq!(on("Gen9", dwords(16, 36)), Err(RegionFault::Span));
        assert_eq!(on("Gen9", dwords(32, 0)), Err(RegionFault::Span));
        assert!(on("XeHPC", dwords(16, 36)).is_ok());
        assert!(on("XeHPC", dwords(32, 64)).is_ok());
        assert_eq!(on("XeHPC", dwords(32, 32)), Err(RegionFault::Span));
    }

    #[test]
    fn shapes_are_judged_by_their_lanes_and_not_their_spelling() {
        let source = |lanes, shape| on("Gen9", read(1, lanes, shape, Origin::Direct(0))).err();
        for legal in [[0, 8, 0], [0, 1, 0], [8, 1, 3], [0, 8, 8], [4, 4, 1], [16, 2, 4], [0, 4, 1]]
        {
            assert_eq!(source(8, legal), None, "{legal:?}");
        }
        for illegal in [[0, 8, 3], [0, 8, -1], [3, 2, 1], [0, 4, 8], [-4, 4, 1]] {
            assert_eq!(source(8, illegal), Some(RegionFault::SourceShape), "{illegal:?}");
        }
        assert_eq!(source(1, [-3, 1, 77]), None);
        assert_eq!(source(6, [0, 6, 1]), Some(RegionFault::ExecutionSize));
        assert_eq!(source(64, [0, 64, 1]), Some(RegionFault::ExecutionSize));
    }

    #[test]
    fn a_destination_is_one_row() {
        let write = |shape, origin| {
            on("Gen9", RegionAccess { is_write: true, ..read(1, 4, shape, origin) }).err()
        };
        assert_eq!(write([4, 2, 2], RUN_TIME), None);
        for (shape, origin) in [
            ([0, 4, 0], RUN_TIME),
            ([0, 4, 8], RUN_TIME),
            ([4, 2, 1], RUN_TIME),
            ([0, 1, 1], PER_ROW),
        ] {
            assert_eq!(write(shape, origin), Some(RegionFault::DestinationShape), "{shape:?}");
        }
    }

    #[test]
    fn run_time_offsets_keep_rows_within_a_register() {
        let grid = read(4, 4, [4, 2, 1], RUN_TIME);
        let legal = on("Gen9", grid).unwrap();
        let aligned: Vec<_> =
            (0..32).step_by(4).filter(|offset| legal >> offset & 1 == 1).collect();
        assert_eq!(aligned, [0, 4, 8, 16, 20, 24]);
        let row = read(4, 8, [0, 8, 1], RUN_TIME);
        assert_eq!(on("Gen9", row), Ok(u32::MAX.into()));
        assert_eq!(on("Gen8", row), Ok(1));
    }

    #[test]
    fn wide_registers_confine_bytes() {
        let bytes = read(1, 16, [0, 16, 1], Origin::Direct(56));
        assert!(on("Gen9", bytes).is_ok());
        assert_eq!(on("XeHPC", bytes), Err(RegionFault::Span));
        assert!(on("Gen9", read(1, 8, [0, 1, 0], PER_ROW)).is_ok());
        assert_eq!(on("XeHPC", read(1, 8, [0, 1, 0], PER_ROW)), Err(RegionFault::PerRow));
        assert_eq!(on("Gen9", read(4, 16, [0, 1, 0], PER_ROW)), Err(RegionFault::PerRow));
    }
}
