//! Intel's GPU generations, by their `-mcpu` names.

/// How much of 64-bit integer arithmetic the hardware has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum I64Support {
    /// All of it.
    Native,
    /// Some; the compiler emulates the rest.
    Partial,
    /// None.
    Emulated,
}

/// What a pass may assume of the hardware.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    /// The `-mcpu` name.
    pub name: &'static str,
    /// The names that older compilers use for it.
    pub older_names: &'static [&'static str],
    /// The size of one general register.
    pub grf_bytes: u32,
    /// Its 64-bit integer arithmetic.
    pub i64: I64Support,
    /// Whether it has the VF immediate.
    pub packed_float: bool,
}

const fn target(
    name: &'static str,
    older_names: &'static [&'static str],
    grf_bytes: u32,
    i64: I64Support,
    packed_float: bool,
) -> Target {
    Target { name, older_names, grf_bytes, i64, packed_float }
}

impl Target {
    /// The default target.
    pub const GEN9: Self = target("Gen9", &["SKL", "KBL"], 32, I64Support::Native, true);

    /// Every target, oldest first.
    pub const ALL: &[Self] = {
        use I64Support::{Emulated, Native, Partial};
        &[
            target("generic", &[], 32, Emulated, false),
            target("Gen8", &["BDW"], 32, Native, true),
            Self::GEN9,
            target("Gen9LP", &["BXT", "GLK"], 32, Native, true),
            target("Gen11", &["ICLLP"], 32, Emulated, true),
            target("XeLP", &["TGLLP", "RKL", "DG1", "ADLS", "ADLP", "ADLN"], 32, Emulated, true),
            target("XeHP", &["XEHP"], 32, Native, true),
            target("XeHPG", &["DG2"], 32, Emulated, true),
            target("XeLPG", &["MTL"], 32, Emulated, true),
            target("XeLPGPlus", &[], 32, Emulated, true),
            target("PVC", &[], 64, Native, true),
            target("XeHPC", &["PVCXT_A0", "PVCXT"], 64, Partial, true),
            target("XeHPCVG", &[], 64, Partial, true),
            target("Xe2", &[], 64, Partial, false),
            target("Xe3", &[], 64, Partial, false),
            target("Xe3P", &[], 64, Partial, false),
            target("Xe3PLPG", &[], 64, Partial, false),
        ]
    };

    /// The target with this name, current or older.
    pub fn named(name: &str) -> Option<&'static Self> {
        let is_it = |known: &&str| known.eq_ignore_ascii_case(name);
        Self::ALL.iter().find(|target| is_it(&target.name) || target.older_names.iter().any(is_it))
    }
}
