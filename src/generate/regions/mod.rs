//! The `regions` profile: chains of reads, and nests of writes, with casts in between.
//!
//! No step is the image of a rewrite rule. They follow a small grammar, whose sentences include
//! what each rule matches and what narrowly misses it:
//!
//! ```text
//! chain   = source (cast? read)+
//! update  = write(old, payload) (write again to the same or a nearby region)?
//! payload = operand | load | cast(payload) | read(source) | cast?(update(cast?(read(old) | blank)))
//! ```

mod access;
mod cell;
mod index;
mod shape;

use self::access::Region;
pub use self::cell::Cells;
use self::cell::Holder;
use self::index::Progression;
use super::generator::Generator;
use super::pool::Val;
use super::profile::{Recipe, Step, step};
use super::{arithmetic, calls, control, identities};
use crate::ir::{BinaryOp, IntPredicate, Intrinsic, Lane, Type, Value};

pub const RECIPE: Recipe = Recipe {
    steps: &[STEPS, arithmetic::STEPS, control::STEPS, calls::STEPS, identities::STEPS],
    ..Recipe::GENX
};

pub const STEPS: &[Step] = &[
    step(40, chain),
    step(32, write_nest),
    step(10, assemble),
    step(5, write_then_read),
    step(4, single_lanes),
    step(3, indexed_lane),
    step(3, predicate_region),
    step(1, never_run),
];

/// How deep writes nest.
const MAX_NEST: u32 = 3;

/// Reads of reads.
fn chain(g: &mut Generator<'_>) {
    let mut holder = g.holder();
    if g.draw.percent(g.odds.cast / 3) && !holder.is_cell() {
        holder = g.recast(holder.val).into();
    }
    let region = g.read_region(holder.val.ty, None);
    let source = g.current(&mut holder);
    let (mut val, mut pitch) = (g.read(source, &region), region.shape.width);
    for _ in 0..g.draw.pick(&[1, 1, 1, 2, 2, 3, 0, 0]) {
        if val.ty.lanes() == 1 && !g.draw.percent(25) {
            break;
        }
        g.interlude();
        val = between_accesses(g, val);
        if !g.is_addressable(val.ty) {
            break;
        }
        let region = g.read_region(val.ty, Some(pitch));
        (val, pitch) = (g.read(val, &region), region.shape.width);
    }
    if g.draw.percent(g.odds.cast) {
        val = g.recast(val);
    }
    g.keep_val(val);
}

fn between_accesses(g: &mut Generator<'_>, mut val: Val) -> Val {
    g.maybe_output(val.value);
    for _ in 0..2 {
        if !g.draw.percent(g.odds.cast) {
            break;
        }
        val = g.recast(val);
    }
    if g.draw.percent(4) { g.disguise(val) } else { val }
}

/// Writes into a value, a variable or a register.
fn write_nest(g: &mut Generator<'_>) {
    let mut holder = g.holder();
    let updated = update(g, &mut holder, None, 0);
    g.put_back(&holder, updated);
}

/// Writes into `undef` or a splat, as a front end builds a vector from parts.
fn assemble(g: &mut Generator<'_>) {
    let ty = g.container_type();
    let mut val = blank(g, ty, None);
    for _ in 0..g.draw.pick(&[1, 1, 2]) {
        val = update(g, &mut val.into(), None, 0);
    }
    g.keep_val(val);
}

/// `undef`, or a splat: that of `like`, if that is one.
fn blank(g: &mut Generator<'_>, ty: Type, like: Option<Val>) -> Val {
    let like = like.filter(|like| like.ty.element() == ty.element() && !g.draw.percent(15));
    let lane = like.and_then(|like| g.function.constants.lanes(like.value)?.splat());
    let value = match lane.and_then(Lane::bits) {
        Some(bits) => g.function.constants.splat(ty, bits),
        None if lane.is_some() || g.draw.percent(55) => return g.undefined(ty),
        None => g.splat(ty),
    };
    Val { value, ty, defined: true }
}

/// The holder's content with one region written.
fn update(g: &mut Generator<'_>, holder: &mut Holder, pitch: Option<u32>, depth: u32) -> Val {
    let region = g.write_region(holder.val.ty, pitch);
    let new = if depth < MAX_NEST && g.draw.percent(60 - 20 * depth) {
        modified_part(g, holder, &region, depth)
    } else {
        let ty = g.part_type(holder.val.ty, &region);
        payload(g, ty, 0)
    };
    let mut written = g.write(holder, new, &region);
    if g.draw.percent(12) {
        g.maybe_output(written.value);
        g.interlude();
        let again = g.same_or_near(&region, written.ty);
        let ty = g.part_type(written.ty, &again);
        let new = payload(g, ty, 0);
        written = g.write(&mut written.into(), new, &again);
    }
    written
}

/// What is written back to a region after a read, a modification, or both.
fn modified_part(g: &mut Generator<'_>, holder: &mut Holder, region: &Region, depth: u32) -> Val {
    let ty = holder.val.ty;
    let part = if holder.val.value.is_constant() && !holder.is_cell() && g.draw.percent(80) {
        blank(g, ty.element().vector(region.shape.count), Some(holder.val))
    } else {
        let read_region = if g.draw.percent(12) { g.shifted(region, ty) } else { *region };
        // A near miss: the same region of some other vector.
        let source = if g.draw.percent(8) { g.movable(ty) } else { g.current(holder) };
        g.read(source, &read_region)
    };
    g.maybe_output(part.value);
    g.interlude();
    match g.draw.below(10) {
        8 if part.defined && part.ty.is_int() => {
            let addend = g.operand_besides(part.value);
            Val { value: g.build().binary(BinaryOp::Add, part.value, addend), ..part }
        }
        9 => part,
        _ if !part.ty.is_vector() => part,
        _ => {
            let view = match g.same_size_type(part.ty) {
                view if view.is_vector() && g.draw.percent(g.odds.cast) => g.bitcast(part, view),
                _ => part,
            };
            let updated = update(g, &mut view.into(), Some(region.shape.width), depth + 1);
            g.maybe_output(updated.value);
            g.interlude();
            g.bitcast(updated, part.ty)
        }
    }
}

/// Something of this type to write.
fn payload(g: &mut Generator<'_>, ty: Type, depth: u32) -> Val {
    if depth < 2 && g.draw.percent(g.odds.cast) {
        let from = g.same_size_type(ty);
        let original = payload(g, from, depth + 1);
        return g.bitcast(original, ty);
    }
    if let Some(loaded) = g.maybe_load(ty) {
        return loaded;
    }
    match g.find(|val| val.ty.is_vector() && val.ty.element() == ty.element()) {
        Some(source) if source.ty != ty && g.draw.percent(65) => {
            let region = g.region(source.ty, ty.lanes(), None);
            g.read_as(source, &region, ty)
        }
        _ => g.movable(ty),
    }
}

/// Reads back what was just written, or something close to it.
fn write_then_read(g: &mut Generator<'_>) {
    let old = g.source();
    let region = g.write_region(old.ty, None);
    let ty = g.part_type(old.ty, &region);
    let new = payload(g, ty, 0);
    let written = g.write(&mut old.into(), new, &region);
    g.maybe_output(written.value);
    g.interlude();
    let again = g.same_or_near(&region, old.ty);
    let read = g.read(written, &again);
    g.keep_val(read);
}

/// Takes lanes out of one read, each by a scalar read or by an extract from a one-lane read.
fn single_lanes(g: &mut Generator<'_>) {
    let source = g.source();
    let region = g.read_region(source.ty, None);
    let element = source.ty.element();
    let row = g.read_as(source, &region, element.vector(region.shape.count));
    for _ in 0..g.draw.range(1..=3) {
        let one = g.region(row.ty, 1, Some(region.shape.width));
        let lane = if g.draw.percent(50) {
            g.read_as(row, &one, element)
        } else {
            let short = g.read_as(row, &one, element.vector(1));
            let value = g.build().extract_element(short.value, Value::i32(0));
            Val { value, ty: element, ..short }
        };
        g.keep_val(lane);
    }
}

/// `extractelement` or `insertelement` at a computed index.
fn indexed_lane(g: &mut Generator<'_>) {
    let source = g.source();
    let lanes = Progression::within(&mut g.draw, 0, source.ty.lanes() as i32 - 1, None);
    let ty = g.draw.pick(&[Type::I32, Type::I16]);
    let index = g.index(ty, lanes, 1);
    let value = if g.draw.percent(50) {
        g.build().extract_element(source.value, index)
    } else {
        let lane = g.operand(source.ty.element());
        g.build().insert_element(source.value, lane, index)
    };
    g.keep_val(g.val(value, source.defined));
}

/// Reads or writes part of a predicate, or reduces one.
fn predicate_region(g: &mut Generator<'_>) {
    let small = g.draw.pick(&[4, 8, 16]);
    let parts = g.draw.range(1..=32 / small);
    let (whole, part) = (Type::I1.vector(small * parts), Type::I1.vector(small));
    let first = Value::i32((small * g.draw.below(parts)) as i32);
    let predicate = |g: &mut Generator<'_>, ty| {
        if g.draw.percent(g.odds.constant) { g.constant(ty) } else { g.predicate(ty) }
    };
    let old = predicate(g, whole);
    let result = match g.draw.below(3) {
        0 => g.build().intrinsic(Intrinsic::RdPredRegion, part, &[old, first]),
        1 => {
            let new = predicate(g, part);
            g.build().intrinsic(Intrinsic::WrPredRegion, whole, &[old, new, first])
        }
        _ => {
            let reduction = g.draw.pick(&[Intrinsic::Any, Intrinsic::All]);
            g.build().intrinsic(reduction, Type::I1, &[old])
        }
    };
    g.keep(result);
}

/// Accesses that are valid IR but undefined if run, under a branch that is never taken. A pass
/// must still neither crash on them nor make them invalid.
fn never_run(g: &mut Generator<'_>) {
    if !g.may_nest() {
        return;
    }
    let small = g.bounded(Type::I32, 5);
    let never = g.build().icmp(IntPredicate::Ugt, small, Value::i32(4));
    g.only_if(never, |g| {
        let ty = g.container_type();
        let mut val = if g.draw.percent(50) { g.loose_constant(ty) } else { g.source() };
        for _ in 0..g.draw.range(1..=2) {
            let sound = g.write_region(val.ty, None);
            let region = g.spoiled(&sound);
            let part = val.ty.element().vector(region.shape.count);
            val = if g.draw.percent(60) {
                g.read_as(val, &region, part)
            } else {
                let new = g.movable(part);
                g.write(&mut val.into(), new, &region)
            };
        }
        g.output(val.value);
    });
}
