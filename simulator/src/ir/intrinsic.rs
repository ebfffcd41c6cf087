//! The GenX intrinsics that passes match and build. Every other is an ordinary call by name.

use super::Type;

/// A type that is spelled in an intrinsic's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overload {
    /// The result's.
    Result,
    /// An argument's, by position.
    Arg(usize),
}

macro_rules! intrinsics {
    ($($(#[$doc:meta])* $variant:ident [$($stem:literal),+] [$($overload:expr),*];)*) => {
        /// A GenX intrinsic. Each variant lists its arguments.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic { $($(#[$doc])* $variant),* }

        impl Intrinsic {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The names after `llvm.genx.`: for integers, then for floats and for predicates
            /// where those have their own.
            pub fn stems(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$($stem),+]),* }
            }

            /// The types that follow the stem in the name.
            pub fn overloads(self) -> &'static [Overload] {
                use Overload::{Arg, Result};
                match self { $(Self::$variant => &[$($overload),*]),* }
            }
        }
    };
}

intrinsics! {
    /// Vector, vertical stride, width, stride, byte offset, parent width.
    RdRegion ["rdregioni", "rdregionf"] [Result, Arg(0), Arg(4)];
    /// Old value, new value, vertical stride, width, stride, byte offset, parent width, mask.
    WrRegion ["wrregioni", "wrregionf"] [Result, Arg(1), Arg(5), Arg(7)];
    /// As [`Self::WrRegion`], with a constant that folding must leave alone.
    WrConstRegion ["wrconstregion"] [Result, Arg(1), Arg(5), Arg(7)];
    /// Predicate, first lane.
    RdPredRegion ["rdpredregion"] [Result, Arg(0)];
    /// Old predicate, new predicate, first lane.
    WrPredRegion ["wrpredregion"] [Result, Arg(1)];
    /// Old predicate, new predicate, first lane, mask.
    WrPredPredRegion ["wrpredpredregion"] [Result, Arg(1)];
    /// Pointer.
    VLoad ["vload"] [Result, Arg(0)];
    /// Value, pointer.
    VStore ["vstore"] [Arg(0), Arg(1)];
    /// The constant to load.
    Constant ["constanti", "constantf", "constantpred"] [Result];
    /// Predicate.
    All ["all"] [Arg(0)];
    /// Predicate.
    Any ["any"] [Arg(0)];
    /// Execution mask, resume mask, condition.
    Goto ["simdcf.goto"] [Arg(0), Arg(1)];
    /// Execution mask, resume mask.
    Join ["simdcf.join"] [Arg(0), Arg(1)];
    /// Execution mask.
    GetEm ["simdcf.get.em"] [Result];
    /// Execution mask.
    SaveMask ["simdcf.savemask"] [Arg(0)];
    /// Saved bits, new bits.
    Unmask ["simdcf.unmask"] [Result];
    /// Execution mask, saved bits.
    Remask ["simdcf.remask"] [Result];
    /// No arguments.
    UnmaskBegin ["unmask.begin"] [];
    /// Saved bits.
    UnmaskEnd ["unmask.end"] [];
    /// Register number, a value that only orders the read.
    ReadPredefReg ["read.predef.reg"] [Result, Arg(1)];
    /// Register number, value.
    WritePredefReg ["write.predef.reg"] [Result, Arg(1)];
    /// The value of an output argument.
    Output1 ["output.1"] [Arg(0)];
    /// The value.
    Convert ["convert"] [Result];
    /// Offset, constant addend.
    ConvertAddr ["convert.addr"] [Result];
    /// Address, addend.
    AddAddr ["add.addr"] [Result, Arg(0)];
}

impl Intrinsic {
    /// What every GenX intrinsic's name starts with.
    pub const PREFIX: &str = "llvm.genx.";

    /// The intrinsic that a function of this name is, whatever type suffixes it has.
    pub fn from_name(name: &str) -> Option<Self> {
        // A suffix that spells a struct's name can need quotes.
        let name = name.trim_matches('"').strip_prefix(Self::PREFIX)?;
        let names = |stem: &str| {
            name.strip_prefix(stem).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let stems = Self::ALL.iter().flat_map(|&it| it.stems().iter().map(move |stem| (it, stem)));
        stems.filter(|(_, stem)| names(stem)).max_by_key(|(_, stem)| stem.len()).map(|(it, _)| it)
    }

    /// The name of any `llvm.*` intrinsic without the types that end it. Other names stay whole.
    pub fn without_types(name: &str) -> &str {
        let is_type = |suffix: &str| {
            let digits =
                suffix.strip_prefix("bf").or_else(|| suffix.strip_prefix(['v', 'p', 'i', 'f']));
            digits.is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
        };
        let mut dots = name.match_indices('.').filter(|_| name.starts_with("llvm."));
        dots.find(|(at, _)| is_type(&name[at + 1..])).map_or(name, |(at, _)| &name[..at])
    }

    /// The name between [`Self::PREFIX`] and the type suffixes, for a call with this result.
    pub fn stem(self, result: Type) -> &'static str {
        let form = if result.is_predicate() { 2 } else { usize::from(result.is_float()) };
        self.stems().get(form).unwrap_or(&self.stems()[0])
    }

    /// Whether an optimizer must keep a call whose result is unused.
    pub fn has_side_effects(self) -> bool {
        matches!(
            self,
            Self::VStore
                | Self::Join
                | Self::GetEm
                | Self::SaveMask
                | Self::Unmask
                | Self::Remask
                | Self::UnmaskBegin
                | Self::UnmaskEnd
                | Self::WritePredefReg
                | Self::Output1
        )
    }
}
