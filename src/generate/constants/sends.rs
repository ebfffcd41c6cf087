//! Constants as arguments of intrinsics that are called by name, and of inline assembly.

use smallvec::SmallVec;
use std::fmt::Write;

use super::operands::mask;
use crate::generate::calls::function_pointer;
use crate::generate::generator::Generator;
use crate::generate::pool::Val;
use crate::ir::{ConstantKind, Lane, Name, Type, Value};

/// Calls an intrinsic whose name ends with these vector types.
fn call(g: &mut Generator<'_>, stem: &str, types: &[Type], ty: Type, arguments: &[Value]) -> Value {
    let mut name = String::from(stem);
    for ty in types {
        let (letter, bits) = (if ty.is_float() { 'f' } else { 'i' }, ty.lane_bits().unwrap_or(0));
        write!(name, ".v{}{letter}{bits}", ty.lanes()).expect("room in a string");
    }
    g.call(&name, ty, arguments)
}

/// A defined value, more often a constant than not.
fn source(g: &mut Generator<'_>, ty: Type) -> Value {
    match g.draw.below(3) {
        0 => g.variable(ty),
        1 => g.splat(ty),
        _ => g.structured(ty),
    }
}

/// Instructions whose sources take no immediates.
pub fn three_sources(g: &mut Generator<'_>) {
    let lanes = g.draw.pick(&[8, 4, 16, 2]);
    let (stem, element, overloads, count) = g.draw.pick(&[
        ("llvm.fma", Type::FLOAT, 1, 3),
        ("llvm.genx.ssmad", Type::I16, 2, 3),
        ("llvm.genx.uumad", Type::I32, 2, 3),
        ("llvm.genx.absf", Type::FLOAT, 1, 1),
    ]);
    let ty = element.vector(lanes);
    let arguments: SmallVec<Value, 3> = (0..count).map(|_| source(g, ty)).collect();
    let result = call(g, stem, &[ty, ty][..overloads], ty, &arguments);
    if ty.is_float() { g.keep_computed_float(result) } else { g.keep(result) }
}

/// A block write, a scatter or a gather on a buffer.
pub fn surface_message(g: &mut Generator<'_>) {
    let surface = Value::i32(g.draw.pick(&[1, 2, 254, 1]));
    let ty = Type::I32.vector(g.draw.pick(&[8, 16]));
    let (flags, data) = (ty.with_element(Type::I1), source(g, ty));
    // A place of its own, so that no later message hides what it writes.
    let place = Value::i32(g.draw.pick(&[0, 4, 8]) + 256 * g.function.inst_count() as i32);
    let kind = g.draw.below(3);
    if kind == 0 {
        call(g, "llvm.genx.oword.st", &[ty], Type::VOID, &[surface, place, data]);
        return;
    }
    // An odd step visits each dword once, as a scatter must.
    let (step, gap) = (g.draw.pick(&[1, 3, 7]), g.draw.pick(&[4, 8, 12]));
    let offsets = g.lanewise(ty, |lane, _| Lane::Bits((lane * step % ty.lanes() * gap).into()));
    let arguments = [mask(g, flags), Value::i32(2), Value::i16(0), surface, place, offsets, data];
    if kind == 1 {
        call(g, "llvm.genx.scatter.scaled", &[flags, ty, ty], Type::VOID, &arguments);
    } else {
        let value = call(g, "llvm.genx.gather.scaled", &[ty, flags, ty], ty, &arguments);
        // Shared local memory starts undefined.
        g.keep_val(Val { value, ty, defined: false });
    }
}

/// A sampler read, whose coordinates are a group that may end early.
pub fn sample(g: &mut Generator<'_>) {
    const COORDINATES: u32 = 15;
    const LOAD: i32 = 7;
    let ty = Type::I32.vector(g.draw.pick(&[8, 16]));
    let flags = ty.with_element(Type::I1);
    let mut arguments: SmallVec<Value, 20> = SmallVec::from([
        Value::i32(LOAD),
        mask(g, flags),
        Value::i32(1),
        Value::i16(0),
        Value::i32(3),
    ]);
    let given = g.draw.range(1..=4);
    for index in 0..COORDINATES {
        let is_zero = index >= given || g.draw.percent(20);
        arguments.push(if is_zero { Value::Zero(ty) } else { source(g, ty) });
    }
    let mut types = [ty; 2 + COORDINATES as usize];
    types[1] = flags;
    let value = call(g, "llvm.genx.3d.load", &types, ty, &arguments);
    // Intel's compiler knows this, and would otherwise seem to remove an effect by saying so.
    let name = value.as_inst().and_then(|call| g.function.callee_name(call)).expect("a call");
    g.module.functions[name].header.trailing = vec!["readonly".into()];
    g.keep_val(Val { value, ty, defined: false });
}

/// Inline assembly with an input in a register and an immediate one.
pub fn assembly(g: &mut Generator<'_>) {
    let ty = Type::I32.vector(g.draw.pick(&[8, 4, 16]));
    let kind = ConstantKind::Asm {
        keywords: Name::default(),
        template: Name::new_static("add (M1, 8) $0 $1 $2"),
        constraints: Name::new_static(g.draw.pick(&["=r,r,n", "=r,r,i", "=r,r,r"])),
    };
    let callee = g.function.constants.intern(function_pointer(ty, &[ty, Type::I32]), kind);
    let arguments = [source(g, ty), g.splat(Type::I32)];
    let value = g.build().call(callee, ty, &arguments).into();
    g.keep_val(Val { value, ty, defined: false });
}
