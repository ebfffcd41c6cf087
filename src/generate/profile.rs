//! The profiles, and what each is made of.

use std::fmt;
use std::str::FromStr;

use super::generator::Generator;
use super::{arithmetic, calls, control};
use crate::ir::Type;

/// Adds a few instructions at the end of the current block.
pub type Emit = fn(&mut Generator<'_>);

/// One thing that a profile can add to a kernel, after its weight. It may add nothing.
pub type Step = (u32, Emit);

pub const fn step(weight: u32, emit: Emit) -> Step {
    (weight, emit)
}

/// What a profile is made of.
pub struct Recipe {
    /// Whether the module is for Intel's vector compiler. Outputs are then markers, not stores.
    pub genx: bool,
    /// Its element types; a repeated one is likelier.
    pub elements: &'static [Type],
    /// Whether integers of any width up to 64 stand in for those now and then.
    pub odd_widths: bool,
    /// Whether predefined registers are among its variables.
    pub predefined_registers: bool,
    /// The chances, one of which a case takes, that a type is a scalar.
    pub scalar: &'static [u32],
    /// Its tables of steps.
    pub steps: &'static [&'static [Step]],
    /// Writes the kernel, all but its outputs and its `ret`.
    pub body: Emit,
}

impl Recipe {
    /// Ordinary code for Intel's vector compiler. Other recipes state how they differ.
    pub const GENX: Self = Self {
        genx: true,
        elements: &[
            Type::I32,
            Type::I16,
            Type::I8,
            Type::I64,
            Type::FLOAT,
            Type::I32,
            Type::I16,
            Type::HALF,
            Type::DOUBLE,
        ],
        odd_widths: false,
        predefined_registers: true,
        scalar: &[10],
        steps: &[arithmetic::STEPS, control::STEPS, calls::STEPS],
        body: |generator| generator.fill(generator.options.size),
    };

    /// The same in plain LLVM.
    pub const PLAIN: Self = Self { genx: false, scalar: &[40, 10, 40, 90], ..Self::GENX };
}

macro_rules! profiles {
    ($($(#[$doc:meta])* $variant:ident = $name:literal => $recipe:expr,)*) => {
        /// A family of kernels.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Profile { $($(#[$doc])* $variant),* }

        impl Profile {
            /// Every profile.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its name after `--profile`.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            pub(super) fn recipe(self) -> &'static Recipe {
                match self { $(Self::$variant => &$recipe),* }
            }
        }
    };
}

profiles! {
    /// Chains and nests of region reads and writes.
    Regions = "regions" => super::regions::RECIPE,
    /// Constants of every shape, in every kind of operand.
    Constants = "constants" => super::constants::RECIPE,
    /// Constants, regions and variables, with predicates as legalization leaves them.
    Legalized = "legalized" => super::legalized::RECIPE,
    /// SIMD control flow.
    SimdCf = "simdcf" => super::simdcf::RECIPE,
    /// SIMD control flow whose widths are execution sizes.
    SimdCfSized = "simdcf-sized" => super::simdcf::SIZED_RECIPE,
    /// SIMD control flow that conforms to the hardware.
    SimdCfLate = "simdcf-late" => super::simdcf::LATE_RECIPE,
    /// ISPC's gathers, scatters and masked accesses.
    MemOps = "memops" => super::memops::RECIPE,
    /// Vector phis, inserts and extracts.
    Vectors = "vectors" => super::vectors::RECIPE,
    /// The features of all profiles in one kernel.
    Mixed = "mixed" => super::mixed::RECIPE,
    /// Those of them that a front end may hand to Intel's compiler.
    FrontEnd = "front-end" => super::mixed::FRONT_END_RECIPE,
    /// Plain LLVM, without Intel's intrinsics.
    Llvm = "llvm" => super::llvm::RECIPE,
}

/// A name that no profile has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown profile `{0}`; the profiles are {names}", names = profile_names())]
pub struct UnknownProfile(String);

fn profile_names() -> String {
    Profile::ALL.iter().map(|profile| profile.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Profile {
    type Err = UnknownProfile;

    fn from_str(name: &str) -> Result<Self, UnknownProfile> {
        let found = Self::ALL.iter().find(|profile| profile.name() == name);
        found.copied().ok_or_else(|| UnknownProfile(name.into()))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
