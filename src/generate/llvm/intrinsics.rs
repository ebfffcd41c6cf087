//! LLVM's own intrinsics, as far as they have one right result.

use std::fmt::Write;

use smallvec::SmallVec;

use crate::generate::generator::Generator;
use crate::ir::{CastOp, Type, Value};

/// Calls `llvm.STEM`, with the suffixes of the `overloads`.
fn call(
    g: &mut Generator<'_>,
    stem: &str,
    overloads: &[Type],
    result: Type,
    arguments: &[Value],
) -> Value {
    let mut name = String::with_capacity(48);
    name.extend(["llvm.", stem]);
    for ty in overloads {
        let (letter, bits) =
            (if ty.is_float() { 'f' } else { 'i' }, ty.lane_bits().expect("a number"));
        let written = if ty.is_vector() {
            write!(name, ".v{}{letter}{bits}", ty.lanes())
        } else {
            write!(name, ".{letter}{bits}")
        };
        written.expect("a string takes any text");
    }
    g.call(&name, result, arguments)
}

/// Calls an intrinsic whose `count` operands and result have the type of `first`.
fn uniform(g: &mut Generator<'_>, stem: &str, first: Value, count: usize) -> Value {
    let ty = g.type_of(first);
    let mut arguments = SmallVec::<Value, 3>::from(&[first]);
    arguments.resize_with(count, || g.operand_besides(first));
    call(g, stem, &[ty], ty, &arguments)
}

/// The struct of a wrapped result and whether it overflowed.
pub fn with_overflow(g: &mut Generator<'_>, stem: &str, left: Value, right: Value) -> Value {
    let ty = g.type_of(left);
    let pair = Type::structure(&[ty, ty.with_element(Type::I1)]);
    call(g, &[stem, ".with.overflow"].concat(), &[ty], pair, &[left, right])
}

pub fn integer(g: &mut Generator<'_>) {
    let input = g.any_int();
    let (value, ty) = (input.value, input.ty);
    let result = match g.draw.below(10) {
        0..=3 => {
            let stems =
                ["smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"];
            let stem = g.draw.pick(&stems);
            uniform(g, stem, value, 2)
        }
        4 => {
            let swappable = ty.int_bits().is_some_and(|bits| bits % 16 == 0);
            let stem =
                g.draw.pick(&["ctpop", "bitreverse", if swappable { "bswap" } else { "ctpop" }]);
            uniform(g, stem, value, 1)
        }
        5 | 6 => {
            let stem = g.draw.pick(&["abs", "ctlz", "cttz"]);
            call(g, stem, &[ty], ty, &[value, Value::FALSE])
        }
        7 => {
            let stem = g.draw.pick(&["fshl", "fshr"]);
            uniform(g, stem, value, 3)
        }
        _ => {
            let stem = g.draw.pick(&["sadd", "uadd", "ssub", "usub", "smul", "umul"]);
            let right = g.operand_besides(value);
            let pair = with_overflow(g, stem, value, right);
            return super::unpack(g, pair);
        }
    };
    g.keep(result);
}

pub fn float(g: &mut Generator<'_>) {
    if g.draw.percent(12) {
        // These two leave open what becomes of signalling NaNs and of zeros with unlike signs.
        let whole = g.any_int();
        let (other, ty) =
            (g.operand_besides(whole.value), whole.ty.with_element(g.float_element()));
        let numbers = [whole.value, other].map(|value| g.build().cast(CastOp::SiToFp, value, ty));
        let stem = g.draw.pick(&["minnum", "maxnum"]);
        let result = call(g, stem, &[ty], ty, &numbers);
        return g.keep(result);
    }
    let input = g.any_float();
    if g.draw.percent(15) {
        let ty = input.ty.with_element(g.int_element());
        let stem = g.draw.pick(&["fptosi.sat", "fptoui.sat"]);
        let result = call(g, stem, &[ty, input.ty], ty, &[input.value]);
        return g.keep(result);
    }
    let (stem, count) = g.draw.pick(&[
        ("fma", 3),
        ("fma", 3),
        ("minimum", 2),
        ("maximum", 2),
        ("copysign", 2),
        ("fabs", 1),
        ("sqrt", 1),
        ("floor", 1),
        ("ceil", 1),
        ("trunc", 1),
        ("rint", 1),
        ("round", 1),
    ]);
    let result = uniform(g, stem, input.value, count);
    g.keep_computed_float(result);
}

pub fn reduction(g: &mut Generator<'_>) {
    let input = g.variable_where(|ty| ty.is_vector() && !ty.is_pointer(), Generator::vector_type);
    let element = input.ty.element();
    if element.is_float() {
        let stem = g.draw.pick(&["vector.reduce.fadd", "vector.reduce.fmul"]);
        let start = g.operand(element);
        let result = call(g, stem, &[input.ty], element, &[start, input.value]);
        return g.keep_computed_float(result);
    }
    let operation =
        g.draw.pick(&["add", "xor", "mul", "and", "or", "smin", "smax", "umin", "umax"]);
    let result =
        call(g, &["vector.reduce.", operation].concat(), &[input.ty], element, &[input.value]);
    g.keep(result);
}
