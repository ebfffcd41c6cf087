//! Opcodes and their flags. Each enum converts to and from its `.ll` keyword.
#![expect(missing_docs, reason = "variants are named after LLVM's keywords")]

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::{Carried, Intrinsic, Template, Type};

/// What an instruction does. Each variant lists its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Left, right.
    Binary(BinaryOp),
    /// The value.
    FNeg,
    /// Left, right.
    ICmp(IntPredicate),
    /// Left, right.
    FCmp(FloatPredicate),
    /// The value.
    Cast(CastOp),
    /// Condition, value if true, value if false.
    Select,
    /// The value.
    Freeze,
    /// Vector, index.
    ExtractElement,
    /// Vector, element, index.
    InsertElement,
    /// Two vectors, and a constant mask.
    ShuffleVector,
    /// Aggregate, then `i32` constant indices.
    ExtractValue,
    /// Aggregate, member, then `i32` constant indices.
    InsertValue,
    /// The number of elements, if given.
    Alloca {
        allocated: Type,
        align: Option<Align>,
    },
    /// Pointer.
    Load {
        align: Option<Align>,
    },
    /// Value, pointer.
    Store {
        align: Option<Align>,
    },
    /// Pointer, then indices.
    GetElementPtr {
        source: Type,
    },
    /// A value and its block, for each incoming edge.
    Phi,
    /// The arguments, then the callee.
    Call,
    /// A call to a GenX intrinsic that passes rewrite: the arguments. It needs no declaration.
    Intrinsic(Intrinsic),
    /// The value, if any.
    Ret,
    /// The target.
    Br,
    /// Condition, target if true, target if false.
    CondBr,
    /// Value, default target, then a constant and its target for each case.
    Switch,
    Unreachable,
    /// An atomic, exception handling and the like: one operand for each hole of the template.
    Carried(Carried, Template),
}

impl Op {
    /// The keyword in `.ll`.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Binary(op) => op.keyword(),
            Self::FNeg => "fneg",
            Self::ICmp(_) => "icmp",
            Self::FCmp(_) => "fcmp",
            Self::Cast(op) => op.keyword(),
            Self::Select => "select",
            Self::Freeze => "freeze",
            Self::ExtractElement => "extractelement",
            Self::InsertElement => "insertelement",
            Self::ShuffleVector => "shufflevector",
            Self::ExtractValue => "extractvalue",
            Self::InsertValue => "insertvalue",
            Self::Alloca { .. } => "alloca",
            Self::Load { .. } => "load",
            Self::Store { .. } => "store",
            Self::GetElementPtr { .. } => "getelementptr",
            Self::Phi => "phi",
            Self::Call | Self::Intrinsic(_) => "call",
            Self::Ret => "ret",
            Self::Br | Self::CondBr => "br",
            Self::Switch => "switch",
            Self::Unreachable => "unreachable",
            Self::Carried(carried, _) => carried.name(),
        }
    }

    /// Whether some version of LLVM has a constant expression with this opcode.
    pub fn can_be_constant(self) -> bool {
        matches!(
            self,
            Self::Binary(_)
                | Self::FNeg
                | Self::ICmp(_)
                | Self::FCmp(_)
                | Self::Cast(_)
                | Self::Select
                | Self::ExtractElement
                | Self::InsertElement
                | Self::ShuffleVector
                | Self::ExtractValue
                | Self::InsertValue
                | Self::GetElementPtr { .. }
        )
    }

    /// Whether this ends a block.
    #[inline]
    pub fn is_terminator(self) -> bool {
        matches!(self, Self::Ret | Self::Br | Self::CondBr | Self::Switch | Self::Unreachable)
            || matches!(self, Self::Carried(carried, _) if carried.is_terminator())
    }
}

/// An alignment in bytes: a power of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    /// The alignment of this many bytes, if that is a power of two.
    pub fn new(bytes: u64) -> Option<Self> {
        bytes.is_power_of_two().then(|| Self(bytes.trailing_zeros() as u8))
    }

    /// The alignment in bytes.
    pub fn bytes(self) -> u64 {
        1 << self.0
    }
}

macro_rules! keywords {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident),* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr, VariantArray)]
        #[strum(serialize_all = "lowercase")]
        pub enum $name { $($variant),* }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;

            /// The keyword in `.ll`.
            pub fn keyword(self) -> &'static str {
                self.into()
            }
        }
    )*};
}

keywords! {
    /// An arithmetic or bitwise operation on two values of one type.
    BinaryOp {
        Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor,
        FAdd, FSub, FMul, FDiv, FRem
    }
    /// A conversion.
    CastOp {
        Trunc, ZExt, SExt, FpTrunc, FpExt, FpToUi, FpToSi, UiToFp, SiToFp,
        PtrToInt, PtrToAddr, IntToPtr, BitCast, AddrSpaceCast
    }
    /// The condition of an `icmp`.
    IntPredicate { Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle }
    /// The condition of an `fcmp`, in LLVM's numbering.
    FloatPredicate {
        False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True
    }
}

impl BinaryOp {
    /// Whether the operands are floats.
    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

bitflags::bitflags! {
    /// The keywords that qualify an opcode.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const SAMESIGN = 1 << 5;
        const INBOUNDS = 1 << 6;
        const NUSW = 1 << 7;
        const VOLATILE = 1 << 8;
        const REASSOC = 1 << 9;
        const NNAN = 1 << 10;
        const NINF = 1 << 11;
        const NSZ = 1 << 12;
        const ARCP = 1 << 13;
        const CONTRACT = 1 << 14;
        const AFN = 1 << 15;
        /// All seven fast-math flags.
        const FAST = 0x7f << 9;
    }
}
