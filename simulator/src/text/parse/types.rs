//! Types.

use smallvec::SmallVec;

use super::{Failure, Parser, Result, Token};
use crate::ir::{FloatKind, Type, TypeKind};
use crate::text::number;

const MAX_INT_BITS: u32 = 1 << 16;
const MAX_LANES: u32 = 1 << 16;

/// The type that one word stands for.
#[inline]
pub(super) fn primitive(word: &str) -> Option<Type> {
    Some(match word.as_bytes() {
        b"i1" => Type::I1,
        b"i8" => Type::I8,
        b"i16" => Type::I16,
        b"i32" => Type::I32,
        b"i64" => Type::I64,
        b"void" => Type::VOID,
        b"half" => Type::HALF,
        b"float" => Type::FLOAT,
        b"double" => Type::DOUBLE,
        b"bfloat" => Type::float(FloatKind::BFloat),
        b"label" => Type::LABEL,
        b"metadata" => Type::METADATA,
        b"token" | b"fp128" | b"x86_fp80" | b"ppc_fp128" | b"x86_mmx" | b"x86_amx" => {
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
        if self.token == Token::Word
            && let Some(ty) = primitive(self.text)
        {
            self.advance();
            return Ok(ty);
        }
        let token = self.token;
        match token {
            Token::OpenAngle => {
                self.familiar_vector().map_or_else(|| self.vector_or_packed_struct(), Ok)
            }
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
            let failure = if size == 0 { Failure::syntax } else { Failure::unsupported };
            Err(failure(span, format!("only 1 to {limit} {unit} are supported")))
        }
    }

    /// Takes a vector of a primitive type that is spaced as LLVM prints it. Nearly every operand
    /// has one, so it bypasses the lexer.
    #[inline]
    fn familiar_vector(&mut self) -> Option<Type> {
        let text = &self.source[self.start + 1..];
        let bytes = text.as_bytes();
        let digits = bytes.iter().take(5).position(|byte| !byte.is_ascii_digit())?;
        let [b' ', b'x', b' ', rest @ ..] = &bytes[digits..] else { return None };
        let end = digits + 3 + rest.iter().take(7).position(|&byte| byte == b'>')?;
        let element = primitive(&text[digits + 3..end]).filter(|ty| ty.lane_bits().is_some())?;
        let lanes = number::parse_integer(&text[..digits]).filter(|&lanes| lanes > 0)?;
        self.seek(self.start + end + 2);
        Some(element.vector(lanes as u32))
    }

    fn vector_or_packed_struct(&mut self) -> Result<Type> {
        self.advance();
        let ty = if self.token == Token::OpenBrace {
            self.struct_type(true)?
        } else if self.text == "vscale" {
            return Err(Failure::unsupported(self.span(), "scalable vectors are not supported"));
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
        let mut fields = SmallVec::<Type, 8>::new();
        self.list("}", |parser| parser.member_type().map(|field| fields.push(field)))?;
        Ok(Type::new(TypeKind::Struct { name: None, fields: &fields, packed }))
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        self.advance();
        let (mut params, mut variadic) = (SmallVec::<Type, 8>::new(), false);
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
}
