//! `memops`: ISPC's gathers, scatters and masked accesses, each made as cheap as can be proved right.
//!
//! [`facts`] finds what is known of every integer and how its lanes relate. [`sum`] writes the
//! addresses of an access as a base plus multiples of opaque values plus a constant for each lane.
//! From that sum, [`contiguous`] makes loads and stores, and [`offsets`] the base-and-offsets forms.

mod builtin;
mod contiguous;
mod facts;
mod first_lane;
mod known;
mod masked;
mod offsets;
mod origin;
mod rewriter;
mod shape;
mod sum;

use self::builtin::Builtin;
use self::rewriter::{Rewriter, Surroundings};
use super::pass::rules;
use super::{Pass, PassContext, Refusal};
use crate::ir::{IspcOptions, Module};

rules! {
    BaseOffsets = "base-offsets",
    FactoredOffsets = "factored-offsets",
    IntegerBase = "integer-base",
    ConstantOffsets = "constant-offsets",
    MoreConstantOffsets = "more-constant-offsets",
    Scale2 = "scale-2",
    Scale4 = "scale-4",
    Scale8 = "scale-8",
    NarrowOffsets = "narrow-offsets",
    UniformLoad = "uniform-load",
    GuardedUniformLoad = "guarded-uniform-load",
    LinearLoad = "linear-load",
    LinearStore = "linear-store",
    AnchoredIndex = "anchored-index",
    BlendLoad = "xe-blend-load",
    AllOnLoad = "all-on-load",
    AllOnStore = "all-on-store",
    AllOffLoad = "all-off-load",
    AllOffStore = "all-off-store",
    AllOffPrefetch = "all-off-prefetch",
    ForcedAlignment = "forced-alignment",
    SameAddressWarning = "same-address-warning",
    ScatterWarning = "xe-scatter-warning",
}

/// The `memops` pass.
pub struct MemOps;

impl Pass for MemOps {
    fn name(&self) -> &'static str {
        "memops"
    }

    fn rules(&self) -> &[&'static str] {
        Rule::NAMES
    }

    fn run(&self, module: &mut Module, context: &mut PassContext<'_>) -> Result<(), Refusal> {
        if !module.functions.keys().any(|name| Builtin::named(name).is_some()) {
            return Ok(());
        }
        let options = IspcOptions::of(module).unwrap_or(context.ispc);
        let surroundings = Surroundings::of(module);
        for index in 0..module.functions.len() {
            if !module.functions[index].is_declaration() {
                module.edit_function(index, |module, function| {
                    Rewriter::new(module, function, index, &surroundings, options, context).run();
                });
            }
        }
        Ok(())
    }
}
