//! Operands and constants.

use std::fmt::{self, Display, Formatter, from_fn};

use super::symbols::Symbols;
use super::types::TypeText;
use super::{FunctionText, commas};
use crate::ir::{Constant, ConstantKind, Constants, Flags, Lane, Op, Type, TypeKind, Value};
use crate::text::{name, number};

/// What gives a [`Value`] its meaning.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub symbols: &'a Symbols<'a>,
    pub constants: &'a Constants,
    pub locals: Option<&'a FunctionText<'a>>,
}

fn write_lane(f: &mut Formatter<'_>, lane: Lane, ty: Type) -> fmt::Result {
    match (lane, ty.kind()) {
        (Lane::Undef, _) => f.write_str("undef"),
        (Lane::Poison, _) => f.write_str("poison"),
        (Lane::Bits(bits), TypeKind::Int(1)) => write!(f, "{}", bits != 0),
        (Lane::Bits(bits), TypeKind::Float(kind)) => number::write_float(f, bits, kind),
        (Lane::Bits(_), _) => {
            write!(f, "{}", lane.signed(ty.int_bits().unwrap_or(64).min(64)).unwrap_or(0))
        }
    }
}

impl Scope<'_> {
    pub fn ty(self, ty: Type) -> TypeText {
        TypeText(ty, self.symbols.dialect)
    }

    pub fn type_of(self, value: Value) -> Type {
        match self.locals {
            Some(locals) => locals.type_of(value),
            None => self.constants.type_of(value).unwrap_or(Type::VOID),
        }
    }

    /// An operand after its type.
    pub fn typed(self, value: Value) -> impl Display {
        from_fn(move |f| write!(f, "{} {}", self.ty(self.type_of(value)), self.value(value)))
    }

    pub fn typed_list(self, values: &[Value]) -> impl Display {
        commas(values.iter().map(move |&value| self.typed(value)))
    }

    pub fn value(self, value: Value) -> impl Display {
        from_fn(move |f| self.write_value(f, value))
    }

    fn write_value(self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        match value {
            Value::Inst(_) | Value::Arg(_) | Value::Block(_) => {
                let name = self.locals.and_then(|locals| locals.name(value));
                write!(f, "%{}", name.unwrap_or("\"<erased>\""))
            }
            Value::Int { bits: 1, value } => write!(f, "{}", value != 0),
            Value::Int { value, .. } => write!(f, "{value}"),
            Value::Zero(ty) => f.write_str(match ty.kind() {
                TypeKind::Pointer { .. } => "null",
                TypeKind::Int(_) => "0",
                _ => "zeroinitializer",
            }),
            Value::Undef(_) => f.write_str("undef"),
            Value::Poison(_) => f.write_str("poison"),
            Value::Const(id) => self.write_constant(f, &self.constants[id]),
        }
    }

    fn write_constant(self, f: &mut Formatter<'_>, constant: &Constant) -> fmt::Result {
        let ty = constant.ty;
        match &constant.kind {
            ConstantKind::Lanes(lanes) if ty.is_vector() => {
                let element = ty.element();
                let lane = |&lane| {
                    from_fn(move |f| {
                        write!(f, "{element} ")?;
                        write_lane(f, lane, element)
                    })
                };
                write!(f, "<{}>", commas(lanes.iter().map(lane)))
            }
            ConstantKind::Lanes(lanes) => lanes.iter().try_for_each(|&it| write_lane(f, it, ty)),
            ConstantKind::Bytes(bytes) => match ty.int_bits() {
                Some(bits) => f.write_str(&number::wide_integer(bytes, bits)),
                None => write!(f, "c{}", name::quoted(bytes)),
            },
            ConstantKind::Aggregate(members) => {
                let (open, close) = match ty.kind() {
                    TypeKind::Struct { packed: true, .. } => ("<{ ", " }>"),
                    TypeKind::Struct { .. } => ("{ ", " }"),
                    TypeKind::Array { .. } => ("[", "]"),
                    _ => ("<", ">"),
                };
                write!(f, "{open}{}{close}", self.typed_list(members))
            }
            ConstantKind::Symbol(name) => self.symbols.name(name).fmt(f),
            ConstantKind::Expr(op, flags, operands) => {
                write!(f, "{} (", opcode(*op, *flags))?;
                self.write_operands(f, *op, ty, operands)?;
                f.write_str(")")
            }
            ConstantKind::Asm { keywords, template, constraints } => {
                let pad = if keywords.is_empty() { "" } else { " " };
                write!(f, "asm {keywords}{pad}\"{template}\", \"{constraints}\"")
            }
            ConstantKind::Metadata(metadata) => self.metadata(metadata).fmt(f),
            ConstantKind::Other(text) => f.write_str(text),
        }
    }

    /// The operands in the form that instructions and constant expressions share.
    pub fn write_operands(
        self,
        f: &mut Formatter<'_>,
        op: Op,
        result: Type,
        operands: &[Value],
    ) -> fmt::Result {
        let typed_count = match op {
            Op::ExtractValue => 1,
            Op::InsertValue => 2,
            _ => usize::MAX,
        };
        let (typed, indices) = operands.split_at(typed_count.min(operands.len()));
        if let Op::GetElementPtr { source } = op {
            write!(f, "{}, ", self.ty(source))?;
        }
        self.typed_list(typed).fmt(f)?;
        indices.iter().try_for_each(|&index| write!(f, ", {}", self.value(index)))?;
        if let Op::Cast(_) = op { write!(f, " to {}", self.ty(result)) } else { Ok(()) }
    }
}

/// An opcode with its flags and its predicate.
pub(super) fn opcode(op: Op, flags: Flags) -> impl Display {
    from_fn(move |f| {
        write!(f, "{}{flags}", op.keyword())?;
        match op {
            Op::ICmp(predicate) => write!(f, " {}", predicate.keyword()),
            Op::FCmp(predicate) => write!(f, " {}", predicate.keyword()),
            _ => Ok(()),
        }
    })
}
