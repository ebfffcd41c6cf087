//! The `mixed` profile: the steps of every other profile, in one kernel, for the whole pipeline.

use super::profile::Recipe;
use super::{
    arithmetic, calls, constants, control, identities, llvm, memops, regions, simdcf, vectors,
};

pub const RECIPE: Recipe = Recipe {
    steps: &[
        regions::STEPS,
        constants::STEPS,
        memops::STEPS,
        simdcf::STEPS,
        vectors::STEPS,
        llvm::STEPS,
        llvm::LANE_STEPS,
        arithmetic::STEPS,
        control::STEPS,
        calls::STEPS,
        identities::STEPS,
    ],
    ..Recipe::GENX
};
