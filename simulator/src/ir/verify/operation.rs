//! The types and flags of each opcode, in instructions and in constant expressions alike.

use smallvec::SmallVec;

use super::{Checked, check_points_to, check_type, fault, intrinsic, is_data, is_sized};
use crate::ir::{
    BinaryOp, Carried, CastOp, Constants, Flags, Lane, Op, Template, Type, TypeKind, Value,
    element_pointer_type,
};

/// An instruction or a constant expression.
pub(super) struct Operation<'a> {
    pub op: Op,
    pub flags: Flags,
    pub result: Type,
    pub operands: &'a [Value],
    /// The type of each operand.
    pub types: &'a [Type],
    pub constants: &'a Constants,
}

/// The width of a float lane, of a format that the simulator models or of one that it does not.
#[inline]
fn float_bits(ty: Type) -> Option<u32> {
    match ty.element().kind() {
        TypeKind::Float(kind) => Some(kind.bits()),
        TypeKind::Other("x86_fp80") => Some(80),
        TypeKind::Other("fp128" | "ppc_fp128") => Some(128),
        _ => None,
    }
}

fn holds_floats(ty: Type) -> bool {
    match ty.kind() {
        TypeKind::Array { element, .. } | TypeKind::Struct { fields: &[element, ..], .. } => {
            holds_floats(element)
        }
        _ => float_bits(ty).is_some(),
    }
}

#[inline]
fn is_scalar_int(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Int(_))
}

#[inline]
fn same_shape(a: Type, b: Type) -> bool {
    a.is_vector() == b.is_vector() && a.lanes() == b.lanes()
}

fn is_valid_cast(op: CastOp, from: Type, to: Type) -> bool {
    let widths = |width: fn(Type) -> Option<u32>| width(from).zip(width(to));
    let lanes_convert = match op {
        CastOp::Trunc => widths(Type::int_bits).is_some_and(|(from, to)| from > to),
        CastOp::ZExt | CastOp::SExt => widths(Type::int_bits).is_some_and(|(from, to)| from < to),
        CastOp::FpTrunc => widths(float_bits).is_some_and(|(from, to)| from > to),
        CastOp::FpExt => widths(float_bits).is_some_and(|(from, to)| from < to),
        CastOp::FpToUi | CastOp::FpToSi => float_bits(from).is_some() && to.is_int(),
        CastOp::UiToFp | CastOp::SiToFp => from.is_int() && float_bits(to).is_some(),
        CastOp::PtrToInt | CastOp::PtrToAddr => from.is_pointer() && to.is_int(),
        CastOp::IntToPtr => from.is_int() && to.is_pointer(),
        CastOp::AddrSpaceCast => widths(Type::address_space).is_some_and(|(from, to)| from != to),
        CastOp::BitCast => return is_valid_bitcast(from, to),
    };
    lanes_convert && same_shape(from, to)
}

#[inline]
fn is_valid_bitcast(from: Type, to: Type) -> bool {
    let bits = |ty: Type| {
        let lane = match ty.element().kind() {
            TypeKind::Int(bits) => bits,
            TypeKind::Other("x86_mmx") => 64,
            TypeKind::Other("x86_amx") => 8192,
            _ => float_bits(ty)?,
        };
        Some(u64::from(lane) * u64::from(ty.lanes()))
    };
    match (bits(from), bits(to)) {
        (Some(from), Some(to)) => from == to,
        _ if from.is_pointer() => {
            from.address_space() == to.address_space() && from.lanes() == to.lanes()
        }
        _ => from == to && matches!(from.kind(), TypeKind::Other(_)),
    }
}

impl Operation<'_> {
    /// The types of the operands, of which there must be `N`.
    #[inline]
    pub fn exactly<const N: usize>(&self) -> Checked<[Type; N]> {
        let found = self.types.len();
        self.types
            .try_into()
            .map_err(|_| fault(format_args!("expected {N} operands, found {found}")))
    }

    /// Checks all that does not depend on the function or the module around it.
    #[inline]
    pub fn check(&self) -> Checked {
        if !self.flags.is_empty() {
            let stray = self.flags - self.allowed_flags();
            ensure!(stray.is_empty(), "this `{}` cannot be marked{stray}", self.op.keyword());
        }
        let result = match self.op {
            Op::Intrinsic(it) => return intrinsic::check(it, self),
            Op::Binary(_) | Op::FNeg | Op::ICmp(_) | Op::FCmp(_) => self.arithmetic()?,
            Op::Cast(op) => {
                let ([from], to) = (self.exactly()?, self.result);
                let keyword = op.keyword();
                ensure!(is_valid_cast(op, from, to), "cannot `{keyword}` `{from}` to `{to}`");
                to
            }
            Op::Select | Op::Freeze | Op::Phi => self.choice()?,
            Op::ExtractElement | Op::InsertElement => self.lane_access()?,
            Op::ShuffleVector => self.shuffle()?,
            Op::ExtractValue | Op::InsertValue => self.member_access()?,
            Op::Alloca { .. } | Op::Load { .. } | Op::Store { .. } | Op::GetElementPtr { .. } => {
                self.memory()?
            }
            Op::Call => self.call()?,
            Op::Ret | Op::Br | Op::CondBr | Op::Switch | Op::Unreachable => {
                self.terminator().map(|()| Type::VOID)?
            }
            Op::Carried(kind, template) => self.carried(kind, template)?,
        };
        check_type("the result", self.result, result)
    }

    fn allowed_flags(&self) -> Flags {
        use BinaryOp::{AShr, Add, LShr, Mul, Or, SDiv, Shl, Sub, UDiv};
        match self.op {
            Op::Binary(Add | Sub | Mul | Shl) | Op::Cast(CastOp::Trunc) => Flags::NUW | Flags::NSW,
            Op::Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Op::Binary(Or) => Flags::DISJOINT,
            Op::Binary(op) if op.is_float() => Flags::FAST,
            Op::FNeg | Op::FCmp(_) | Op::Cast(CastOp::FpTrunc | CastOp::FpExt) => Flags::FAST,
            Op::Select | Op::Phi | Op::Call | Op::Intrinsic(_) if holds_floats(self.result) => {
                Flags::FAST
            }
            Op::Cast(CastOp::ZExt | CastOp::UiToFp) => Flags::NNEG,
            Op::ICmp(_) => Flags::SAMESIGN,
            Op::GetElementPtr { .. } => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            Op::Load { .. } | Op::Store { .. } => Flags::VOLATILE,
            _ => Flags::empty(),
        }
    }

    #[inline]
    fn arithmetic(&self) -> Checked<Type> {
        let ty = if self.op == Op::FNeg {
            self.exactly::<1>()?[0]
        } else {
            let [left, right] = self.exactly()?;
            check_type("the right operand", right, left).map(|()| left)?
        };
        let fits = match self.op {
            Op::Binary(op) if !op.is_float() => ty.is_int(),
            Op::ICmp(_) => ty.is_int() || ty.is_pointer(),
            _ => float_bits(ty).is_some(),
        };
        ensure!(fits, "`{}` does not take `{ty}`", self.op.keyword());
        Ok(if let Op::ICmp(_) | Op::FCmp(_) = self.op { ty.with_element(Type::I1) } else { ty })
    }

    fn choice(&self) -> Checked<Type> {
        let ty = self.result;
        ensure!(is_data(ty), "`{}` does not take `{ty}`", self.op.keyword());
        match self.op {
            Op::Select => {
                let [condition, if_true, if_false] = self.exactly()?;
                if condition != Type::I1 {
                    check_type("the condition", condition, ty.with_element(Type::I1))?;
                }
                check_type("the second choice", if_false, if_true).map(|()| if_true)
            }
            Op::Phi => {
                for input in self.types.chunks(2) {
                    check_type("each input", input[0], ty)?;
                    ensure!(input[1..] == [Type::LABEL], "each input must come with its block");
                }
                Ok(ty)
            }
            _ => Ok(self.exactly::<1>()?[0]),
        }
    }

    fn lane_access(&self) -> Checked<Type> {
        let (vector, index, result) = if self.op == Op::ExtractElement {
            let [vector, index] = self.exactly()?;
            (vector, index, vector.element())
        } else {
            let [vector, element, index] = self.exactly()?;
            check_type("the new element", element, vector.element())?;
            (vector, index, vector)
        };
        ensure!(vector.is_vector(), "expected a vector, found `{vector}`");
        ensure!(is_scalar_int(index), "the index must be an integer, not `{index}`");
        Ok(result)
    }

    fn shuffle(&self) -> Checked<Type> {
        let [first, second, mask] = self.exactly()?;
        ensure!(first.is_vector(), "expected a vector, found `{first}`");
        check_type("the second vector", second, first)?;
        check_type("the mask", mask, Type::I32.vector(mask.lanes()))?;
        let Some(lanes) = self.constants.lanes(self.operands[2]) else {
            return Err("the mask must be a constant".into());
        };
        let limit = 2 * u64::from(first.lanes());
        let highest = lanes.iter().filter_map(Lane::bits).max().unwrap_or(0);
        ensure!(highest < limit, "the mask names lane {highest}, but there are only {limit}");
        Ok(mask.with_element(first.element()))
    }

    fn member_access(&self) -> Checked<Type> {
        let first_index = if self.op == Op::ExtractValue { 1 } else { 2 };
        ensure!(self.types.len() > first_index, "an index is missing");
        let aggregate = self.types[0];
        let Some(member) = aggregate.nested_member(&self.operands[first_index..]) else {
            return Err(fault(format_args!("`{aggregate}` has no such member")));
        };
        if self.op == Op::ExtractValue {
            return Ok(member);
        }
        check_type("the new member", self.types[1], member).map(|()| aggregate)
    }

    fn memory(&self) -> Checked<Type> {
        let (accessed, pointer, result) = match self.op {
            Op::Alloca { allocated, .. } => {
                let counted = matches!(*self.types, [count] if is_scalar_int(count));
                ensure!(counted || self.types.is_empty(), "the count must be one integer");
                (allocated, self.result, self.result)
            }
            Op::GetElementPtr { source } => {
                ensure!(is_sized(source), "`{source}` has no size");
                let position = |value| self.operands.iter().position(|&it| it == value);
                let type_of = |value| position(value).map_or(Type::VOID, |at| self.types[at]);
                return Ok(element_pointer_type(source, self.operands, self.constants, type_of)?);
            }
            Op::Store { .. } => self.exactly().map(|[value, to]| (value, to, Type::VOID))?,
            _ => (self.result, self.exactly::<1>()?[0], self.result),
        };
        ensure!(is_sized(accessed), "`{accessed}` has no size");
        check_points_to(pointer, accessed).map(|()| result)
    }

    fn call(&self) -> Checked<Type> {
        let [arguments @ .., callee] = self.types else { return Err("no callee is given".into()) };
        let is_pointer = callee.is_pointer() && !callee.is_vector();
        ensure!(is_pointer, "the callee must be a pointer, not `{callee}`");
        let passes = |&ty: &Type| is_data(ty) || ty == Type::METADATA;
        ensure!(arguments.iter().all(passes), "an argument must be a value");
        ensure!(is_data(self.result) || self.result == Type::VOID, "a call must return a value");
        Ok(self.result)
    }

    fn terminator(&self) -> Checked {
        match (self.op, self.types) {
            (Op::Ret, [] | [_]) | (Op::Unreachable, []) | (Op::Br, [Type::LABEL]) => Ok(()),
            (Op::CondBr, &[condition, Type::LABEL, Type::LABEL]) => {
                check_type("the condition", condition, Type::I1)
            }
            (Op::Switch, &[ty, Type::LABEL, ..]) => self.switch(ty),
            (op, _) => Err(fault(format_args!("these are not the operands of `{}`", op.keyword()))),
        }
    }

    fn switch(&self, ty: Type) -> Checked {
        ensure!(is_scalar_int(ty), "`switch` does not take `{ty}`");
        let mut seen = SmallVec::<(bool, i64), 16>::new();
        for (case, types) in self.operands.chunks(2).zip(self.types.chunks(2)).skip(1) {
            ensure!(types == [ty, Type::LABEL], "each case must be a `{ty}` and a label");
            seen.push(match (self.constants.as_int(case[0]), case[0]) {
                (Some(value), _) => (false, value),
                // Wide integers are told apart by their place in the pool.
                (_, Value::Zero(_)) => (false, 0),
                (_, Value::Const(id)) if ty.int_bits() > Some(64) => (true, id.as_u32().into()),
                _ => return Err("each case must be a constant integer".into()),
            });
        }
        seen.sort_unstable();
        ensure!(seen.windows(2).all(|pair| pair[0] != pair[1]), "two cases have the same value");
        Ok(())
    }

    fn carried(&self, kind: Carried, template: Template) -> Checked<Type> {
        let holes = template.text().matches(Template::OPERAND).count();
        ensure!(holes == self.types.len(), "expected {holes} operands, found {}", self.types.len());
        let (pointer, accessed, result) = match kind {
            Carried::AtomicLoad => (self.exactly::<1>()?[0], self.result, self.result),
            Carried::AtomicStore => self.exactly().map(|[value, to]| (to, value, Type::VOID))?,
            Carried::AtomicRmw => self.exactly().map(|[at, value]| (at, value, value))?,
            Carried::CmpXchg => {
                let [pointer, expected, new] = self.exactly()?;
                check_type("the new value", new, expected)?;
                (pointer, new, Type::structure(&[new, Type::I1]))
            }
            _ => return Ok(self.result),
        };
        check_points_to(pointer, accessed).map(|()| result)
    }
}
