//! The generator's general rules reach the shapes on which Intel's passes have had faults. Each
//! trigger starts with the commits of `intel/intel-graphics-compiler` that fixed them.
//!
//! `cargo test --lib triggers -- --nocapture` prints how many kernels have each.

mod constants;
mod regions;
mod simdcf;

use crate::generate::{GenerateOptions, Profile, generate_seeded};
use crate::ir::{Function, Inst, Lane, Op, Value};

const CASES: u64 = 10_000;

/// A shape, and whether an instruction ends it.
type Trigger = (&'static str, fn(At<'_>) -> Option<bool>);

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

    /// Whether `op` stands between an earlier instruction of the block and this one.
    fn separated(self, earlier: Self, op: Op) -> bool {
        let previous = std::iter::successors(Some(self.1), |&inst| self.0.prev_inst(inst));
        self.0.block_of(self.1) == self.0.block_of(earlier.1)
            && previous.take_while(|&inst| inst != earlier.1).any(|inst| self.0.op(inst) == op)
    }
}

fn assert_reached(profile: Profile, triggers: &[Trigger]) {
    let mut counts = vec![0; triggers.len()];
    for case in 0..CASES {
        let module = generate_seeded(profile, &GenerateOptions::default(), 1, case);
        let all = || module.functions.values().flat_map(|f| f.all_insts().map(|it| At(f, it)));
        for (count, (_, matches)) in counts.iter_mut().zip(triggers) {
            *count += usize::from(all().any(|at| matches(at) == Some(true)));
        }
    }
    for (count, (shape, _)) in counts.iter().zip(triggers) {
        println!("{count:>6} of {CASES} {profile} kernels: {shape}");
    }
    assert!(!counts.contains(&0));
}
