//! The intrinsics that are known by name: a file for each family, and a row for each meaning.

mod atomic_messages;
mod block_messages;
mod genx_bits;
mod genx_float;
mod genx_integer;
mod llvm_arithmetic;
mod llvm_memory;
mod llvm_vector;
mod lsc_messages;
mod markers;
mod message;
mod scattered_messages;
mod table;
mod thread;
mod tile_messages;

use smallvec::SmallVec;

pub(super) use table::Choices;
pub use table::{intrinsics_manual, modelled_intrinsics};
pub use thread::{THREAD_IDS, ThreadId};

use super::call::{Builtin, NamedCall};
use super::value::Regs;
use super::{LaneOp, Lowered, Lowerer, NotModelled, Reg};
use crate::ir::{Type, Value};

const FAMILIES: &[table::Family] = &[
    llvm_arithmetic::FAMILY,
    llvm_vector::FAMILY,
    llvm_memory::FAMILY,
    genx_integer::FAMILY,
    genx_bits::FAMILY,
    genx_float::FAMILY,
    thread::FAMILY,
    block_messages::FAMILY,
    scattered_messages::FAMILY,
    lsc_messages::FAMILY,
    tile_messages::FAMILY,
    atomic_messages::FAMILY,
    markers::FAMILY,
    markers::UNKNOWN_FUNCTIONS,
];

/// What a row gives.
type Meant<'a> = Lowered<'a, Regs<'a>>;

const MISTYPED: NotModelled = NotModelled("an intrinsic with these types");

/// A form that a row does not cover. A call in such a form is an unknown call.
pub(super) const OTHER_FORM: NotModelled = NotModelled("this form of the operation");

/// Goes on only with a form that is covered.
fn covered(condition: bool) -> Lowered<'static, ()> {
    if condition { Ok(()) } else { Err(OTHER_FORM) }
}

impl NamedCall<'_> {
    fn argument(self, index: usize) -> Lowered<'static, Value> {
        self.arguments.get(index).copied().ok_or(MISTYPED)
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn named_intrinsic(&mut self, call: NamedCall<'a>) -> Builtin<'a> {
        let Some((meaning, choices)) = table::find(call.name) else { return Ok(None) };
        let emitted = self.code.len();
        let result = meaning(self, NamedCall { choices, ..call });
        // Intel's signatures vary from version to version, so one that does not fit is no error.
        let is_intels = || call.name.contains("llvm.genx.") || call.name.contains("llvm.vc.");
        match result.and_then(|result| self.check_result(call, result)) {
            Err(what) if what == OTHER_FORM || is_intels() => {
                self.code.truncate(emitted);
                self.origins.truncate(emitted);
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    /// Declarations are not checked against what their names promise, so results are.
    pub(super) fn check_result(&self, call: NamedCall<'a>, result: Regs<'a>) -> Meant<'a> {
        let types = self.leaf_types(call.ty)?;
        let fits = |(&reg, &ty): (&Reg, &Type)| self.shape(ty) == Ok(Reg { row: 0, ..reg });
        if result.len() == types.len() && result.iter().zip(&types).all(fits) {
            Ok(result)
        } else {
            self.not_modelled(format_args!("@{} with these types", call.name))
        }
    }

    /// The register of one argument.
    fn argument(&mut self, call: NamedCall<'a>, index: usize) -> Lowered<'a, Reg> {
        self.reg(call.argument(index)?)
    }

    /// An argument that must be a constant which is not negative.
    fn setting(&self, call: NamedCall<'a>, index: usize) -> Lowered<'a, u32> {
        u32::try_from(self.immediate(call.argument(index)?)?).or(Err(OTHER_FORM))
    }

    /// The first `count` arguments, which must have one type.
    fn alike(&mut self, arguments: &[Value], count: usize) -> Lowered<'a, SmallVec<Reg, 4>> {
        let arguments = arguments.get(..count).ok_or(MISTYPED)?;
        if arguments.iter().any(|&value| self.type_of(value) != self.type_of(arguments[0])) {
            return Err(MISTYPED);
        }
        arguments.iter().map(|&value| self.reg(value)).collect()
    }

    /// One operation on integers of one type.
    fn int_call(&mut self, op: LaneOp, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.alike(call.arguments, op.arity())?;
        Ok(self.apply(op, &args).into())
    }

    /// One operation on floats of one type.
    fn float_call(&mut self, op: LaneOp, call: NamedCall<'a>) -> Meant<'a> {
        let args = self.alike(call.arguments, op.arity())?;
        let ty = self.type_of(call.arguments[0]);
        ty.float_kind().ok_or(MISTYPED)?;
        self.float_lanes(op, call.flags, [ty, ty], &args).map(Regs::One)
    }

    /// A conversion of a float to the type of the result.
    fn float_conversion(&mut self, op: LaneOp, call: NamedCall<'a>) -> Meant<'a> {
        let (value, from) = (self.argument(call, 0)?, self.type_of(call.arguments[0]));
        from.float_kind().ok_or(MISTYPED)?;
        self.float_lanes(op, crate::ir::Flags::empty(), [from, call.ty], &[value]).map(Regs::One)
    }

    /// The first `count` arguments, which must be halves, floats or doubles of one type.
    fn floats(&mut self, arguments: &[Value], count: usize) -> Lowered<'a, SmallVec<Reg, 4>> {
        let args = self.alike(arguments, count)?;
        let element = self.type_of(arguments[0]).element();
        covered([Type::HALF, Type::FLOAT, Type::DOUBLE].contains(&element)).map(|()| args)
    }

    fn first_argument(&mut self, call: NamedCall<'a>) -> Meant<'a> {
        self.regs(call.argument(0)?)
    }
}
