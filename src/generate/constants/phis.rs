//! Constants that enter webs of phis: equal, nearly equal, and equal but for their type.

use super::any_size;
use super::operands::{data, mask, overwrite};
use crate::generate::generator::Generator;
use crate::generate::pool::Val;
use crate::ir::{Block, Intrinsic, Type, Value};

/// An input for a web whose theme is this constant.
fn variation(g: &mut Generator<'_>, theme: Val) -> Val {
    match g.draw.below(8) {
        0..=2 => theme,
        3 | 4 => g.near_miss(theme),
        5 if theme.ty.is_vector() && !theme.ty.is_predicate() => overwrite(g, theme),
        _ => data(g, theme.ty),
    }
}

/// Forks whose inputs are variations, or other forks, perhaps of another type.
fn fork(g: &mut Generator<'_>, theme: Val) -> Val {
    g.fork(theme.ty, |g| {
        if !g.may_nest() || !g.draw.percent(25) {
            return variation(g, theme);
        }
        let bits = theme.ty.lane_bits().expect("a number") * theme.ty.lanes();
        let width = g.draw.pick(&[32, 16, 8, 64]);
        if theme.ty.is_predicate() || !bits.is_multiple_of(width) || g.draw.percent(40) {
            return fork(g, theme);
        }
        let retyped = g.same_bits(theme, Type::int(width).vector(bits / width));
        let inner = fork(g, retyped);
        let value = g.build().bitcast(inner.value, theme.ty);
        Val { value, ty: theme.ty, defined: inner.defined && theme.ty.is_int() }
    })
}

pub fn web(g: &mut Generator<'_>) {
    if g.may_nest() {
        let ty = match g.draw.below(10) {
            0 => g.shape(Type::I1),
            1 => g.data_type(),
            _ => any_size(g),
        };
        let theme = g.structured_loose(ty);
        let merged = fork(g, theme);
        g.keep_val(merged);
    }
}

/// A loop that starts from a constant, and either updates it in place or starts over.
pub fn carried(g: &mut Generator<'_>) {
    if !g.may_nest() {
        return;
    }
    let ty = any_size(g);
    let theme = g.structured_loose(ty);
    let last = g.repeat(theme.value, |g, value| {
        let current = Val { value, ty, defined: false };
        g.output(value);
        if g.draw.percent(40) { variation(g, theme) } else { overwrite(g, current) }.value
    });
    g.output(last);
}

pub fn constant_branch(g: &mut Generator<'_>) {
    let (inside, after) = (g.function.create_block(), g.function.create_block());
    let condition = g.draw.pick(&[Value::TRUE, Value::FALSE]);
    g.build().cond_br(condition, inside, after);
    g.enter(inside);
    g.scope(super::operands::output);
    g.build().br(after);
    g.enter(after);
}

/// What reaches a join along one edge.
struct Arrival {
    from: Block,
    enabled: Value,
}

/// A SIMD `if`, perhaps around another, with constants in the phi at each join.
pub fn simd_if(g: &mut Generator<'_>) {
    if g.depth == 0 && !g.in_helper {
        let lanes = Type::I1.vector(g.draw.pick(&[8, 16, 32]));
        let (everyone, nests) = (g.int(Type::I1.vector(32), -1), g.draw.percent(50));
        divergent(g, everyone, lanes, nests);
    }
}

/// Returns the join, whose block is left open.
fn divergent(g: &mut Generator<'_>, enabled: Value, lanes: Type, nests: bool) -> Value {
    let whole = g.type_of(enabled);
    let (inside, label) = (g.function.create_block(), g.function.create_block());
    let ty = g.vector_type();
    let theme = g.structured_loose(ty);
    let condition = mask(g, lanes);
    let results = Type::structure(&[whole, lanes, Type::I1]);
    let goto =
        g.build().intrinsic(Intrinsic::Goto, results, &[enabled, Value::Zero(lanes), condition]);
    let [enabled, waiting, is_empty] = [0, 1, 2].map(|index| g.build().extract_value(goto, index));
    g.build().cond_br(is_empty, label, inside);
    let mut arrivals = vec![Arrival { from: g.block, enabled }];
    g.enter(inside);
    let mut enabled = enabled;
    if nests {
        // The inner phi is output when the scope ends, in the block after its join.
        g.scope(|g| {
            let join = divergent(g, enabled, lanes, false);
            enabled = g.build().extract_value(join, 0);
            let (is_empty, rest) = (g.build().extract_value(join, 1), g.function.create_block());
            g.build().cond_br(is_empty, label, rest);
            arrivals.push(Arrival { from: g.block, enabled });
            g.enter(rest);
        });
    }
    arrivals.push(Arrival { from: g.block, enabled });
    g.build().br(label);
    g.enter(label);
    let (masks, values) = (g.build().phi(whole, &[]), g.build().phi(ty, &[]));
    for Arrival { from, enabled } in arrivals {
        let input = if g.draw.percent(50) { g.structured_loose(ty) } else { theme };
        g.function.add_incoming(masks, enabled, from);
        g.function.add_incoming(values, input.value, from);
    }
    let results = Type::structure(&[whole, Type::I1]);
    let join = g.build().intrinsic(Intrinsic::Join, results, &[masks.into(), waiting]);
    g.pool.results.push(Val { value: values.into(), ty, defined: false });
    join
}
