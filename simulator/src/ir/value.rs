//! The handles by which instructions name their operands.

use cranelift_entity::entity_impl;

use super::Type;

/// A name as `.ll` spells it, without the sigil: `x`, `0`, `"two words"`. It has quotes and
/// escapes only where it needs them, so that one name has one spelling.
pub type Name = smol_str::SmolStr;

/// An instruction of one function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Inst(u32);
entity_impl!(Inst, "inst");

/// A basic block of one function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// An entry of one [`super::Constants`] pool.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstId(u32);
entity_impl!(ConstId, "const");

/// An operand. A constant has one form, so within a function `==` compares constants too; make
/// them through [`super::Constants`] or the constructors here, which keep to that form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// The result of an instruction.
    Inst(Inst),
    /// A parameter, by position.
    Arg(u32),
    /// A branch target, or the block that a phi's input comes from.
    Block(Block),
    /// A scalar integer of at most 64 bits whose signed value fits 32.
    Int {
        /// The width of its type.
        bits: u8,
        /// Its value, sign-extended: `i1 true` is -1.
        value: i32,
    },
    /// `zeroinitializer` of a vector or an aggregate, or `null`.
    Zero(Type),
    /// `undef`.
    Undef(Type),
    /// `poison`.
    Poison(Type),
    /// Any other constant.
    Const(ConstId),
}

impl Value {
    /// `i1 true`.
    pub const TRUE: Self = Self::Int { bits: 1, value: -1 };
    /// `i1 false`.
    pub const FALSE: Self = Self::Int { bits: 1, value: 0 };

    /// An `i16` constant.
    pub const fn i16(value: i16) -> Self {
        Self::Int { bits: 16, value: value as i32 }
    }

    /// An `i32` constant.
    pub const fn i32(value: i32) -> Self {
        Self::Int { bits: 32, value }
    }

    /// The instruction, if this is the result of one.
    #[inline]
    pub fn as_inst(self) -> Option<Inst> {
        if let Self::Inst(inst) = self { Some(inst) } else { None }
    }

    /// The block, if this is one.
    #[inline]
    pub fn as_block(self) -> Option<Block> {
        if let Self::Block(block) = self { Some(block) } else { None }
    }

    /// Whether this is a constant, addresses and constant expressions included.
    #[inline]
    pub fn is_constant(self) -> bool {
        !matches!(self, Self::Inst(_) | Self::Arg(_) | Self::Block(_))
    }

    /// Whether this is wholly `undef` or wholly `poison`.
    #[inline]
    pub fn is_undef_or_poison(self) -> bool {
        matches!(self, Self::Undef(_) | Self::Poison(_))
    }
}

impl From<Inst> for Value {
    fn from(inst: Inst) -> Self {
        Self::Inst(inst)
    }
}

impl From<Block> for Value {
    fn from(block: Block) -> Self {
        Self::Block(block)
    }
}
