//! The `llvm` profile: plain IR that LLVM's own tools accept and run.

mod intrinsics;
mod memory;
mod poison;

use super::generator::Generator;
use super::pool::Val;
use super::profile::{Recipe, Step, step};
use super::{arithmetic, calls, control, identities};
use crate::ir::{Lane, Op, Type, TypeKind, Value};

pub const RECIPE: Recipe = Recipe {
    elements: &[
        Type::I32,
        Type::I8,
        Type::I16,
        Type::I64,
        Type::FLOAT,
        Type::DOUBLE,
        Type::HALF,
        Type::I1,
    ],
    odd_widths: true,
    steps: &[
        arithmetic::STEPS,
        arithmetic::STEPS,
        control::STEPS,
        calls::STEPS,
        identities::STEPS,
        LANE_STEPS,
        STEPS,
    ],
    ..Recipe::PLAIN
};

/// The steps that move lanes about.
pub const LANE_STEPS: &[Step] = &[step(4, shuffle), step(4, one_lane), step(3, reinterpret)];

pub const STEPS: &[Step] = &[
    step(2, aggregate),
    step(6, intrinsics::integer),
    step(3, intrinsics::float),
    step(2, intrinsics::reduction),
    step(2, memory::local),
    step(2, memory::buffer),
    step(1, memory::table),
    step(3, poison::kept_promise),
    step(3, poison::risked_promise),
    step(2, poison::masked_undef),
];

fn any_vector(g: &mut Generator<'_>) -> Val {
    let short = |val: &Val| val.ty.is_vector() && val.ty.lanes() <= 64;
    g.find(short).unwrap_or_else(|| {
        let ty = g.vector_type();
        g.movable(ty)
    })
}

fn shuffle(g: &mut Generator<'_>) {
    let left = any_vector(g);
    let alone = g.draw.percent(40);
    let right = if alone { g.undefined(left.ty) } else { g.movable(left.ty) };
    let reach = u64::from(left.ty.lanes()) * if alone { 1 } else { 2 };
    let (count, pattern, holes) = (g.lanes(), g.draw.below(6), g.draw.percent(g.odds.undef));
    let start = u64::from(g.draw.byte());
    let mask = g.lanewise(Type::I32.vector(count), |lane, random| match pattern {
        _ if holes && random >> 62 == 0 => Lane::Undef,
        0..=2 => Lane::Bits((start + u64::from(lane * pattern)) % reach),
        _ => Lane::Bits(random % reach),
    });
    let ty = left.ty.element().vector(count);
    let value = g.build().value(Op::ShuffleVector, ty, &[left.value, right.value, mask]);
    g.keep_val(Val { value, ty, defined: left.defined && (alone || right.defined) && !holes });
}

fn one_lane(g: &mut Generator<'_>) {
    let vector = any_vector(g);
    let index = g.position(vector.ty.lanes());
    if g.draw.percent(50) {
        let value = g.build().extract_element(vector.value, index);
        g.keep_val(g.val(value, vector.defined));
    } else {
        let lane = g.movable(vector.ty.element());
        let value = g.build().insert_element(vector.value, lane.value, index);
        g.keep_val(g.val(value, vector.defined && lane.defined));
    }
}

fn reinterpret(g: &mut Generator<'_>) {
    let from = g.variable_where(|ty| !ty.is_pointer(), Generator::data_type);
    let bits = from.ty.lane_bits().expect("a number") * from.ty.lanes();
    let to = match g.draw.below(8) {
        6 if bits <= 64 && !g.recipe.genx => Type::int(bits),
        7 if bits <= 32 => Type::I1.vector(bits),
        _ => g.same_size_type(from.ty),
    };
    let val = g.bitcast(from, to);
    g.keep_val(val);
}

/// Packs values into a struct or an array, passes that through a select or a phi, and unpacks it.
fn aggregate(g: &mut Generator<'_>) {
    let ty = memory::aggregate_type(g);
    let pack = |g: &mut Generator<'_>| Val { value: packed(g, ty), ty, defined: true };
    let whole = match g.draw.below(4) {
        2 => {
            let (if_true, condition) = (packed(g, ty), g.predicate(Type::I1));
            g.build().select(condition, if_true, Value::Zero(ty))
        }
        3 if g.may_nest() => g.fork(ty, pack).value,
        _ => pack(g).value,
    };
    unpack(g, whole);
}

/// A defined value of any type that [`memory::aggregate_type`] makes, or of a member of one.
fn packed(g: &mut Generator<'_>, ty: Type) -> Value {
    let count = match ty.kind() {
        TypeKind::Struct { .. } | TypeKind::Array { .. } => ty.member_count() as u32,
        _ => return g.operand(ty),
    };
    let (mut whole, skipped) = if g.draw.percent(30) {
        (Value::Zero(ty), g.draw.below(count))
    } else {
        (g.undefined(ty).value, count)
    };
    for index in (0..count).filter(|&index| index != skipped) {
        let member = packed(g, ty.member(index.into()).expect("a member"));
        whole = g.build().insert_value(whole, member, index);
    }
    whole
}

fn unpack(g: &mut Generator<'_>, whole: Value) {
    let count = g.type_of(whole).member_count() as u32;
    if count == 0 {
        return g.keep(whole);
    }
    for index in 0..count {
        let member = g.build().extract_value(whole, index);
        unpack(g, member);
    }
}
