//! Constants, and the globals that they name.

use smallvec::SmallVec;

use super::operation::Operation;
use super::{Checked, check_points_to, check_type, fault, is_data};
use crate::ir::{Alias, ConstantKind, Constants, Global, Module, Name, Type, Value};

pub(super) fn check_global(module: &Module, name: &Name, global: &Global) -> Checked {
    ensure!(is_data(global.ty), "a variable cannot be a `{}`", global.ty);
    ensure!(!module.functions.contains_key(name), "a function has the same name");
    let Some(initializer) = global.initializer else { return Ok(()) };
    check_type("the initializer", check(module, &module.constants, initializer)?, global.ty)
}

pub(super) fn check_alias(module: &Module, alias: &Alias) -> Checked {
    let target = check(module, &module.constants, alias.target)?;
    ensure!(target.is_pointer(), "an alias must name an address, not `{target}`");
    Ok(())
}

/// Checks a constant and all within it, and returns its type.
#[inline]
pub(super) fn check(module: &Module, constants: &Constants, value: Value) -> Checked<Type> {
    match value {
        Value::Int { bits, .. } => Ok(Type::int(bits.into())),
        Value::Zero(ty) | Value::Undef(ty) | Value::Poison(ty) => {
            ensure!(is_data(ty), "a constant cannot be a `{ty}`");
            Ok(ty)
        }
        Value::Const(id) => {
            let known = (id.as_u32() as usize) < constants.iter().len();
            ensure!(known, "a constant belongs to another function");
            let (ty, kind) = (constants[id].ty, &constants[id].kind);
            match kind {
                ConstantKind::Lanes(lanes) => {
                    ensure!(lanes.len() == ty.lanes() as usize, "a constant does not fill `{ty}`");
                }
                _ => check_compound(module, constants, ty, kind)?,
            }
            Ok(ty)
        }
        _ => Err("a constant cannot hold a local value".into()),
    }
}

fn check_compound(module: &Module, pool: &Constants, ty: Type, kind: &ConstantKind) -> Checked {
    let types_of = |values: &[Value]| -> Checked<SmallVec<Type, 8>> {
        values.iter().map(|&value| check(module, pool, value)).collect()
    };
    match kind {
        ConstantKind::Symbol(name) => check_symbol(module, name, ty),
        ConstantKind::Aggregate(members) => {
            let count = if ty.is_vector() { ty.lanes().into() } else { ty.member_count() };
            ensure!(members.len() as u64 == count, "a constant does not fill `{ty}`");
            types_of(members)?.iter().zip(0..).try_for_each(|(&found, index)| {
                check_type("a member", found, ty.member(index).unwrap_or(ty.element()))
            })
        }
        &ConstantKind::Expr(op, flags, ref operands) => {
            ensure!(op.can_be_constant(), "`{}` cannot be a constant", op.keyword());
            let types = &types_of(operands)?;
            Operation { op, flags, result: ty, operands, types, constants: pool }.check()
        }
        _ => Ok(()),
    }
}

fn check_symbol(module: &Module, name: &Name, pointer: Type) -> Checked {
    if let Some(global) = module.globals.get(name) {
        let space = global.address_space;
        ensure!(pointer.address_space() == Some(space), "`@{name}` is in address space {space}");
    } else if pointer == Type::PTR && module.functions.contains_key(name) {
        return Ok(());
    }
    let Some(content) = module.content_of(name) else {
        return Err(fault(format_args!("`@{name}` is neither defined nor declared")));
    };
    check_points_to(pointer, content)
        .map_err(|_| fault(format_args!("`@{name}` holds `{content}`, but is used as `{pointer}`")))
}
