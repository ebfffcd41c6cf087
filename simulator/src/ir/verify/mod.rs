//! The verifier. What it accepts is well typed, so that the simulator may index without checking.
//!
//! - `operation`: the operand and result types and the flags of each opcode, casts included.
//! - `intrinsic`: the arguments of each GenX intrinsic. A region that is out of range, misaligned
//!   or without width is valid: it is undefined behaviour only when it runs.
//! - `body`: terminators, phis against predecessors, dominance, erased values, returns, and calls
//!   against their callees.
//! - `constant`: that symbols exist and have the right type, and the types within constants.
//!
//! A function of a few blocks and a few hundred instructions is checked without allocating.

/// Fails with a formatted message unless a condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::ir::verify::fault(format_args!($($message)+)));
        }
    };
}

mod body;
mod constant;
mod intrinsic;
mod operation;

use std::fmt;

use super::{Inst, Module, Name, Type, TypeKind};
use crate::text::FunctionText;

/// What is wrong. It is boxed to keep the result of each check in a register.
type Fault = Box<str>;
type Checked<T = ()> = Result<T, Fault>;

#[cold]
#[inline(never)]
fn fault(message: fmt::Arguments<'_>) -> Fault {
    message.to_string().into()
}

/// A broken rule of the IR.
#[derive(Clone, Debug, thiserror::Error)]
pub struct VerifyError {
    /// The function, variable or alias at fault.
    pub symbol: Name,
    /// The instruction at fault, if one is.
    pub inst: Option<Inst>,
    /// The rule that is broken.
    pub message: String,
    /// The instruction as text.
    text: Option<String>,
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in @{}: {}", self.symbol, self.message)?;
        self.text.iter().try_for_each(|text| write!(f, "\n  {text}"))
    }
}

/// Checks a module, and reports the first rule that it breaks.
pub fn verify(module: &Module) -> Result<(), VerifyError> {
    let error = |symbol: &Name, message: Fault| VerifyError {
        symbol: symbol.clone(),
        inst: None,
        message: message.into(),
        text: None,
    };
    for (name, global) in &module.globals {
        constant::check_global(module, name, global).map_err(|fault| error(name, fault))?;
    }
    for (name, alias) in &module.aliases {
        constant::check_alias(module, alias).map_err(|fault| error(name, fault))?;
    }
    for (name, function) in &module.functions {
        body::check_signature(name, function).map_err(|fault| error(name, fault))?;
        if !function.is_declaration() {
            body::check(module, function).map_err(|(inst, fault)| {
                let names = FunctionText::new(Some(module), function);
                let text = inst.map(|inst| names.inst(inst).to_string());
                VerifyError { inst, text, ..error(name, fault) }
            })?;
        }
    }
    Ok(())
}

/// Whether an instruction can take and give a value of this type.
#[inline]
fn is_data(ty: Type) -> bool {
    !matches!(
        ty.kind(),
        TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Function { .. }
    )
}

/// Whether a value of this type takes a known amount of memory.
fn is_sized(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Named(_) | TypeKind::Other("token") => false,
        TypeKind::Array { element, .. } => is_sized(element),
        TypeKind::Struct { fields, .. } => fields.iter().all(|&field| is_sized(field)),
        _ => is_data(ty),
    }
}

/// Checks that `pointer` is one pointer, and that it points to `target` if it says to what.
#[inline]
fn check_points_to(pointer: Type, target: Type) -> Checked {
    let TypeKind::Pointer { pointee, .. } = pointer.kind() else {
        return Err(fault(format_args!("expected a pointer, found `{pointer}`")));
    };
    let agrees = pointee.is_none_or(|pointee| pointee == target || pointee == target.as_pointee());
    ensure!(agrees, "`{pointer}` does not point to `{target}`");
    Ok(())
}

#[inline]
fn check_type(what: &str, found: Type, wanted: Type) -> Checked {
    ensure!(found == wanted, "{what} must be `{wanted}`, not `{found}`");
    Ok(())
}
