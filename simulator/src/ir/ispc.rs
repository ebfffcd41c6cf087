//! ISPC's targets, and those of its options that bear on memory operations.

use std::fmt;
use std::str::FromStr;

use super::{Metadata, Module, Type};

/// An instruction set at one gang size, as `--target` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IspcTarget {
    /// Its name, such as `avx2-i32x8`.
    pub name: &'static str,
    /// The gang size.
    pub lanes: u32,
    /// The width of one lane of the mask.
    pub mask_bits: u32,
    /// Whether the hardware gathers.
    pub native_gather: bool,
    /// Whether the hardware scatters.
    pub native_scatter: bool,
    /// The alignment of a hardware vector, in bytes.
    pub native_alignment: u32,
    /// Whether it is an Intel GPU.
    pub xe: bool,
}

/// What the targets of one instruction set share: gather, scatter, alignment, Xe.
type Family = (bool, bool, u32, bool);
const BITS_128: Family = (false, false, 16, false);
const AVX1: Family = (false, false, 32, false);
const AVX2: Family = (true, false, 32, false);
const AVX512: Family = (true, true, 64, false);
const XE: Family = (true, true, 64, true);

const fn target(name: &'static str, family: Family, mask_bits: u32, lanes: u32) -> IspcTarget {
    let (native_gather, native_scatter, native_alignment, xe) = family;
    IspcTarget { name, lanes, mask_bits, native_gather, native_scatter, native_alignment, xe }
}

macro_rules! targets {
    ($($family:ident $($isa:literal)* => $shapes:tt)*) => {
        targets!(@rows [] $($(($family $isa $shapes))*)*)
    };
    (@rows [$($done:expr,)*] ($family:ident $isa:literal [$($shape:literal $bits:literal $lanes:literal),*]) $($rest:tt)*) => {
        targets!(@rows [$($done,)* $(target(concat!($isa, "-", $shape, $lanes), $family, $bits, $lanes),)*] $($rest)*)
    };
    (@rows [$($done:expr,)*]) => { &[$($done),*] };
}

/// Other names of an instruction set, and of a whole target.
const ISA_ALIASES: &[(&str, &str)] = &[("avx", "avx1"), ("sse4.2", "sse4")];
const ALIASES: &[(&str, &str)] = &[
    ("sse2", "sse2-i32x4"),
    ("sse2-x2", "sse2-i32x8"),
    ("sse4", "sse4-i32x4"),
    ("sse4-x2", "sse4-i32x8"),
    ("avx", "avx1-i32x8"),
    ("avx1", "avx1-i32x8"),
    ("avx-x2", "avx1-i32x16"),
    ("avx1-x2", "avx1-i32x16"),
    ("avx2", "avx2-i32x8"),
    ("avx2-x2", "avx2-i32x16"),
    ("avx512knl-i32x16", "avx512knl-x16"),
    ("avx512skx-i32x4", "avx512skx-x4"),
    ("avx512skx-i32x8", "avx512skx-x8"),
    ("avx512skx-i32x16", "avx512skx-x16"),
    ("avx512skx-i16x32", "avx512skx-x32"),
    ("avx512skx-i8x64", "avx512skx-x64"),
    ("neon", "neon-i32x4"),
    ("gen9", "gen9-x16"),
    ("xelp", "xelp-x16"),
];

impl IspcTarget {
    /// The default. It gathers in hardware and scatters in software.
    pub const AVX2_I32X8: Self = target("avx2-i32x8", AVX2, 32, 8);

    /// Every target. A shape is the end of its name, the mask's lane width, and the gang size.
    pub const ALL: &[Self] = targets! {
        BITS_128 "sse2" => ["i32x" 32 4, "i32x" 32 8]
        BITS_128 "sse4" "sse4.1" "neon" => ["i8x" 8 16, "i16x" 16 8, "i32x" 32 4, "i32x" 32 8]
        BITS_128 "wasm" => ["i32x" 32 4]
        AVX1 "avx1" => ["i32x" 32 4, "i32x" 32 8, "i32x" 32 16, "i64x" 64 4]
        AVX2 "avx2" => ["i8x" 8 32, "i16x" 16 16, "i64x" 64 4]
        AVX2 "avx2" "avx2vnni" => ["i32x" 32 4, "i32x" 32 8, "i32x" 32 16]
        AVX512 "avx512knl" => ["x" 1 16]
        AVX512 "avx512skx" "avx512icl" "avx512spr" => ["x" 1 4, "x" 1 8, "x" 1 16, "x" 1 32, "x" 1 64]
        XE "gen9" "xelp" "xehpg" "xelpg" => ["x" 1 8, "x" 1 16]
        XE "xehpc" "xe2hpg" "xe2lpg" => ["x" 1 16, "x" 1 32]
    };

    /// The target with this name, current or older.
    pub fn named(name: &str) -> Option<&'static Self> {
        fn current<'a>(aliases: &[(&str, &'a str)], name: &'a str) -> &'a str {
            aliases.iter().find(|alias| alias.0 == name).map_or(name, |alias| alias.1)
        }
        let (isa, shape) = current(ALIASES, name).split_once('-')?;
        let isa = current(ISA_ALIASES, isa);
        let rest = |target: &Self| target.name.strip_prefix(isa)?.strip_prefix('-');
        Self::ALL.iter().find(|target| rest(target) == Some(shape))
    }

    /// The type of its execution mask.
    pub fn mask_type(&self) -> Type {
        Type::int(self.mask_bits).vector(self.lanes)
    }
}

/// The ISPC command line that a module was compiled under. It parses from that, and prints as it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent switches")]
pub struct IspcOptions {
    /// `--target`.
    pub target: &'static IspcTarget,
    /// The width of a pointer under `--arch`.
    pub pointer_bits: u32,
    /// `--addressing=32`: the programmer promises that varying byte offsets fit an `i32`.
    pub force_32bit_addressing: bool,
    /// `--wrap-signed-int`: the front end puts no `nsw` on signed arithmetic.
    pub wrap_signed_int: bool,
    /// `--opt=force-aligned-memory`: whatever becomes a vector access is promised to be aligned.
    pub force_aligned_memory: bool,
    /// `--opt=fast-masked-vload`: a masked load may read its inactive lanes.
    pub fast_masked_vload: bool,
    /// `--opt=disable-gathers`.
    pub disable_gathers: bool,
    /// `--opt=disable-scatters`.
    pub disable_scatters: bool,
    /// `--opt=enable-xe-unsafe-masked-load`: on Xe, a masked load may read its inactive lanes.
    pub xe_unsafe_masked_load: bool,
}

impl Default for IspcOptions {
    fn default() -> Self {
        Self::new(&IspcTarget::AVX2_I32X8)
    }
}

type Field = fn(&mut IspcOptions) -> &mut bool;

/// The `--opt` flags that have a field.
const OPTS: &[(&str, Field)] = &[
    ("force-aligned-memory", |options| &mut options.force_aligned_memory),
    ("fast-masked-vload", |options| &mut options.fast_masked_vload),
    ("disable-gathers", |options| &mut options.disable_gathers),
    ("disable-scatters", |options| &mut options.disable_scatters),
    ("enable-xe-unsafe-masked-load", |options| &mut options.xe_unsafe_masked_load),
];

/// The `--opt` flags that are accepted because they change nothing about memory operations.
const UNRELATED_OPTS: &[&str] = &[
    "disable-assertions",
    "disable-fma",
    "disable-loop-unroll",
    "disable-xe-gather-coalescing",
    "disable-zmm",
    "emit-xe-hardware-mask",
    "enable-xe-foreach-varying",
    "fast-math",
    "reset-ftz-daz",
];

impl IspcOptions {
    /// The named metadata in which a module carries its options.
    const METADATA: &str = "lanediff.ispc";

    /// ISPC's defaults for a target.
    pub const fn new(target: &'static IspcTarget) -> Self {
        Self {
            target,
            pointer_bits: 64,
            force_32bit_addressing: !target.xe,
            wrap_signed_int: target.xe,
            force_aligned_memory: false,
            fast_masked_vload: false,
            disable_gathers: false,
            disable_scatters: false,
            xe_unsafe_masked_load: false,
        }
    }

    /// Whether gathers take the unfactored form, which is meant for hardware.
    pub fn has_gather(&self) -> bool {
        self.target.native_gather && !self.disable_gathers
    }

    /// Whether scatters take the unfactored form.
    pub fn has_scatter(&self) -> bool {
        self.target.native_scatter && !self.disable_scatters
    }

    /// The options that a module carries, which override the command line's.
    pub fn of(module: &Module) -> Option<Self> {
        let node = match module.named_metadata.get(Self::METADATA)?.first()? {
            Metadata::Node(number) => module.metadata.get(number)?,
            inline => inline,
        };
        let Metadata::Tuple { operands, .. } = node else { return None };
        let Metadata::String(line) = operands.first()? else { return None };
        line.parse().ok()
    }

    /// Makes a module carry these options, as `!lanediff.ispc = !{!0}`, `!0 = !{!"--target=…"}`.
    pub fn record(&self, module: &mut Module) {
        let number = module.metadata.last_key_value().map_or(0, |(last, _)| last + 1);
        let operands = vec![Metadata::String(self.to_string().into())];
        module.metadata.insert(number, Metadata::Tuple { distinct: false, operands });
        module.named_metadata.insert(Self::METADATA.into(), vec![Metadata::Node(number)]);
    }
}

/// Why a string is not an ISPC command line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum IspcOptionsError {
    /// It has an option that is not known.
    #[error(
        "unknown ISPC option `{0}`; expected --target=, --arch=, --addressing=, --opt= or \
         --[no-]wrap-signed-int"
    )]
    Option(String),
    /// An option has a value that is not known.
    #[error("unknown value in ISPC option `{option}`; expected one of {}", expected.join(", "))]
    Value {
        /// The option as written.
        option: String,
        /// The values that it takes.
        expected: Vec<&'static str>,
    },
}

/// Each `--arch`, with the width of its pointers.
const ARCHES: &[(&str, u32)] = &[
    ("x86", 32),
    ("x86-64", 64),
    ("x86_64", 64),
    ("arm", 32),
    ("aarch64", 64),
    ("wasm32", 32),
    ("wasm64", 64),
    ("xe64", 64),
];

impl FromStr for IspcOptions {
    type Err = IspcOptionsError;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        let mut options = Self::default();
        let (mut narrow, mut wrap) = (true, None);
        for word in line.split_ascii_whitespace() {
            let unknown = |expected| IspcOptionsError::Value { option: word.into(), expected };
            match word.split_once('=').unwrap_or((word, "")) {
                ("--target", name) => {
                    let names = || IspcTarget::ALL.iter().map(|target| target.name).collect();
                    options.target = IspcTarget::named(name).ok_or_else(|| unknown(names()))?;
                }
                ("--arch", name) => {
                    let names = || ARCHES.iter().map(|arch| arch.0).collect();
                    let arch = ARCHES.iter().find(|arch| arch.0 == name);
                    options.pointer_bits = arch.ok_or_else(|| unknown(names()))?.1;
                }
                ("--addressing", bits @ ("32" | "64")) => narrow = bits == "32",
                ("--addressing", _) => return Err(unknown(vec!["32", "64"])),
                ("--opt", name) => match OPTS.iter().find(|opt| opt.0 == name) {
                    Some((_, field)) => *field(&mut options) = true,
                    None if UNRELATED_OPTS.contains(&name) => {}
                    None => {
                        let names = OPTS.iter().map(|opt| &opt.0).chain(UNRELATED_OPTS);
                        return Err(unknown(names.copied().collect()));
                    }
                },
                ("--wrap-signed-int", "") => wrap = Some(true),
                ("--no-wrap-signed-int", "") => wrap = Some(false),
                ("-O1" | "-O2" | "-O3", "") => {}
                _ => return Err(IspcOptionsError::Option(word.into())),
            }
        }
        // Xe's only architecture is xe64, which has no 32-bit addressing.
        options.force_32bit_addressing = narrow && !options.target.xe;
        options.wrap_signed_int = wrap.unwrap_or(options.target.xe);
        Ok(options)
    }
}

impl fmt::Display for IspcOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--target={}", self.target.name)?;
        if self.pointer_bits == 32 {
            f.write_str(match self.target.name.split_once('-') {
                Some(("neon", _)) => " --arch=arm",
                Some(("wasm", _)) => " --arch=wasm32",
                _ => " --arch=x86",
            })?;
        }
        if !self.force_32bit_addressing && !self.target.xe {
            f.write_str(" --addressing=64")?;
        }
        match (self.wrap_signed_int, self.target.xe) {
            (true, false) => f.write_str(" --wrap-signed-int")?,
            (false, true) => f.write_str(" --no-wrap-signed-int")?,
            _ => {}
        }
        let mut set = OPTS.iter().filter(|(_, field)| *field(&mut { *self }));
        set.try_for_each(|(name, _)| write!(f, " --opt={name}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_target_and_flag_survives_a_module() {
        for target in IspcTarget::ALL {
            for (index, (_, field)) in OPTS.iter().enumerate() {
                let mut options = IspcOptions::new(target);
                *field(&mut options) = true;
                options.wrap_signed_int = index % 2 == 0;
                options.force_32bit_addressing &= index % 3 == 0;
                let mut module = Module::default();
                assert_eq!(IspcOptions::of(&module), None);
                options.record(&mut module);
                assert_eq!(IspcOptions::of(&module), Some(options));
            }
        }
    }

    #[test]
    fn older_names_find_their_targets() {
        for (alias, name) in ALIASES.iter().chain(&[("avx-i64x4", "avx1-i64x4")]) {
            assert_eq!(IspcTarget::named(alias).map(|target| target.name), Some(*name));
        }
        let skylake = IspcTarget::named("avx512skx-i32x16").unwrap();
        assert_eq!(skylake.mask_type(), Type::I1.vector(16));
    }

    #[test]
    fn a_mistake_is_named() {
        for line in ["--target=avx3", "--addressing=16", "--opt=fast", "--arch=z80", "--pic"] {
            assert!(line.parse::<IspcOptions>().unwrap_err().to_string().contains(line));
        }
    }
}
