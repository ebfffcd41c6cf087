//! The IR: LLVM's, stored for cheap cloning and rewriting. It knows syntax and structure, and
//! nothing of what an instruction computes, so passes may import it freely.
//!
//! A [`Type`] and most constant [`Value`]s describe themselves. Everything else in a body is an
//! index into its [`Function`], which names globals by [`Name`] and so can move between modules.

mod attributes;
mod builder;
mod carried;
mod compare;
mod constant;
mod dominators;
mod edit;
mod function;
mod indexing;
mod instruction;
mod intrinsic;
mod ispc;
mod layout;
mod module;
mod target;
mod types;
mod uses;
mod value;
mod verify;

pub use attributes::{Annotations, Attribute, Attributes, DebugRecord, Metadata};
pub use builder::Builder;
pub use carried::{Carried, Template};
pub use constant::{Constant, ConstantKind, ConstantLanes, Constants, Lane};
pub use dominators::DominatorTree;
pub use edit::Position;
pub use function::{Function, Param};
pub use indexing::element_pointer_type;
pub use instruction::{Align, BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Op};
pub use intrinsic::{Intrinsic, Overload};
pub use ispc::{IspcOptions, IspcOptionsError, IspcTarget};
pub use layout::{DataLayout, LayoutError};
pub use module::{Alias, Global, Module, NameMap};
pub use target::{I64Support, Target};
pub use types::{FloatKind, Type, TypeKind};
pub use uses::Use;
pub use value::{Block, ConstId, Inst, Name, Value};
pub use verify::{VerifyError, verify};
