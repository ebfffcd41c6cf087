//! Varying indices of known bounds: uniform, linear, nearly so, and neither.

use smallvec::SmallVec;

use crate::generate::generator::Generator;
use crate::ir::{BinaryOp, CastOp, Flags, Lane, Op, Type, Value};

/// The greatest magnitude of an index, which keeps buffers small.
const LIMIT: i64 = 1024;

/// A vector of integers, and the signed bounds of its active lanes.
#[derive(Clone, Copy)]
pub struct Index {
    pub value: Value,
    pub min: i64,
    pub max: i64,
}

/// A scalar in every lane.
pub fn broadcast(g: &mut Generator<'_>, scalar: Value) -> Value {
    let ty = g.varying(g.type_of(scalar));
    let lane = if g.draw.percent(5) { ty.lanes() - 1 } else { 0 };
    let empty = if g.draw.percent(50) { Value::Poison(ty) } else { Value::Undef(ty) };
    let one = g.build().insert_element(empty, scalar, Value::i32(lane as i32));
    g.build().shuffle(one, empty, (0..ty.lanes()).map(|_| lane))
}

/// The constant whose lane `i` is `first + i * step`.
pub fn ramp(g: &mut Generator<'_>, element: Type, first: i64, step: i64) -> Value {
    let ty = g.varying(element);
    let lanes = (0..i64::from(ty.lanes())).map(|lane| Lane::Bits((first + lane * step) as u64));
    g.function.constants.from_lanes(ty, lanes)
}

/// What the front end puts on signed arithmetic; an optimizer may have added or dropped it.
pub fn signed_flags(g: &mut Generator<'_>) -> Flags {
    if g.ispc().wrap_signed_int == g.draw.percent(20) { Flags::NSW } else { Flags::empty() }
}

/// A linear operation that cannot overflow, with some of the flags that this allows.
pub fn exact(g: &mut Generator<'_>, op: BinaryOp, a: Index, b: Index) -> Index {
    let apply = |x: i64, y: i64| match op {
        BinaryOp::Sub => x - y,
        BinaryOp::Mul => x * y,
        BinaryOp::Shl => x << y,
        _ => x + y,
    };
    let corners =
        [apply(a.min, b.min), apply(a.min, b.max), apply(a.max, b.min), apply(a.max, b.max)];
    let (min, max) =
        corners.iter().fold((i64::MAX, i64::MIN), |(min, max), &it| (min.min(it), max.max(it)));
    let mut flags = signed_flags(g);
    flags.set(Flags::NUW, a.min.min(b.min).min(min) >= 0 && g.draw.percent(g.odds.flags));
    let swap = matches!(op, BinaryOp::Add | BinaryOp::Mul) && g.draw.percent(20);
    let (ty, operands) =
        (g.type_of(a.value), if swap { [b.value, a.value] } else { [a.value, b.value] });
    Index { value: g.build().flagged(Op::Binary(op), flags, ty, &operands), min, max }
}

/// A number in every lane of the same type as `like`.
pub fn number(g: &mut Generator<'_>, like: Index, number: i64) -> Index {
    Index { value: g.int(g.type_of(like.value), number), min: number, max: number }
}

/// An index of at least 32 bits.
pub fn any(g: &mut Generator<'_>, element: Type) -> Index {
    let mut index = match g.draw.below(10) {
        0 if g.may_nest() => merged(g, element),
        1 if g.may_nest() => counted(g, element),
        _ => simple(g, element),
    };
    for _ in 0..g.draw.pick(&[0, 0, 0, 1, 1, 2, 3]) {
        index = disturb(g, index);
    }
    index
}

fn simple(g: &mut Generator<'_>, element: Type) -> Index {
    let ty = g.varying(element);
    match g.draw.below(11) {
        0..5 => run(g, element),
        8 => {
            let bits = block_bits(g);
            let (start, pattern) = (start(g, element, bits), block_pattern(g, element, bits));
            let sum = exact(g, BinaryOp::Add, start, pattern);
            block_part(g, sum, bits)
        }
        5 => pattern(g, element),
        6 => wrapping_bytes(g, element),
        7 => {
            // Any width and signedness, as `a[(uint16)x]`.
            let narrow = ty.with_element(g.draw.pick(&[Type::I32, Type::I16, Type::I8]));
            let (small, op) = (g.bounded(narrow, 32), g.draw.pick(&[CastOp::SExt, CastOp::ZExt]));
            Index { value: g.build().cast(op, small, ty), min: 0, max: 31 }
        }
        _ => opaque(g, ty),
    }
}

/// A small index whose range the optimizer may be unable to see, as if it were loaded.
fn opaque(g: &mut Generator<'_>, ty: Type) -> Index {
    let count = g.draw.pick(&[16, 4, 64, 10]);
    let mut value = g.bounded(ty, count);
    if g.draw.percent(60) {
        value = g.build().value(Op::Freeze, ty, &[value]);
    }
    Index { value, min: 0, max: i64::from(count) - 1 }
}

/// A constant: mostly `programIndex`.
fn pattern(g: &mut Generator<'_>, element: Type) -> Index {
    let ty = g.varying(element);
    let (last, odd) = (i64::from(ty.lanes()) - 1, g.draw.below(ty.lanes()));
    let (value, max) = match g.draw.below(16) {
        0..9 => (ramp(g, element, 0, 1), last),
        9..12 => (Value::Zero(ty), 0),
        12 => (ramp(g, element, 0, 2), 2 * last),
        13 => (ramp(g, element, last, -1), last),
        14 => {
            (g.lanewise(ty, |lane, _| Lane::Bits((lane + u32::from(lane == odd)).into())), last + 1)
        }
        _ => (g.lanewise(ty, |_, random| Lane::Bits(random % 5)), 4),
    };
    Index { value, min: 0, max }
}

/// A uniform multiple of `2^bits`.
fn start(g: &mut Generator<'_>, element: Type, bits: i64) -> Index {
    let mut start = opaque(g, element);
    if start.max << bits > LIMIT / 2 {
        start =
            Index { value: g.build().binary_int(BinaryOp::And, start.value, 3), min: 0, max: 3 };
    }
    let early = g.draw.percent(70);
    for spread in [!early, early] {
        if spread {
            start.value = broadcast(g, start.value);
        } else if bits > 0 {
            let by = number(g, start, bits);
            start = exact(g, BinaryOp::Shl, start, by);
        }
    }
    start
}

/// A uniform start plus a pattern. LLVM makes that an `or` where it sees no carry.
fn run(g: &mut Generator<'_>, element: Type) -> Index {
    let pattern = pattern(g, element);
    let needed = 64 - i64::from(pattern.max.leading_zeros());
    let bits = g.draw.pick(&[0, needed, 0, needed, (needed - 1).max(0)]);
    let start = start(g, element, bits);
    if bits == 0 || g.draw.percent(40) {
        return exact(g, BinaryOp::Add, start, pattern);
    }
    let flags = if bits == needed && g.draw.percent(50) { Flags::DISJOINT } else { Flags::empty() };
    let (ty, operands) = (g.type_of(start.value), [start.value, pattern.value]);
    let value = g.build().flagged(Op::Binary(BinaryOp::Or), flags, ty, &operands);
    Index { value, min: 0, max: start.max + pattern.max }
}

/// The size, as a power of two, of a block that just holds the gang.
fn block_bits(g: &mut Generator<'_>) -> i64 {
    g.ispc().target.lanes.ilog2().into()
}

/// Lanes that fill a block, or of which the last is just past it.
fn block_pattern(g: &mut Generator<'_>, element: Type, bits: i64) -> Index {
    let (first, ty) = (g.draw.pick(&[0, 0, 1]), g.varying(element));
    let value = if g.draw.percent(70) {
        ramp(g, element, first, 1)
    } else {
        g.lanewise(ty, |_, random| Lane::Bits(random % ((1 << bits) + first as u64)))
    };
    Index { value, min: 0, max: 1 << bits }
}

/// The number of an index's block, the block's start, or the place within it. It is uniform or
/// linear only if the lanes keep to one block.
fn block_part(g: &mut Generator<'_>, index: Index, bits: i64) -> Index {
    let bits = bits + g.draw.pick(&[0, 0, 1]);
    let (op, right) = g.draw.pick(&[
        (BinaryOp::AShr, bits),
        (BinaryOp::LShr, bits),
        (BinaryOp::And, -1 << bits),
        (BinaryOp::And, (1 << bits) - 1),
    ]);
    Index { value: g.build().binary_int(op, index.value, right), min: 0, ..index }
}

/// Adjacent lanes from a multiple of 64 on.
pub fn aligned_run(g: &mut Generator<'_>) -> Index {
    let (start, max) = (start(g, Type::I32, 6), i64::from(g.ispc().target.lanes) - 1);
    let lanes = Index { value: ramp(g, Type::I32, 0, 1), min: 0, max };
    exact(g, BinaryOp::Add, start, lanes)
}

/// Bytes that may wrap between lanes, or when a constant is added, and are then extended.
fn wrapping_bytes(g: &mut Generator<'_>, element: Type) -> Index {
    let bytes = g.varying(Type::I8);
    let first = if g.draw.percent(70) {
        let (any, bits) = (g.variable(Type::I8), g.draw.pick(&[0, 0, 2, 3, 4]));
        let scalar = g.build().binary_int(BinaryOp::Shl, any, bits);
        broadcast(g, scalar)
    } else {
        g.variable(bytes)
    };
    let (from, step) = (g.draw.pick(&[0, 0, 200, 1]), g.draw.pick(&[1, 1, 0]));
    let steps = ramp(g, Type::I8, from, step);
    let mut sum = g.build().binary(BinaryOp::Add, first, steps);
    if g.draw.percent(20) {
        let factor = g.draw.pick(&[2, 12, 4]);
        sum = g.build().binary_int(BinaryOp::Mul, sum, factor);
    }
    let (op, min) = g.draw.pick(&[(CastOp::ZExt, 0), (CastOp::SExt, -128)]);
    Index { value: g.build().cast(op, sum, bytes.with_element(element)), min, max: min + 255 }
}

fn merged(g: &mut Generator<'_>, element: Type) -> Index {
    let (ty, mut arms) = (g.varying(element), SmallVec::<Index, 4>::new());
    let phi = g.fork(ty, |g| {
        let arm = if g.draw.percent(50) { pattern(g, element) } else { simple(g, element) };
        arms.push(arm);
        g.val(arm.value, true)
    });
    arms.iter().fold(Index { value: phi.value, ..arms[0] }, |all, arm| all.or(*arm, all.value))
}

/// A variable that a loop of at most four trips advances, and may access memory with.
fn counted(g: &mut Generator<'_>, element: Type) -> Index {
    let first = if g.draw.percent(50) { pattern(g, element) } else { run(g, element) };
    let lanes = i64::from(g.ispc().target.lanes);
    let (step, skew) = (g.draw.pick(&[lanes, 1, lanes, 4]), i64::from(g.draw.percent(15)));
    let max = first.max + 4 * (step + skew * lanes);
    let value = g.repeat(first.value, |g, value| {
        let current = Index { value, max, ..first };
        if g.draw.percent(60) {
            let bits = block_bits(g);
            let index = match g.draw.below(4) {
                2 => block_part(g, current, bits),
                3 => disturb(g, current),
                _ => current,
            };
            let data = g.draw.pick(super::ELEMENTS);
            let (addresses, active) =
                (super::address::of_index(g, data, index), super::active_lanes(g, false));
            super::plain_access(g, data, addresses, active);
        }
        let steps = Index { value: ramp(g, element, step, skew), min: step, max: step + lanes };
        exact(g, BinaryOp::Add, current, steps).value
    });
    Index { value, max, ..first }
}

impl Index {
    /// A value that is one of two indices.
    fn or(self, other: Self, value: Value) -> Self {
        Self { value, min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// One more operation on an index.
fn disturb(g: &mut Generator<'_>, index: Index) -> Index {
    let ty = g.type_of(index.value);
    let masked = |g: &mut Generator<'_>, mask: i64| Index {
        value: g.build().binary_int(BinaryOp::And, index.value, mask),
        min: if mask < 0 { index.min & mask } else { 0 },
        max: if mask < 0 { index.max } else { mask },
    };
    let small = index.min.abs().max(index.max) <= LIMIT / 4;
    match g.draw.below(13) {
        // A variable and a constant that are both huge, and cancel.
        12 => {
            let bias = g.draw.pick(&[1 << 29, 1 << 30, 1 << 28]);
            let biased = g.build().binary_int(BinaryOp::Add, index.value, bias);
            let value = g.build().value(Op::Freeze, ty, &[biased]);
            let back = number(g, index, -bias);
            exact(
                g,
                BinaryOp::Add,
                Index { value, min: index.min + bias, max: index.max + bias },
                back,
            )
        }
        0..2 if small => {
            let (op, by) = (g.draw.pick(&[BinaryOp::Add, BinaryOp::Sub]), g.draw.signed(-9..=20));
            let by = number(g, index, by.into());
            exact(g, op, index, by)
        }
        2..4 if small => {
            let (op, other) =
                (g.draw.pick(&[BinaryOp::Add, BinaryOp::Sub]), simple(g, ty.element()));
            exact(g, op, index, other)
        }
        4..6 if small => {
            let (op, by) = g.draw.pick(&[
                (BinaryOp::Shl, 1),
                (BinaryOp::Mul, 3),
                (BinaryOp::Mul, -1),
                (BinaryOp::Shl, 2),
            ]);
            let by = number(g, index, by);
            exact(g, op, index, by)
        }
        6..8 => {
            let op =
                if index.min >= 0 && g.draw.percent(50) { BinaryOp::LShr } else { BinaryOp::AShr };
            let by = i64::from(g.draw.range(1..=6));
            Index {
                value: g.build().binary_int(op, index.value, by),
                min: index.min >> by,
                max: index.max >> by,
            }
        }
        8 => {
            let (op, by) = (g.draw.pick(&[BinaryOp::URem, BinaryOp::SRem]), g.draw.pick(&[7, 16]));
            Index { value: g.build().binary_int(op, index.value, by), min: -by, max: by }
        }
        9 => {
            let other = simple(g, ty.element());
            let choice = g.draw.pick(&[Type::I1, ty.with_element(Type::I1)]);
            let choice = g.predicate(choice);
            index.or(other, g.build().select(choice, index.value, other.value))
        }
        _ => {
            let mask = g.draw.pick(&[15, 3, 7, 63, -4, -8, -16, 30]);
            masked(g, mask)
        }
    }
}
