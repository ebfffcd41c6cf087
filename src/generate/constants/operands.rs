//! Constants as operands of ordinary instructions, regions and calls.

use smallvec::SmallVec;

use super::any_size;
use crate::generate::calls::function_pointer;
use crate::generate::generator::Generator;
use crate::generate::pool::Val;
use crate::ir::{
    BinaryOp, CastOp, ConstantKind, Flags, FloatPredicate, IntPredicate, Intrinsic, Lane, Op, Type,
    Value,
};

fn either_way(g: &mut Generator<'_>, variable: Value, constant: Value) -> (Value, Value) {
    if g.draw.percent(25) { (constant, variable) } else { (variable, constant) }
}

pub fn binary(g: &mut Generator<'_>) {
    use BinaryOp::{Add, And, FAdd, FMul, FSub, Mul, Or, Sub, Xor};
    let ty = any_size(g);
    let variable = g.variable(ty);
    if ty.is_float() {
        let (op, constant) = (g.draw.pick(&[FMul, FAdd, FSub]), g.structured(ty));
        let (left, right) = either_way(g, variable, constant);
        let result = g.build().binary(op, left, right);
        return g.keep_computed_float(result);
    }
    let op = g.draw.pick(&[Add, Xor, Sub, Add, Mul, And, Or]);
    let constant = g.structured_loose(ty);
    let (left, right) = either_way(g, variable, constant.value);
    let value = g.build().binary(op, left, right);
    g.keep_val(Val { value, ..constant });
}

pub fn compare(g: &mut Generator<'_>) {
    let ty = any_size(g);
    let (variable, constant) = (g.variable(ty), g.structured(ty));
    let (left, right) = either_way(g, variable, constant);
    let op = if ty.is_float() {
        Op::FCmp(g.draw.pick(FloatPredicate::ALL))
    } else {
        Op::ICmp(g.draw.pick(IntPredicate::ALL))
    };
    let result = g.build().value(op, ty.with_element(Type::I1), &[left, right]);
    g.keep(result);
}

/// A defined predicate, more often a constant than not.
pub fn mask(g: &mut Generator<'_>, ty: Type) -> Value {
    match g.draw.below(8) {
        0..=2 => g.predicate(ty),
        3 => g.int(ty, -1),
        4 => g.int(ty, 0),
        _ => g.lanewise(ty, |_, random| Lane::Bits(random)),
    }
}

/// A value that will only be moved, more often a constant than not.
pub fn data(g: &mut Generator<'_>, ty: Type) -> Val {
    if g.draw.percent(35) { g.movable(ty) } else { g.structured_loose(ty) }
}

pub fn select(g: &mut Generator<'_>) {
    let ty = any_size(g);
    let shape = if g.draw.percent(20) { Type::I1 } else { ty.with_element(Type::I1) };
    let (condition, if_true, if_false) = (mask(g, shape), data(g, ty), data(g, ty));
    let value = g.build().select(condition, if_true.value, if_false.value);
    g.keep_val(Val { value, ty, defined: if_true.defined && if_false.defined });
}

pub fn predicate(g: &mut Generator<'_>) {
    let (whole, part) = g.draw.pick(&[(16, 8), (32, 16), (8, 4), (32, 8), (16, 4)]);
    let first = Value::i32((g.draw.below(whole / part) * part) as i32);
    let (whole, part) = (Type::I1.vector(whole), Type::I1.vector(part));
    let result = match g.draw.below(5) {
        0 => {
            let source = mask(g, whole);
            g.build().intrinsic(Intrinsic::RdPredRegion, part, &[source, first])
        }
        1 => {
            let (old, new) = (mask(g, whole), mask(g, part));
            g.build().intrinsic(Intrinsic::WrPredRegion, whole, &[old, new, first])
        }
        2 => {
            let (reduction, source) =
                (g.draw.pick(&[Intrinsic::Any, Intrinsic::All]), mask(g, part));
            g.build().intrinsic(reduction, Type::I1, &[source])
        }
        _ => {
            let (ty, op) =
                (g.shape(Type::I1), g.draw.pick(&[BinaryOp::Xor, BinaryOp::And, BinaryOp::Or]));
            let (variable, constant) = (g.predicate(ty), mask(g, ty));
            let (left, right) = either_way(g, variable, constant);
            g.build().binary(op, left, right)
        }
    };
    g.keep(result);
}

/// The type of a part of a vector, and the five fields of a region that holds such a part.
fn region(g: &mut Generator<'_>, whole: Type, may_be_indirect: bool) -> (Type, [Value; 5]) {
    let bytes = whole.lane_bits().expect("a number") / 8;
    let count: u32 = 1 << g.draw.range(0..=whole.lanes().ilog2());
    let starts = whole.lanes() - count + 1;
    let (width, offset) = match g.draw.below(if may_be_indirect { 4 } else { 1 }) {
        0 | 1 => (count, Value::i16((g.draw.below(starts) * bytes) as i16)),
        2 => {
            let start = g.bounded(Type::I16, starts);
            (count, g.build().binary_int(BinaryOp::Mul, start, bytes.into()))
        }
        _ => {
            // Evenly spaced around the vector, so that no lane is written twice.
            let (first, gap) = (g.draw.below(whole.lanes()), whole.lanes() / count);
            let offset =
                |row: u32, _| Lane::Bits(((first + row * gap) % whole.lanes() * bytes).into());
            (1, g.lanewise(Type::I16.vector(count), offset))
        }
    };
    let [rows, width, stride] = [0, width as i32, 1].map(Value::i32);
    (whole.element().vector(count), [rows, width, stride, offset, Value::Undef(Type::I32)])
}

pub fn read(g: &mut Generator<'_>) {
    let whole = any_size(g);
    let source = data(g, whole);
    let (ty, [rows, width, stride, offset, parent]) = region(g, whole, true);
    let arguments = [source.value, rows, width, stride, offset, parent];
    let value = g.build().intrinsic(Intrinsic::RdRegion, ty, &arguments);
    g.keep_val(Val { value, ty, ..source });
}

/// Writes something into part of `old`.
pub fn overwrite(g: &mut Generator<'_>, old: Val) -> Val {
    let is_constant = g.draw.percent(15);
    let (part, [rows, width, stride, offset, parent]) = region(g, old.ty, !is_constant);
    let new = if is_constant { g.structured_loose(part) } else { data(g, part) };
    let is_masked = !is_constant && g.draw.percent(g.odds.mask);
    let mask = if is_masked { mask(g, part.with_element(Type::I1)) } else { Value::TRUE };
    let kind = if is_constant { Intrinsic::WrConstRegion } else { Intrinsic::WrRegion };
    let arguments = [old.value, new.value, rows, width, stride, offset, parent, mask];
    let value = g.build().intrinsic(kind, old.ty, &arguments);
    Val { value, ty: old.ty, defined: old.defined && new.defined }
}

pub fn write(g: &mut Generator<'_>) {
    let ty = any_size(g);
    let old = data(g, ty);
    let written = overwrite(g, old);
    g.keep_val(written);
}

/// A load that is there already: of any constant, or of what is no longer one.
pub fn load(g: &mut Generator<'_>) {
    let ty = any_size(g);
    let source = data(g, ty);
    let value = g.build().intrinsic(Intrinsic::Constant, ty, &[source.value]);
    g.keep_val(Val { value, ..source });
}

/// A constant observed as it is, which shows every bit of every lane.
pub fn output(g: &mut Generator<'_>) {
    let ty = if g.draw.percent(20) { g.data_type() } else { any_size(g) };
    let constant = g.structured_loose(ty);
    g.output(constant.value);
}

/// A subroutine that takes a constant and may return one.
pub fn call(g: &mut Generator<'_>) {
    if !g.may_nest() {
        return;
    }
    let ty = g.data_type();
    let mut defined = true;
    let name = g.define(&[ty], |g| {
        g.output(Value::Arg(0));
        let result = data(g, ty);
        defined = result.defined;
        Some(result.value)
    });
    let argument = g.structured(ty);
    let value = g.call(&name, ty, &[argument]);
    g.keep_val(Val { value, ty, defined });
}

/// A constant struct: returned, inserted into or selected, and then taken apart.
pub fn aggregate(g: &mut Generator<'_>) {
    let vector = g.element().vector(g.draw.pick(&[4, 8, 16, 3]));
    let inner = Type::structure(&[g.draw.pick(&[Type::I32, Type::FLOAT]), vector]);
    let ty = Type::structure(&[vector, inner]);
    let constant = |g: &mut Generator<'_>| {
        if g.draw.percent(20) {
            return Value::Zero(ty);
        }
        let types = [vector, inner.member(0).expect("a scalar"), vector];
        let [first, scalar, last] = types.map(|ty| g.structured_loose(ty).value);
        let nested = g.function.constants.aggregate(inner, &[scalar, last]);
        g.function.constants.aggregate(ty, &[first, nested])
    };
    let whole = match g.draw.below(3) {
        0 if g.may_nest() => {
            let name = g.define(&[], |g| Some(constant(g)));
            g.call(&name, ty, &[])
        }
        1 => {
            let (old, member) = (constant(g), data(g, vector));
            g.build().insert_value(old, member.value, 0)
        }
        _ => {
            let (condition, if_true, if_false) = (g.predicate(Type::I1), constant(g), constant(g));
            g.build().select(condition, if_true, if_false)
        }
    };
    let nested = g.build().extract_value(whole, 1);
    for (from, index) in [(whole, 0), (nested, 0), (nested, 1)] {
        let member = g.build().extract_value(from, index);
        g.keep_val(g.val(member, false));
    }
}

/// Vectors of null pointers and addresses, and constant expressions that make numbers of them.
pub fn addresses(g: &mut Generator<'_>) {
    let lanes = g.draw.pick(&[4, 2, 8, 16, 3, 32]);
    let (pointer, numbers) = (function_pointer(Type::VOID, &[]), Type::I64.vector(lanes));
    let as_number = |g: &mut Generator<'_>, ty: Type| {
        let operands = [g.constant(ty)].into();
        let kind = ConstantKind::Expr(Op::Cast(CastOp::PtrToInt), Flags::empty(), operands);
        g.function.constants.intern(ty.with_element(Type::I64), kind)
    };
    let value = match g.draw.below(4) {
        0 if lanes <= 8 => as_number(g, pointer.vector(lanes)),
        1 if lanes <= 8 => {
            let member = |g: &mut Generator<'_>| {
                if g.draw.percent(30) { as_number(g, pointer) } else { g.splat(Type::I64) }
            };
            let members: SmallVec<Value, 8> = (0..lanes).map(|_| member(g)).collect();
            g.function.constants.aggregate(numbers, &members)
        }
        _ => {
            let ty = pointer.vector(lanes);
            let (condition, other) = (g.predicate(ty.with_element(Type::I1)), g.variable(ty));
            let chosen = g.build().select(condition, Value::Zero(ty), other);
            g.build().cast(CastOp::PtrToInt, chosen, numbers)
        }
    };
    g.output(value);
}
