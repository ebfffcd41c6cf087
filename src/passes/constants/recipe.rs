//! A load as a list of steps, one for each instruction. Its cost is its length.

use smallvec::SmallVec;

use super::Rule;
use super::immediate::{Immediate, width_of};
use crate::ir::{BinaryOp, Builder, CastOp, Intrinsic, Type, Value};
use crate::passes::region::{Region, Shape};

/// Evenly spaced lanes: the destination of a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub start: u32,
    pub stride: u32,
    pub count: u32,
}

impl Run {
    /// The largest stride of a destination.
    pub const MAX_STRIDE: u32 = 4;

    /// Neighbouring lanes.
    pub fn contiguous(start: u32, count: u32) -> Self {
        Self { start, stride: 1, count }
    }

    /// The index of each lane.
    pub fn lanes(self) -> impl Iterator<Item = u32> {
        (0..self.count).map(move |index| self.start + index * self.stride)
    }

    /// This run of the lanes of `outer`, as a run of the vector that `outer` is in.
    pub fn within(self, outer: Self) -> Self {
        let stride = if self.count == 1 { 1 } else { self.stride * outer.stride };
        Self { start: outer.start + self.start * outer.stride, stride, count: self.count }
    }
}

/// An earlier step, by how far back it is. This lets a part of a recipe move as a whole.
pub type Back = usize;

/// What a step does. Unless it says otherwise, it does so to the result of the step before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Writes an immediate into an earlier result, or into a new register.
    Set { onto: Option<Back>, run: Run, immediate: Immediate },
    /// Writes an earlier result into another, or into a new register.
    Insert { onto: Option<Back>, run: Run, part: Back },
    /// Reads a shorter vector over and over.
    Repeat,
    /// Combines each lane with one number.
    Arithmetic(BinaryOp, i64),
    /// Converts.
    Cast(CastOp),
}

/// One instruction of a load.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// The rule that it counts for.
    pub rule: Rule,
    /// The type of its result.
    pub ty: Type,
    pub action: Action,
}

/// Builds a recipe, and returns the result of its last step.
pub fn emit(steps: &[Step], builder: &mut Builder<'_>) -> Value {
    let mut results = SmallVec::<Value, 32>::new();
    for &Step { ty, action, .. } in steps {
        let earlier = |back: Back| results[results.len() - back];
        let old = |onto: Option<Back>| onto.map_or(Value::Undef(ty), earlier);
        let result = match action {
            Action::Set { onto: None, run, immediate } if run.count == ty.lanes() => {
                let constant = immediate.to_constant(ty, &mut builder.function.constants);
                builder.intrinsic(Intrinsic::Constant, ty, &[constant])
            }
            Action::Set { onto, run, immediate } => {
                let part = ty.element().vector(run.count);
                let constant = immediate.to_constant(part, &mut builder.function.constants);
                destination(ty, run).write_constant(builder, old(onto), constant)
            }
            Action::Insert { onto, run, part } => {
                destination(ty, run).write(builder, old(onto), earlier(part))
            }
            Action::Repeat => {
                let width = builder.function.type_of(earlier(1)).lanes();
                let rows = Shape { lanes: ty.lanes(), vstride: 0, width, stride: 1 };
                let shape = if width == 1 { Shape::line(ty.lanes(), 0) } else { rows };
                region(ty, 0, shape).read(builder, earlier(1))
            }
            Action::Arithmetic(op, number) => builder.binary_int(op, earlier(1), number),
            Action::Cast(op) => builder.cast(op, earlier(1), ty),
        };
        results.push(result);
    }
    results.pop().expect("a recipe with a step")
}

fn region(ty: Type, first: u32, shape: Shape) -> Region {
    Region::direct(width_of(ty) / 8, first, shape).expect("a vector that offsets can reach")
}

fn destination(ty: Type, run: Run) -> Region {
    region(ty, run.start, Shape::line(run.count, run.stride as i32))
}
