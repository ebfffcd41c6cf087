//! The `vectors` profile: vector phis between casts, and vectors that are built and taken apart
//! lane by lane. Each ingredient now and then strays from what a scalarizing rule needs.

use super::generator::Generator;
use super::pool::Val;
use super::profile::{Recipe, Step, step};
use super::{arithmetic, calls, control, llvm};
use crate::ir::{CastOp, Type, Value};

pub const RECIPE: Recipe = Recipe {
    steps: &[STEPS, arithmetic::STEPS, control::STEPS, calls::STEPS, llvm::LANE_STEPS],
    scalar: &[50],
    ..Recipe::PLAIN
};

pub const STEPS: &[Step] = &[step(20, cast_phi), step(20, lane_phi), step(16, chosen_lane)];

/// The chance, in percent, that one ingredient strays.
const STRAY: u32 = 6;

fn short_vector(g: &mut Generator<'_>) -> Type {
    g.element().vector(g.draw.pick(&[2, 4, 2, 3, 1, 4, 2, 8]))
}

/// A vector phi whose inputs are cast from one type, and whose users cast it back.
fn cast_phi(g: &mut Generator<'_>) {
    if !g.may_nest() {
        return;
    }
    let ty = short_vector(g);
    let outer = g.same_size_type(ty);
    let view =
        |g: &mut Generator<'_>| if g.draw.percent(STRAY) { g.same_size_type(ty) } else { outer };
    let input = |g: &mut Generator<'_>| {
        if g.draw.percent(25) {
            return g.loose_constant(ty);
        }
        let from = view(g);
        let original = g.movable(from);
        g.bitcast(original, ty)
    };
    let phi = if g.draw.percent(35) {
        let first = input(g);
        let last = g.repeat(first.value, |g, value| {
            let seen = view(g);
            let inside = g.bitcast(Val { value, ..first }, seen);
            let next = if inside.defined { g.advance(inside.value) } else { inside.value };
            g.build().bitcast(next, ty)
        });
        Val { value: last, ..first }
    } else {
        g.fork(ty, |g| {
            g.fill_nested();
            input(g)
        })
    };
    for _ in 0..g.draw.range(1..=2) {
        let to = view(g);
        let user = g.bitcast(phi, to);
        g.keep_observed(user);
    }
}

/// A vector phi whose inputs are built lane by lane, and whose users take lanes out.
fn lane_phi(g: &mut Generator<'_>) {
    if !g.may_nest() {
        return;
    }
    let ty = short_vector(g);
    let input = |g: &mut Generator<'_>| {
        if g.draw.percent(25) { g.loose_constant(ty) } else { assembled(g, ty, None) }
    };
    let phi = if g.draw.percent(35) {
        let first = input(g);
        let mut defined = first.defined;
        let last = g.repeat(first.value, |g, value| {
            // The lane is only moved, since a later trip may find it undefined.
            let lane = extracted(g, Val { value, ..first });
            let next = assembled(g, ty, Some(lane));
            defined &= next.defined;
            next.value
        });
        Val { value: last, ty, defined }
    } else {
        g.fork(ty, |g| {
            g.fill_nested();
            input(g)
        })
    };
    for _ in 0..g.draw.range(1..=ty.lanes().min(3)) {
        let lane = extracted(g, phi);
        g.keep_observed(lane);
    }
    if g.draw.percent(STRAY) {
        g.output(phi.value);
    }
}

/// One lane of a pair, chosen by a truth value.
fn chosen_lane(g: &mut Generator<'_>) {
    let ty = g.element().vector(if g.draw.percent(STRAY) { 3 } else { 2 });
    let vector = assembled(g, ty, None);
    g.maybe_output(vector.value);
    let index_ty = g.draw.pick(&[Type::I32, Type::I32, Type::I64, Type::I8]);
    let (narrow, extend) = match g.draw.percent(2 * STRAY).then(|| g.draw.percent(50)) {
        None => (g.predicate(Type::I1), CastOp::ZExt),
        Some(true) => (g.predicate(Type::I1), CastOp::SExt),
        Some(false) => (g.bounded(Type::I8, 2), CastOp::ZExt),
    };
    let index = g.build().cast(extend, narrow, index_ty);
    let value = g.build().extract_element(vector.value, index);
    g.keep_val(g.val(value, vector.defined && extend == CastOp::ZExt));
}

/// An index for `lane`, and whether it is just that; else it is a variable or out of range.
fn lane_index(g: &mut Generator<'_>, lane: u32, lanes: u32) -> (Value, bool) {
    if !g.draw.percent(STRAY / 2) {
        let ty = g.draw.pick(&[Type::I32, Type::I32, Type::I64, Type::I8]);
        (g.int(ty, lane.into()), true)
    } else if g.draw.percent(40) {
        let beyond = g.draw.pick(&[lanes.into(), -1, 1 << 32]);
        (g.int(Type::I64, beyond), false)
    } else {
        (g.bounded(Type::I32, lanes), false)
    }
}

fn extracted(g: &mut Generator<'_>, vector: Val) -> Val {
    let lane = g.draw.below(vector.ty.lanes());
    let (index, plain) = lane_index(g, lane, vector.ty.lanes());
    let value = g.build().extract_element(vector.value, index);
    g.val(value, vector.defined && plain)
}

/// A chain of inserts, which may skip a lane or write one twice. It starts with `seed`, if given.
fn assembled(g: &mut Generator<'_>, ty: Type, mut seed: Option<Val>) -> Val {
    let lanes = ty.lanes();
    let mut vector = if g.draw.percent(2 * STRAY) { g.movable(ty) } else { g.undefined(ty) };
    let inserts = (lanes + g.draw.pick(&[1, 1, 1, 1, 2, 2, 3, 0])).max(2) - 1;
    let first = g.draw.below(lanes);
    let (mut all_defined, mut written) = (true, 0u32);
    for nth in 0..inserts {
        let lane = if nth < lanes { (first + nth) % lanes } else { g.draw.below(lanes) };
        let (index, plain) = lane_index(g, lane, lanes);
        let element = seed.take().unwrap_or_else(|| g.movable(ty.element()));
        vector.value = g.build().insert_element(vector.value, element.value, index);
        all_defined &= plain && element.defined;
        written |= 1 << lane;
    }
    Val { defined: all_defined && (vector.defined || written.count_ones() == lanes), ..vector }
}
