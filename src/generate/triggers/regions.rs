//! Regions, and the folding of constant ones.

use super::{At, Trigger, assert_reached};
use crate::generate::Profile;
use crate::ir::{CastOp, Intrinsic, Lane, Op, Value};

const READ: Op = Op::Intrinsic(Intrinsic::RdRegion);
const WRITE: Op = Op::Intrinsic(Intrinsic::WrRegion);
const BITCAST: Op = Op::Cast(CastOp::BitCast);
const VLOAD: Op = Op::Intrinsic(Intrinsic::VLoad);
const VSTORE: Op = Op::Intrinsic(Intrinsic::VStore);
const READ_REGISTER: Op = Op::Intrinsic(Intrinsic::ReadPredefReg);
const WRITE_REGISTER: Op = Op::Intrinsic(Intrinsic::WritePredefReg);

impl At<'_> {
    /// For a bitcast to wider lanes of a read with unit stride: that read, and both lane sizes.
    fn widened_read(self) -> Option<(Self, i64, i64)> {
        let read = self.is(BITCAST)?.input(0, READ)?;
        let (from, to) = (read.bytes(0)?.0, i64::from(self.0.type_of(self.1).lane_bits()? / 8));
        (to > from && read.int(3)? == 1 && read.int(2)? * from % to == 0)
            .then_some((read, from, to))
    }
}

const TRIGGERS: &[Trigger] = &[
    ("1f9dbd10e: a widened read whose row pitch does not divide", |at| {
        let (read, from, to) = at.widened_read()?;
        let rows = i64::from(at.0.type_of(read.1).lanes()) / read.int(2)?;
        Some(rows > 1 && read.int(1)? * from % to != 0 && read.int(4)? % to == 0)
    }),
    ("fdd9bc738: a widened read that starts inside a wide lane", |at| {
        let (read, from, to) = at.widened_read()?;
        Some(read.int(4)? % to != 0 && read.int(4)? % (to / from) == 0)
    }),
    ("317b948a0: a widened read at a variable offset", |at| {
        Some(!at.widened_read()?.0.operand(4).is_constant())
    }),
    ("ac93a93b3: a read of a widened read of an odd-sized vector", |at| {
        let (read, _, to) = at.is(READ)?.input(0, BITCAST)?.widened_read()?;
        Some(read.bytes(0)?.1 % to != 0 && read.int(4)? % to == 0)
    }),
    ("8c75696d9: a read cast to a scalar", |at| {
        Some(!at.0.type_of(at.widened_read().and(Some(at.1))?).is_vector())
    }),
    ("fa4fbac0a: a narrowed value written into an odd-sized vector", |at| {
        let cast = at.is(WRITE)?.input(1, BITCAST)?;
        Some(at.bytes(0)?.1 % cast.bytes(0)?.0.max(1) != 0 && at.int(4)? == 1 && at.int(5)? == 0)
    }),
    ("317b948a0: a resized value written under a mask", |at| {
        let cast = at.is(WRITE)?.input(1, BITCAST)?;
        Some(cast.bytes(0)?.0 != at.bytes(0)?.0 && !at.operand(7).is_constant())
    }),
    ("673db5782: a cast value written into a predefined register", |at| {
        Some(at.is(WRITE)?.input(0, READ_REGISTER).and(at.input(1, BITCAST)).is_some())
    }),
    ("163386155: nested writes from a predefined register that changes between them", |at| {
        let inner = at.is(WRITE)?.input(1, WRITE)?;
        let source = inner.input(1, READ)?.input(0, READ_REGISTER);
        Some(source.is_some() && at.separated(inner, WRITE_REGISTER))
    }),
    ("be8f0f95d: reads of a volatile load with a store between them", |at| {
        let first = at.is(READ)?.input(0, READ)?;
        Some(first.input(0, VLOAD).is_some() && at.separated(first, VSTORE))
    }),
    ("bcf240785: writes over a volatile load with a store between them", |at| {
        let first = at.is(WRITE)?.input(0, WRITE)?;
        Some(first.input(0, VLOAD).is_some() && at.separated(first, VSTORE))
    }),
    ("3574f497f: a read-modify-write whose two loads lie around a call", |at| {
        let first = at.is(WRITE)?.input(1, WRITE)?.input(0, READ)?.input(0, VLOAD)?;
        Some(at.input(0, VLOAD)?.separated(first, Op::Call))
    }),
    ("679375f63: nested writes of pointers", |at| {
        let read = at.is(WRITE)?.input(1, WRITE)?.input(0, READ)?;
        Some(at.0.type_of(read.1).is_pointer() && at.0.type_of(read.1).lanes() > 1)
    }),
    ("28950a25d: a read from the middle of constant pointers", |at| {
        let pooled = matches!(at.is(READ)?.operand(0), Value::Const(_));
        Some(pooled && at.0.type_of(at.1).is_pointer() && at.int(4)? > 0)
    }),
    ("b87e7bb59: constant offsets that jump once, early, and then run on", |at| {
        let offsets: Vec<i64> =
            at.is(READ)?.lanes(4)?.iter().filter_map(|lane| lane.signed(16)).collect();
        let steps: Vec<i64> = offsets.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let jump = steps.iter().position(|&step| step != steps[0])?;
        let rising = steps[0] > 0 && steps[jump] > 0 && at.int(2)? == 1;
        Some(
            rising
                && steps.len() > 2 * jump + 1
                && steps[jump + 1..].iter().all(|&step| step == steps[0]),
        )
    }),
    ("f00c4bdcb: a constant write under a constant mask", |at| {
        let constant = at.is(WRITE)?.0.operands(at.1).iter().all(|operand| operand.is_constant());
        Some(constant && at.lanes(7)?.contains(&Lane::Bits(0)))
    }),
    ("f5d085ffc: a constant read with an undef offset lane", |at| {
        Some(at.is(READ)?.operand(0).is_constant() && at.lanes(4)?.contains(&Lane::Undef))
    }),
    ("e2ae79286: a widened read of an odd-sized vector", |at| {
        let (read, _, to) = at.widened_read()?;
        Some(read.bytes(0)?.1 % to != 0 && read.int(4)? % to == 0)
    }),
    ("ff210e256: a read of all of a vector of pointers, as a scalar", |at| {
        let (from, to) = (at.0.type_of(at.is(READ)?.operand(0)), at.0.type_of(at.1));
        Some(to.is_pointer() && !to.is_vector() && from.lanes() == 1)
    }),
    ("ea2fa021e: rows at a variable offset that may straddle two registers", |at| {
        let has_rows = (2..at.0.type_of(at.1).lanes().into()).contains(&at.is(READ)?.int(2)?);
        let is_indirect = !at.operand(4).is_constant() && !at.0.type_of(at.operand(4)).is_vector();
        Some(has_rows && is_indirect && at.bytes(0)?.1 > 32 && at.int(5).unwrap_or(0) == 0)
    }),
];

#[test]
fn known_triggers_are_reached() {
    assert_reached(Profile::Regions, TRIGGERS);
}
