//! The grammar reaches the shapes on which Intel's region code has had faults.

use crate::generate::{GenerateOptions, Profile, generate_seeded};
use crate::ir::{CastOp, Function, Inst, Intrinsic, Lane, Op, Value};

const READ: Op = Op::Intrinsic(Intrinsic::RdRegion);
const WRITE: Op = Op::Intrinsic(Intrinsic::WrRegion);
const BITCAST: Op = Op::Cast(CastOp::BitCast);
const VLOAD: Op = Op::Intrinsic(Intrinsic::VLoad);
const VSTORE: Op = Op::Intrinsic(Intrinsic::VStore);
const READ_REGISTER: Op = Op::Intrinsic(Intrinsic::ReadPredefReg);
const WRITE_REGISTER: Op = Op::Intrinsic(Intrinsic::WritePredefReg);

/// An instruction, with ways to walk to its operands.
#[derive(Clone, Copy)]
struct At<'f>(&'f Function, Inst);

impl At<'_> {
    fn is(self, op: Op) -> Option<Self> {
        (self.0.op(self.1) == op).then_some(self)
    }

    fn operand(self, index: usize) -> Value {
        self.0.operand(self.1, index)
    }

    fn input(self, index: usize, op: Op) -> Option<Self> {
        Some(Self(self.0, self.0.defined_by(self.operand(index), op)?))
    }

    fn int(self, index: usize) -> Option<i64> {
        self.0.constants.as_int(self.operand(index))
    }

    fn lanes(self, index: usize) -> Option<Vec<Lane>> {
        let lanes = self.0.constants.lanes(self.operand(index))?;
        (lanes.count() > 1).then(|| lanes.iter().collect())
    }

    /// The bytes of a lane of an operand, and of all its lanes.
    fn bytes(self, index: usize) -> Option<(i64, i64)> {
        let ty = self.0.type_of(self.operand(index));
        Some(i64::from(ty.lane_bits()? / 8)).map(|lane| (lane, lane * i64::from(ty.lanes())))
    }

    /// For a bitcast to wider lanes of a read with unit stride: that read, and both lane sizes.
    fn widened_read(self) -> Option<(Self, i64, i64)> {
        let read = self.is(BITCAST)?.input(0, READ)?;
        let (from, to) = (read.bytes(0)?.0, i64::from(self.0.type_of(self.1).lane_bits()? / 8));
        (to > from && read.int(3)? == 1 && read.int(2)? * from % to == 0)
            .then_some((read, from, to))
    }

    /// Whether `op` stands between an earlier instruction of the block and this one.
    fn separated(self, earlier: Self, op: Op) -> bool {
        let previous = std::iter::successors(Some(self.1), |&inst| self.0.prev_inst(inst));
        self.0.block_of(self.1) == self.0.block_of(earlier.1)
            && previous.take_while(|&inst| inst != earlier.1).any(|inst| self.0.op(inst) == op)
    }
}

type Trigger = (&'static str, fn(At<'_>) -> Option<bool>);

const TRIGGERS: &[Trigger] = &[
    ("a widened read whose row pitch does not divide", |at| {
        let (read, from, to) = at.widened_read()?;
        let rows = i64::from(at.0.type_of(read.1).lanes()) / read.int(2)?;
        Some(rows > 1 && read.int(1)? * from % to != 0 && read.int(4)? % to == 0)
    }),
    ("a widened read that starts inside a wide lane", |at| {
        let (read, from, to) = at.widened_read()?;
        Some(read.int(4)? % to != 0 && read.int(4)? % (to / from) == 0)
    }),
    ("a widened read at a variable offset", |at| {
        Some(!at.widened_read()?.0.operand(4).is_constant())
    }),
    ("a read of a widened read of an odd-sized vector", |at| {
        let (read, _, to) = at.is(READ)?.input(0, BITCAST)?.widened_read()?;
        Some(read.bytes(0)?.1 % to != 0 && read.int(4)? % to == 0)
    }),
    ("a read cast to a scalar", |at| {
        Some(!at.0.type_of(at.widened_read().and(Some(at.1))?).is_vector())
    }),
    ("a narrowed value written into an odd-sized vector", |at| {
        let cast = at.is(WRITE)?.input(1, BITCAST)?;
        Some(at.bytes(0)?.1 % cast.bytes(0)?.0.max(1) != 0 && at.int(4)? == 1 && at.int(5)? == 0)
    }),
    ("a resized value written under a mask", |at| {
        let cast = at.is(WRITE)?.input(1, BITCAST)?;
        Some(cast.bytes(0)?.0 != at.bytes(0)?.0 && !at.operand(7).is_constant())
    }),
    ("a cast value written into a predefined register", |at| {
        Some(at.is(WRITE)?.input(0, READ_REGISTER).and(at.input(1, BITCAST)).is_some())
    }),
    ("nested writes from a predefined register that changes between them", |at| {
        let inner = at.is(WRITE)?.input(1, WRITE)?;
        let source = inner.input(1, READ)?.input(0, READ_REGISTER);
        Some(source.is_some() && at.separated(inner, WRITE_REGISTER))
    }),
    ("reads of a volatile load with a store between them", |at| {
        let first = at.is(READ)?.input(0, READ)?;
        Some(first.input(0, VLOAD).is_some() && at.separated(first, VSTORE))
    }),
    ("writes over a volatile load with a store between them", |at| {
        let first = at.is(WRITE)?.input(0, WRITE)?;
        Some(first.input(0, VLOAD).is_some() && at.separated(first, VSTORE))
    }),
    ("a read-modify-write whose two loads lie around a call", |at| {
        let first = at.is(WRITE)?.input(1, WRITE)?.input(0, READ)?.input(0, VLOAD)?;
        Some(at.input(0, VLOAD)?.separated(first, Op::Call))
    }),
    ("nested writes of pointers", |at| {
        let read = at.is(WRITE)?.input(1, WRITE)?.input(0, READ)?;
        Some(at.0.type_of(read.1).is_pointer() && at.0.type_of(read.1).lanes() > 1)
    }),
    ("a read from the middle of constant pointers", |at| {
        let pooled = matches!(at.is(READ)?.operand(0), Value::Const(_));
        Some(pooled && at.0.type_of(at.1).is_pointer() && at.int(4)? > 0)
    }),
    ("constant offsets that jump once, early, and then run on", |at| {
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
    ("a constant write under a constant mask", |at| {
        let constant = at.is(WRITE)?.0.operands(at.1).iter().all(|operand| operand.is_constant());
        Some(constant && at.lanes(7)?.contains(&Lane::Bits(0)))
    }),
    ("a constant read with an undef offset lane", |at| {
        Some(at.is(READ)?.operand(0).is_constant() && at.lanes(4)?.contains(&Lane::Undef))
    }),
];

#[test]
fn known_triggers_are_reached() {
    let mut hits = vec![0; TRIGGERS.len()];
    for case in 0..10_000 {
        let module = generate_seeded(Profile::Regions, &GenerateOptions::default(), 1, case);
        let kernel = &module.functions["kernel"];
        for inst in kernel.all_insts() {
            for (count, (_, matches)) in hits.iter_mut().zip(TRIGGERS) {
                *count += usize::from(matches(At(kernel, inst)) == Some(true));
            }
        }
    }
    let counted: Vec<_> = TRIGGERS.iter().map(|trigger| trigger.0).zip(hits).collect();
    assert!(counted.iter().all(|&(_, count)| count > 0), "{counted:#?}");
}
