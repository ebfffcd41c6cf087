//! The `legalized` profile, for the pass that follows Intel's legalizer. It loads constants, splits
//! vectors, simplifies regions and merges loads, and may assume that predicates fit a flag register.

use foldhash::HashMap;

use super::generator::Generator;
use super::profile::{Recipe, step};
use super::{arithmetic, calls, constants, control, regions};
use crate::ir::{Function, Inst, IntPredicate, Lane, Op, Type, Value};

pub const RECIPE: Recipe = Recipe {
    steps: &[
        constants::STEPS,
        &[step(25, |g| g.draw.weighted(regions::STEPS)(g))],
        arithmetic::STEPS,
        control::STEPS,
        calls::STEPS,
    ],
    body,
    ..Recipe::GENX
};

fn body(g: &mut Generator<'_>) {
    g.fill(g.options.size);
    g.module.functions.values_mut().chain([&mut g.function]).for_each(compute_odd_predicates);
}

/// Replaces each constant predicate that no flag register holds by a comparison that gives it.
fn compute_odd_predicates(function: &mut Function) {
    // One for each constant, since a phi must get one value from each block.
    let mut computed = HashMap::<Value, Value>::default();
    for inst in function.all_insts().collect::<Vec<Inst>>() {
        for index in 0..function.operands(inst).len() {
            let operand = function.operand(inst, index);
            let ty = function.type_of(operand);
            let fits = ty.lanes().is_power_of_two() && ty.lanes() <= 32;
            let lanes = function.constants.lanes(operand).filter(|_| ty.is_predicate() && !fits);
            let Some(lanes) = lanes.map(|it| it.iter().collect::<Vec<Lane>>()) else { continue };
            let wide = ty.with_element(Type::I16);
            let (bits, zero) =
                (function.constants.from_lanes(wide, lanes), function.constants.zero(wide));
            let first = function.first_inst(function.entry()).unwrap_or(inst);
            let compare =
                || function.before(first).value(Op::ICmp(IntPredicate::Ne), ty, &[bits, zero]);
            let value = *computed.entry(operand).or_insert_with(compare);
            function.set_operand(inst, index, value);
        }
    }
}
