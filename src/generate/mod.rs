//! Random kernels that are valid, and defined for every argument, by construction.
//!
//! A [`Profile`] is a table of weighted steps. Each step adds a few instructions to a
//! `Generator`, taking operands from a pool of the values that dominate
//! it. Whatever nothing has used when its scope ends becomes an output of its own.

mod arithmetic;
mod calls;
mod choices;
mod constants;
mod control;
mod generator;
mod identities;
mod legalized;
mod literal;
mod llvm;
mod memops;
mod mixed;
mod odds;
mod pool;
mod profile;
mod regions;
mod simdcf;
mod sink;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod triggers;
mod vectors;

use arbitrary::Unstructured;

use self::choices::Choices;
use self::generator::Generator;
pub use self::profile::{Profile, UnknownProfile};
use crate::ir::{IspcOptions, Module, Target};

/// What to generate for.
#[derive(Clone, Copy, Debug)]
pub struct GenerateOptions {
    /// How many instructions to aim for. The last step and the outputs add a few.
    pub size: usize,
    /// The hardware that the kernel is meant for.
    pub target: &'static Target,
    /// ISPC's target and options. Without them each case draws its own, and records them.
    pub ispc: Option<IspcOptions>,
}

impl Default for GenerateOptions {
    fn default() -> Self {
        Self { size: 36, target: &Target::GEN9, ispc: None }
    }
}

/// The kernel that a fuzzer's bytes describe. Any bytes do; it ends early if they run out.
pub fn generate(
    profile: Profile,
    options: &GenerateOptions,
    input: &mut Unstructured<'_>,
) -> Module {
    let bytes = input.peek_bytes(input.len()).unwrap_or_default();
    let mut generator = Generator::new(profile.recipe(), options, Choices::from_bytes(bytes));
    generator.write_kernel();
    let used = bytes.len() - generator.draw.unread();
    input.bytes(used).expect("bytes that were just read");
    generator.module
}

/// Kernel number `case` of the campaign with this seed.
pub fn generate_seeded(
    profile: Profile,
    options: &GenerateOptions,
    seed: u64,
    case: u64,
) -> Module {
    let mut generator = Generator::new(profile.recipe(), options, Choices::from_seed(seed, case));
    generator.write_kernel();
    generator.module
}
