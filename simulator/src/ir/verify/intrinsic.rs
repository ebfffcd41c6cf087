//! The shapes of the GenX intrinsics' arguments.

use super::operation::Operation;
use super::{Checked, check_points_to, check_type, fault, is_data, is_sized};
use crate::ir::{Intrinsic, Type, TypeKind, Value};

/// The lanes of the execution mask.
const CHANNELS: u32 = 32;

#[inline]
pub(super) fn check(intrinsic: Intrinsic, call: &Operation<'_>) -> Checked {
    use Intrinsic as I;
    let result = match intrinsic {
        I::RdRegion => read_region(call)?,
        I::WrRegion | I::WrConstRegion => write_region(call)?,
        I::RdPredRegion | I::WrPredRegion | I::WrPredPredRegion => {
            predicate_region(intrinsic, call)?
        }
        I::Goto | I::Join => return branch(intrinsic, call),
        I::GetEm | I::SaveMask | I::Unmask | I::Remask | I::UnmaskBegin | I::UnmaskEnd => {
            mask_transfer(intrinsic, call)?
        }
        I::VLoad => access(call.exactly::<1>()?[0], call.result).map(|()| call.result)?,
        I::VStore => {
            call.exactly().and_then(|[value, to]| access(to, value)).map(|()| Type::VOID)?
        }
        I::Constant | I::Convert => plain(call.exactly::<1>()?[0])?,
        I::All | I::Any => {
            let [lanes] = call.exactly()?;
            ensure!(lanes.is_int(), "expected a predicate, found `{lanes}`");
            Type::I1
        }
        I::ReadPredefReg | I::WritePredefReg => {
            let [_, value] = call.exactly()?;
            constant_i32(call, 0, "the register number")?;
            plain(value).and(plain(call.result))?
        }
        I::Output1 => {
            let [value] = call.exactly()?;
            ensure!(is_data(value), "an output must be a value, not `{value}`");
            Type::VOID
        }
        I::ConvertAddr | I::AddAddr => address(intrinsic, call)?,
    };
    check_type("the result", call.result, result)
}

/// Checks for a scalar or a vector.
fn plain(ty: Type) -> Checked<Type> {
    ensure!(ty.lane_bits().is_some() || ty.is_pointer(), "expected lanes, found `{ty}`");
    Ok(ty)
}

fn access(pointer: Type, value: Type) -> Checked {
    ensure!(is_sized(value), "`{value}` has no size");
    check_points_to(pointer, value)
}

#[inline]
fn constant_i32(call: &Operation<'_>, index: usize, what: &str) -> Checked<i32> {
    match call.operands[index] {
        Value::Int { bits: 32, value } => Ok(value),
        _ => Err(fault(format_args!("{what} must be a constant `i32`"))),
    }
}

#[inline]
fn read_region(call: &Operation<'_>) -> Checked<Type> {
    let [parent, ..] = call.exactly::<6>()?;
    region(call, 1, parent, call.result).map(|()| call.result)
}

#[inline]
fn write_region(call: &Operation<'_>) -> Checked<Type> {
    let [parent, new, .., mask] = call.exactly::<8>()?;
    region(call, 2, parent, new)?;
    let lanes = new.lanes();
    let fits = mask == Type::I1 || mask == Type::I1.vector(lanes);
    ensure!(fits, "the mask must be `i1` or `<{lanes} x i1>`, not `{mask}`");
    Ok(parent)
}

/// Checks the five arguments, from `first` on, that place `part` in `parent`.
#[inline]
fn region(call: &Operation<'_>, first: usize, parent: Type, part: Type) -> Checked {
    let element = parent.element();
    let addressable = matches!(
        element.kind(),
        TypeKind::Int(8 | 16 | 32 | 64) | TypeKind::Float(_) | TypeKind::Pointer { .. }
    );
    ensure!(addressable, "a region cannot be made of `{element}`");
    ensure!(part.element() == element, "a region of `{parent}` cannot be `{part}`");
    constant_i32(call, first, "the vertical stride")?;
    let width = constant_i32(call, first + 1, "the width")?;
    constant_i32(call, first + 2, "the stride")?;
    let offset = call.types[first + 3];
    if offset != Type::I16 {
        let rows = if width > 0 { part.lanes().div_ceil(width as u32) } else { offset.lanes() };
        let fits = offset == Type::I16.vector(rows);
        ensure!(fits, "the offset must be `i16` or `<{rows} x i16>`, not `{offset}`");
    }
    if !matches!(call.operands[first + 4], Value::Undef(Type::I32) | Value::Poison(Type::I32)) {
        constant_i32(call, first + 4, "the parent width")?;
    }
    Ok(())
}

fn predicate_region(intrinsic: Intrinsic, call: &Operation<'_>) -> Checked<Type> {
    let (parent, part, first_lane, result) = match intrinsic {
        Intrinsic::RdPredRegion => (call.exactly::<2>()?[0], call.result, 1, call.result),
        Intrinsic::WrPredRegion => call.exactly().map(|[old, new, _]| (old, new, 2, old))?,
        _ => {
            let [old, new, _, mask] = call.exactly()?;
            check_type("the mask", mask, old)?;
            (old, new, 2, old)
        }
    };
    for ty in [parent, part] {
        ensure!(ty.is_predicate(), "expected a predicate, found `{ty}`");
    }
    constant_i32(call, first_lane, "the first lane").map(|_| result)
}

fn branch(intrinsic: Intrinsic, call: &Operation<'_>) -> Checked {
    let (execution, resume) = if intrinsic == Intrinsic::Goto {
        let [execution, resume, condition] = call.exactly()?;
        check_type("the condition", condition, resume).map(|()| (execution, resume))?
    } else {
        call.exactly().map(|[execution, resume]| (execution, resume))?
    };
    check_type("the execution mask", execution, Type::I1.vector(CHANNELS))?;
    let fits = resume.is_predicate() && resume.is_vector() && resume.lanes() <= CHANNELS;
    ensure!(fits, "the resume mask must be a vector of at most {CHANNELS} `i1`, not `{resume}`");
    let goto = [execution, resume, Type::I1];
    let wanted = if intrinsic == Intrinsic::Goto { &goto[..] } else { &[execution, Type::I1] };
    match call.result.kind() {
        TypeKind::Struct { fields, .. } if fields == wanted => Ok(()),
        _ => check_type("the result", call.result, Type::structure(wanted)),
    }
}

fn mask_transfer(intrinsic: Intrinsic, call: &Operation<'_>) -> Checked<Type> {
    let mask = Type::I1.vector(CHANNELS);
    let (params, result): (&[Type], _) = match intrinsic {
        Intrinsic::GetEm => (&[mask], mask),
        Intrinsic::SaveMask => (&[mask], Type::I32),
        Intrinsic::Unmask => (&[Type::I32, Type::I32], mask),
        Intrinsic::Remask => (&[mask, Type::I32], mask),
        Intrinsic::UnmaskBegin => (&[], Type::I32),
        _ => (&[Type::I32], Type::VOID),
    };
    let signature = || Type::new(TypeKind::Function { result, params, variadic: false });
    ensure!(call.types == params, "the arguments do not fit `{}`", signature());
    Ok(result)
}

fn address(intrinsic: Intrinsic, call: &Operation<'_>) -> Checked<Type> {
    let [base, addend] = call.exactly()?;
    ensure!(base.element() == Type::I16, "an address must be made of `i16`, not `{base}`");
    if intrinsic == Intrinsic::ConvertAddr {
        let is_constant = matches!(call.operands[1], Value::Int { bits: 16, .. });
        ensure!(is_constant, "the addend must be a constant `i16`");
        return Ok(base);
    }
    // One address may be added to a vector of offsets.
    let fits = addend.element() == Type::I16 && (base.lanes() == 1 || base == addend);
    ensure!(fits, "`{addend}` cannot be added to an address of `{base}`");
    Ok(addend)
}
