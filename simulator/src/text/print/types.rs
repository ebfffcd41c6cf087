//! Types, in text and in the names of intrinsics.

use std::fmt::{self, Display, Formatter, from_fn};

use super::{Dialect, commas};
use crate::ir::{FloatKind, Type, TypeKind};

impl Display for Type {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        TypeText(*self, Dialect::AsWritten).fmt(f)
    }
}

#[derive(Clone, Copy)]
pub(super) struct TypeText(pub Type, pub Dialect);

/// What a pointer with this pointee points to in a dialect.
fn pointee_in(dialect: Dialect, pointee: Option<Type>) -> Option<Type> {
    match dialect {
        Dialect::AsWritten => pointee,
        Dialect::Typed => pointee.or(Some(Type::I8)),
        Dialect::Opaque => None,
    }
}

impl Display for TypeText {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = |ty| Self(ty, self.1);
        match self.0.kind() {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Label => f.write_str("label"),
            TypeKind::Metadata => f.write_str("metadata"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Float(FloatKind::Half) => f.write_str("half"),
            TypeKind::Float(FloatKind::BFloat) => f.write_str("bfloat"),
            TypeKind::Float(FloatKind::Single) => f.write_str("float"),
            TypeKind::Float(FloatKind::Double) => f.write_str("double"),
            TypeKind::Pointer { address_space: space, pointee } => {
                match pointee_in(self.1, pointee) {
                    Some(pointee) => write!(f, "{}{}*", text(pointee), address_space(space)),
                    None => write!(f, "ptr{}", address_space(space)),
                }
            }
            TypeKind::Vector { element, lanes } => write!(f, "<{lanes} x {}>", text(element)),
            TypeKind::Array { element, len } => write!(f, "[{len} x {}]", text(element)),
            TypeKind::Named(name) | TypeKind::Struct { name: Some(name), .. } => {
                write!(f, "%{name}")
            }
            TypeKind::Struct { fields, packed, .. } => struct_body(fields, packed, self.1).fmt(f),
            TypeKind::Function { result, params, variadic } => {
                let rest = ellipsis(variadic, params.len());
                write!(f, "{} ({}{rest})", text(result), commas(params.iter().copied().map(text)))
            }
            TypeKind::Other(spelling) => f.write_str(spelling),
        }
    }
}

/// What ends a list of this many parameters.
pub(super) fn ellipsis(variadic: bool, params: usize) -> &'static str {
    match (variadic, params) {
        (false, _) => "",
        (true, 0) => "...",
        (true, _) => ", ...",
    }
}

/// ` addrspace(N)`, unless it is the default.
pub(super) fn address_space(space: u32) -> impl Display {
    from_fn(move |f| if space == 0 { Ok(()) } else { write!(f, " addrspace({space})") })
}

pub(super) fn struct_body(fields: &[Type], packed: bool, dialect: Dialect) -> impl Display {
    from_fn(move |f| {
        let (open, close) = if packed { ("<{", "}>") } else { ("{", "}") };
        let pad = if fields.is_empty() { "" } else { " " };
        let fields = commas(fields.iter().map(|&field| TypeText(field, dialect)));
        write!(f, "{open}{pad}{fields}{pad}{close}")
    })
}

/// A type as the suffix of an overloaded intrinsic spells it.
pub(super) fn mangle(ty: Type, dialect: Dialect) -> String {
    let all = |types: &[Type]| types.iter().map(|&ty| mangle(ty, dialect)).collect::<String>();
    match ty.kind() {
        TypeKind::Void => "isVoid".into(),
        TypeKind::Float(FloatKind::BFloat) => "bf16".into(),
        TypeKind::Float(kind) => format!("f{}", kind.bits()),
        TypeKind::Pointer { address_space, pointee } => {
            format!("p{address_space}{}", all(pointee_in(dialect, pointee).as_slice()))
        }
        TypeKind::Vector { element, lanes } => format!("v{lanes}{}", all(&[element])),
        TypeKind::Array { element, len } => format!("a{len}{}", all(&[element])),
        TypeKind::Named(name) | TypeKind::Struct { name: Some(name), .. } => {
            format!("s_{}s", name.trim_matches('"'))
        }
        TypeKind::Struct { fields, .. } => format!("sl_{}s", all(fields)),
        TypeKind::Function { result, params, variadic } => {
            format!("f_{}{}{}f", all(&[result]), all(params), if variadic { "vararg" } else { "" })
        }
        _ => ty.to_string(),
    }
}
