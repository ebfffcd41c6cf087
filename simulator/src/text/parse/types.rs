//! Types, and the definitions of named ones.
//!
//! A named struct carries its body, yet may be used before its definition. So each definition is
//! read shallowly, with names in place of bodies, and the bodies are filled in on first use.

use std::ops::Range;

use foldhash::HashMap;
use smallvec::SmallVec;

use super::{Failure, Name, Parser, Result, Token};
use crate::ir::{FloatKind, Type, TypeKind};

const MAX_INT_BITS: u32 = 1 << 16;
const MAX_LANES: u32 = 1 << 16;
const MAX_ABBREVIATED: usize = 256;
/// Bounds the work of anything that visits every field of a named type.
const MAX_FIELDS: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct NamedTypes {
    /// Each definition with names in place of bodies, and the offset of its name.
    shallow: HashMap<Name, (Type, usize)>,
    complete: HashMap<Name, (Type, Extent)>,
    /// The names that definitions mention, which must be defined by the end.
    mentioned: Vec<(Name, Range<usize>)>,
    in_definition: bool,
    read_ahead: bool,
}

/// How large a type is as a tree.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    fields: u64,
}

/// The type that one word stands for.
#[inline]
fn primitive(word: &str) -> Option<Type> {
    Some(match word {
        "i1" => Type::I1,
        "i8" => Type::I8,
        "i16" => Type::I16,
        "i32" => Type::I32,
        "i64" => Type::I64,
        "void" => Type::VOID,
        "half" => Type::HALF,
        "float" => Type::FLOAT,
        "double" => Type::DOUBLE,
        "bfloat" => Type::float(FloatKind::BFloat),
        "label" => Type::LABEL,
        "metadata" => Type::METADATA,
        "token" | "fp128" | "x86_fp80" | "ppc_fp128" | "x86_mmx" | "x86_amx" => {
            Type::new(TypeKind::Other(word))
        }
        _ => return None,
    })
}

#[inline]
fn is_int_type(word: &str) -> bool {
    matches!(word.as_bytes(), [b'i', b'0'..=b'9', ..])
}

impl Parser<'_> {
    /// Whether the current token is a word that starts a type.
    #[inline]
    pub(super) fn at_type_word(&self) -> bool {
        is_int_type(self.text)
            || matches!(self.text, "ptr" | "target")
            || primitive(self.text).is_some()
    }

    pub(super) fn ty(&mut self) -> Result<Type> {
        self.nested(|parser| {
            let mut ty = parser.base_type()?;
            loop {
                ty = match parser.token {
                    Token::Star => parser.pointer_to(ty)?,
                    Token::Word if parser.text == "addrspace" => parser.pointer_to(ty)?,
                    Token::OpenParen => parser.function_type(ty)?,
                    _ => return Ok(ty),
                };
                parser.deepen(1)?;
            }
        })
    }

    /// A type that memory or an aggregate can hold.
    pub(super) fn member_type(&mut self) -> Result<Type> {
        let start = self.start;
        let ty = self.ty()?;
        match ty.kind() {
            TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Function { .. } => {
                Err(Failure::invalid(self.since(start), format!("`{ty}` cannot be stored")))
            }
            _ => Ok(ty),
        }
    }

    #[inline]
    fn base_type(&mut self) -> Result<Type> {
        if let Some(ty) = primitive(self.text) {
            self.advance();
            return Ok(ty);
        }
        let token = self.token;
        match token {
            Token::OpenAngle => self.vector_or_packed_struct(),
            Token::OpenBrace => self.struct_type(false),
            Token::OpenSquare => {
                self.advance();
                let len = self.parsed(0, "the length of an array")?;
                self.expect("x")?;
                let element = self.member_type()?;
                self.expect("]")?;
                Ok(Type::new(TypeKind::Array { element, len }))
            }
            Token::Local => self.named_type(),
            _ if self.eat_text("ptr") => {
                let address_space = self.address_space()?;
                Ok(Type::new(TypeKind::Pointer { address_space, pointee: None }))
            }
            _ if self.text == "target" => Ok(Type::new(TypeKind::Other(&self.verbatim()?))),
            _ if is_int_type(self.text) => self.size(1, MAX_INT_BITS, "bits").map(Type::int),
            _ => Err(self.expected("a type")),
        }
    }

    #[inline]
    fn size(&mut self, skip: usize, limit: u32, unit: &str) -> Result<u32> {
        let span = self.span();
        let size: u64 = self.parsed(skip, "a type's size")?;
        if (1..=limit.into()).contains(&size) {
            Ok(size as u32)
        } else {
            Err(Failure::syntax(span, format!("only 1 to {limit} {unit} are supported")))
        }
    }

    fn vector_or_packed_struct(&mut self) -> Result<Type> {
        self.advance();
        let ty = if self.token == Token::OpenBrace {
            self.struct_type(true)?
        } else if self.text == "vscale" {
            return Err(Failure::syntax(self.span(), "scalable vectors are not supported"));
        } else {
            let lanes = self.size(0, MAX_LANES, "lanes")?;
            self.expect("x")?;
            let start = self.start;
            let element = self.ty()?;
            let (TypeKind::Int(_)
            | TypeKind::Float(_)
            | TypeKind::Pointer { .. }
            | TypeKind::Other(_)) = element.kind()
            else {
                let message = format!("a vector cannot hold `{element}`");
                return Err(Failure::invalid(self.since(start), message));
            };
            element.vector(lanes)
        };
        self.expect(">")?;
        Ok(ty)
    }

    fn struct_type(&mut self, packed: bool) -> Result<Type> {
        self.advance();
        let mut fields = SmallVec::<[Type; 8]>::new();
        self.list("}", |parser| parser.member_type().map(|field| fields.push(field)))?;
        Ok(Type::new(TypeKind::Struct { name: None, fields: &fields, packed }))
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        self.advance();
        let (mut params, mut variadic) = (SmallVec::<[Type; 8]>::new(), false);
        self.list(")", |parser| {
            variadic = parser.eat_ellipsis()?;
            if !variadic {
                params.push(parser.ty()?);
            }
            Ok(())
        })?;
        Ok(Type::new(TypeKind::Function { result, params: &params, variadic }))
    }

    /// Takes the `...` that ends a list of parameters.
    pub(super) fn eat_ellipsis(&mut self) -> Result<bool> {
        match self.eat_text("...") {
            true if self.token != Token::CloseParen => Err(self.expected("`)`")),
            found => Ok(found),
        }
    }

    /// An optional `addrspace(N)`.
    pub(super) fn address_space(&mut self) -> Result<u32> {
        if !self.eat_text("addrspace") {
            return Ok(0);
        }
        self.expect("(")?;
        let address_space = self.parsed(0, "the number of an address space")?;
        self.expect(")")?;
        Ok(address_space)
    }

    fn pointer_to(&mut self, pointee: Type) -> Result<Type> {
        if matches!(pointee, Type::VOID | Type::LABEL | Type::METADATA) {
            return Err(Failure::invalid(self.span(), format!("nothing can point to `{pointee}`")));
        }
        let address_space = self.address_space()?;
        self.expect("*")?;
        Ok(self.pointer_type(pointee, address_space))
    }

    /// A pointer in this module's dialect.
    pub(super) fn pointer_type(&self, pointee: Type, address_space: u32) -> Type {
        let pointee = (!self.opaque_pointers).then_some(pointee);
        Type::new(TypeKind::Pointer { address_space, pointee })
    }

    fn named_type(&mut self) -> Result<Type> {
        let span = self.span();
        let name = self.name(Token::Local, "a type")?;
        if !self.named_types.in_definition {
            return self.complete_named(&name, &span).map(|(ty, _)| ty);
        }
        let known = self.named_types.shallow.get(&name).map(|&(ty, _)| ty);
        let ty = known.map_or_else(|| Type::new(TypeKind::Named(&name)), Type::as_pointee);
        self.named_types.mentioned.push((name, span));
        Ok(ty)
    }

    /// `%name = type …`.
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let span = self.span();
        let name = self.name(Token::Local, "a name")?;
        self.expect("=")?;
        self.expect("type")?;
        self.named_types.in_definition = true;
        let ty = if self.eat_text("opaque") {
            Type::new(TypeKind::Named(&name))
        } else {
            let body = self.ty()?;
            match body.kind() {
                TypeKind::Struct { fields, packed, .. } => {
                    Type::new(TypeKind::Struct { name: Some(&name), fields, packed })
                }
                // Any other type is only abbreviated, and a chain of those must not nest unseen.
                _ if body.to_string().len() > MAX_ABBREVIATED => return Err(self.too_deep()),
                _ => body,
            }
        };
        self.named_types.in_definition = false;
        match self.named_types.shallow.insert(name.clone(), (ty, span.start)) {
            Some((_, first)) if first != span.start => {
                Err(Failure::invalid(span, format!("the type `%{name}` is defined twice")))
            }
            _ => Ok(()),
        }
    }

    /// Reads the definitions in the rest of the file, for a name that is used too early.
    fn read_types_ahead(&mut self) -> Result<()> {
        let (resume, previous_end) = (self.start, self.previous_end);
        let depth = std::mem::take(&mut self.depth);
        self.named_types.read_ahead = true;
        while self.token != Token::End {
            let start = self.start;
            if !self.eat(Token::Local) {
                self.advance();
            } else if self.eat(Token::Equals) && self.text == "type" {
                self.seek(start);
                self.type_definition()?;
            }
        }
        self.seek(resume);
        (self.previous_end, self.depth) = (previous_end, depth);
        Ok(())
    }

    fn complete_named(&mut self, name: &str, span: &Range<usize>) -> Result<(Type, Extent)> {
        if let Some(&known) = self.named_types.complete.get(name) {
            return Ok(known);
        }
        if !self.named_types.shallow.contains_key(name) && !self.named_types.read_ahead {
            self.read_types_ahead()?;
        }
        let Some(&(shallow, _)) = self.named_types.shallow.get(name) else {
            return Err(Failure::invalid(span.clone(), format!("unknown type `%{name}`")));
        };
        let complete = match shallow.kind() {
            TypeKind::Named(own) if own == name => (shallow, Extent::default()),
            _ => self.complete(shallow, span)?,
        };
        self.named_types.complete.insert(name.into(), complete);
        Ok(complete)
    }

    /// Puts bodies in place of the names that a type holds by value.
    fn complete(&mut self, ty: Type, span: &Range<usize>) -> Result<(Type, Extent)> {
        let too_large = || {
            let message = "this type contains itself, or is nested too deeply";
            Failure::invalid(span.clone(), message)
        };
        let outer = self.depth;
        self.deepen(1).map_err(|_| too_large())?;
        let mut extent = Extent::default();
        let mut part = |ty: Type| {
            let (ty, inner) = match ty.kind() {
                TypeKind::Named(name) => self.complete_named(name, span)?,
                _ => self.complete(ty, span)?,
            };
            extent.depth = extent.depth.max(inner.depth + 1);
            extent.fields += inner.fields + 1;
            Ok(ty)
        };
        let ty = match ty.kind() {
            TypeKind::Named(_) => part(ty)?,
            TypeKind::Array { element, len } => {
                Type::new(TypeKind::Array { element: part(element)?, len })
            }
            TypeKind::Struct { name, fields, packed } => {
                let fields = &fields.iter().copied().map(part).collect::<Result<Vec<_>>>()?;
                Type::new(TypeKind::Struct { name, fields, packed })
            }
            _ => ty,
        };
        self.depth = outer;
        if extent.depth > super::MAX_DEPTH || extent.fields > MAX_FIELDS {
            return Err(too_large());
        }
        Ok((ty, extent))
    }

    /// Checks the names that definitions mention, and gives the module its named types.
    pub(super) fn finish_types(&mut self) -> Result<()> {
        for (name, span) in std::mem::take(&mut self.named_types.mentioned) {
            self.complete_named(&name, &span)?;
        }
        let shallow = self.named_types.shallow.iter();
        let mut names: Vec<_> = shallow.map(|(name, &(_, at))| (at, name.clone())).collect();
        names.sort_unstable();
        for (at, name) in names {
            let (ty, _) = self.complete_named(&name, &(at..at + 1 + name.len()))?;
            if let TypeKind::Named(own) | TypeKind::Struct { name: Some(own), .. } = ty.kind()
                && own == name
            {
                self.module.types.insert(name, ty);
            }
        }
        Ok(())
    }
}
