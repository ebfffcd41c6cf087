//! The `mixed` profile: the steps of every other profile, in one kernel, for the whole pipeline.

use super::generator::Generator;
use super::profile::{Recipe, Step, step};
use super::{
    arithmetic, calls, constants, control, identities, llvm, memops, regions, simdcf, vectors,
};

pub const RECIPE: Recipe = Recipe {
    steps: &[FAMILIES, ISPC, arithmetic::STEPS, control::STEPS, calls::STEPS],
    ..Recipe::GENX
};

/// ISPC lowers its builtins before Intel's compiler sees them, and only that compiler's own late
/// passes bring in predefined registers.
pub const FRONT_END_RECIPE: Recipe = Recipe {
    steps: &[FAMILIES, arithmetic::STEPS, control::STEPS, calls::STEPS],
    predefined_registers: false,
    ..Recipe::GENX
};

const ISPC: &[Step] = &[step(10, |g| one_of(g, memops::STEPS))];

/// Each table has a scale of its own, so it is weighed as a whole. Long steps get less.
const FAMILIES: &[Step] = &[
    step(36, |g| one_of(g, regions::STEPS)),
    step(30, |g| one_of(g, constants::STEPS)),
    step(8, |g| one_of(g, simdcf::STEPS)),
    step(10, |g| one_of(g, vectors::STEPS)),
    step(6, |g| one_of(g, llvm::STEPS)),
    step(4, |g| one_of(g, llvm::LANE_STEPS)),
    step(4, |g| one_of(g, identities::STEPS)),
];

fn one_of(g: &mut Generator<'_>, steps: &[Step]) {
    g.draw.weighted(steps)(g);
}
