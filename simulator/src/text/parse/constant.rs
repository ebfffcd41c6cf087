//! Operands: locals, constants and constant expressions.

use smallvec::SmallVec;

use super::instruction::opcode;
use super::{Failure, Parser, Result, Token};
use crate::ir::{ConstantKind, Lane, Op, Type, TypeKind, Value};
use crate::text::{name, number};

/// `undef`, `poison`, or a literal number of at most 64 bits.
#[inline]
fn lane(text: &str, ty: TypeKind<'_>) -> Option<Lane> {
    let number = match ty {
        TypeKind::Int(..=64) => number::parse_integer(text),
        TypeKind::Float(kind) => number::parse_float(text, kind),
        _ => None,
    };
    number.map(Lane::Bits).or(match (text, ty) {
        ("undef", _) => Some(Lane::Undef),
        ("poison", _) => Some(Lane::Poison),
        ("true", TypeKind::Int(1)) => Some(Lane::Bits(1)),
        ("false", TypeKind::Int(1)) => Some(Lane::Bits(0)),
        _ => None,
    })
}

/// The lanes of a vector constant that is spaced as LLVM prints it, and the length of its text
/// from just after the `<`. Such constants are much of a module, so they bypass the lexer.
fn printed_lanes(text: &str, element: Type) -> Option<(SmallVec<Lane, 32>, usize)> {
    let bytes = text.as_bytes();
    let prefix = &bytes[..=bytes.iter().take(8).position(|&byte| byte == b' ')?];
    super::types::primitive(&text[..prefix.len() - 1]).filter(|&ty| ty == element)?;
    let (mut lanes, mut at, kind) = (SmallVec::new(), 0, element.kind());
    loop {
        prefix.iter().zip(bytes.get(at..)?).all(|(a, b)| a == b).then_some(())?;
        let start = at + prefix.len();
        let end =
            start + bytes.get(start..)?.iter().position(|byte| matches!(byte, b',' | b'>'))?;
        lanes.push(lane(&text[start..end], kind)?);
        match bytes[end..] {
            [b',', b' ', ..] => at = end + 2,
            [b'>', ..] => return Some((lanes, end + 1)),
            _ => return None,
        }
    }
}

impl Parser<'_> {
    /// A type and an operand of that type.
    #[inline]
    pub(super) fn typed_value(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.value(ty)
    }

    #[inline]
    pub(super) fn value(&mut self, ty: Type) -> Result<Value> {
        match (self.token, ty) {
            (_, Type::METADATA) => self.metadata_argument(),
            (_, Type::VOID) => Err(Failure::invalid(self.span(), "an operand cannot be `void`")),
            (Token::Local, _) => self.local(Some(ty)),
            _ => self.constant(ty),
        }
    }

    pub(super) fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    /// Whether the current token is a word that starts a constant.
    pub(super) fn at_constant_word(&self) -> bool {
        matches!(
            self.text,
            "true"
                | "false"
                | "null"
                | "none"
                | "undef"
                | "poison"
                | "zeroinitializer"
                | "splat"
                | "c"
                | "asm"
                | "blockaddress"
                | "dso_local_equivalent"
                | "no_cfi"
                | "ptrauth"
        ) || self.text.get(1..3) == Some("0x")
            || opcode(self.text).is_some()
    }

    pub(super) fn constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.start;
        let value = match ty.kind() {
            TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Function { .. } => {
                return Err(self.not_a_constant(ty));
            }
            kind => match lane(self.text, kind).inspect(|_| _ = self.advance()) {
                Some(Lane::Bits(bits)) => return Ok(self.function.constants.splat(ty, bits)),
                Some(Lane::Undef) => return Ok(Value::Undef(ty)),
                Some(Lane::Poison) => return Ok(Value::Poison(ty)),
                None => self.nested(|parser| parser.compound_constant(ty))?,
            },
        };
        self.check_type(start, self.function.type_of(value), ty)?;
        Ok(value)
    }

    #[inline]
    fn check_type(&self, start: usize, found: Type, wanted: Type) -> Result<()> {
        if found == wanted {
            return Ok(());
        }
        let message = format!("expected a constant of type `{wanted}`, found one of `{found}`");
        Err(Failure::invalid(self.since(start), message))
    }

    #[cold]
    fn not_a_constant(&self, ty: Type) -> Box<Failure> {
        if self.token == Token::Number && self.text.contains(['.', 'x']) && ty.is_float() {
            let message = format!("`{:.40}` is not exactly a `{ty}`", self.text);
            return Failure::syntax(self.span(), message);
        }
        self.expected(&format!("a value of type `{ty}`"))
    }

    fn compound_constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.start;
        let kind = match (self.token, self.text, ty.kind()) {
            (_, "zeroinitializer", _) | (_, "null", TypeKind::Pointer { .. }) => {
                self.advance();
                return Ok(self.function.constants.zero(ty));
            }
            (Token::OpenAngle, _, TypeKind::Vector { .. }) => return self.vector_constant(ty),
            (Token::OpenSquare, _, TypeKind::Array { .. }) => return self.aggregate(ty, "]"),
            (Token::OpenBrace, _, TypeKind::Struct { packed: false, .. }) => {
                return self.aggregate(ty, "}");
            }
            (Token::OpenAngle, _, TypeKind::Struct { packed: true, .. })
                if self.peek() == Token::OpenBrace =>
            {
                self.advance();
                let value = self.aggregate(ty, "}")?;
                return self.expect(">").map(|()| value);
            }
            (_, "splat", TypeKind::Vector { .. }) => return self.splat(ty),
            (Token::Global, _, TypeKind::Pointer { .. }) => {
                ConstantKind::Symbol(self.name(Token::Global, "a name")?)
            }
            (_, "c", TypeKind::Array { .. }) => {
                self.advance();
                let bytes = name::unescape(self.string()?);
                let found = TypeKind::Array { element: Type::I8, len: bytes.len() as u64 };
                self.check_type(start, Type::new(found), ty)?;
                ConstantKind::Bytes(bytes.into())
            }
            (Token::Number, text, TypeKind::Int(bits @ 65..)) => {
                let bytes = number::parse_wide_integer(text, bits);
                let bytes = bytes.ok_or_else(|| self.not_a_constant(ty))?;
                self.advance();
                if bytes.iter().all(|&byte| byte == 0) {
                    return Ok(Value::Zero(ty));
                }
                ConstantKind::Bytes(bytes.into())
            }
            (Token::Number, ..) | (_, "none", _) if matches!(ty.kind(), TypeKind::Other(_)) => {
                ConstantKind::Other(self.advance().into())
            }
            (_, "blockaddress" | "ptrauth", TypeKind::Pointer { .. }) => {
                ConstantKind::Other(self.verbatim()?)
            }
            (_, "dso_local_equivalent" | "no_cfi", TypeKind::Pointer { .. }) => {
                self.advance();
                self.take(Token::Global, "the name of a function")?;
                ConstantKind::Other(self.source[self.since(start)].into())
            }
            _ => return self.expression(ty),
        };
        Ok(self.function.constants.intern(ty, kind))
    }

    fn check_count(&self, start: usize, found: usize, wanted: u64, ty: Type) -> Result<()> {
        if found as u64 == wanted {
            return Ok(());
        }
        let message = format!("`{ty}` has {wanted} elements, but this constant has {found}");
        Err(Failure::invalid(self.since(start), message))
    }

    fn vector_constant(&mut self, ty: Type) -> Result<Value> {
        let start = self.start;
        let plain = printed_lanes(&self.source[start + 1..], ty.element());
        let Some((lanes, length)) = plain.filter(|_| ty.lane_bits().is_some()) else {
            return self.aggregate(ty, ">");
        };
        self.seek(start + 1 + length);
        self.check_count(start, lanes.len(), ty.lanes().into(), ty)?;
        Ok(self.function.constants.from_lanes(ty, lanes))
    }

    fn aggregate(&mut self, ty: Type, close: &str) -> Result<Value> {
        let start = self.start;
        self.advance();
        let mut members = Vec::new();
        self.list(close, |parser| {
            let (start, found) = (parser.start, parser.ty()?);
            let wanted = ty.is_vector().then(|| ty.element()).or(ty.member(members.len() as u64));
            parser.check_type(start, found, wanted.unwrap_or(found))?;
            parser.constant(found).map(|member| members.push(member))
        })?;
        let count = if ty.is_vector() { ty.lanes().into() } else { ty.member_count() };
        self.check_count(start, members.len(), count, ty)?;
        Ok(self.function.constants.aggregate(ty, &members))
    }

    fn splat(&mut self, ty: Type) -> Result<Value> {
        self.advance();
        self.expect("(")?;
        let (start, lane) = (self.start, self.typed_constant()?);
        self.check_type(start, self.function.type_of(lane), ty.element())?;
        self.expect(")")?;
        Ok(self.function.constants.aggregate(ty, &vec![lane; ty.lanes() as usize]))
    }

    /// A constant expression. A cast has the type that it names, and any other has `ty`.
    pub(super) fn expression(&mut self, mut ty: Type) -> Result<Value> {
        let Some(op) = opcode(self.text).filter(|op| op.can_be_constant()) else {
            return Err(self.not_a_constant(ty));
        };
        self.advance();
        let flags = self.flags();
        let mut op = self.predicate(op)?;
        if self.text == "inrange" {
            self.verbatim()?;
        }
        self.expect("(")?;
        if let Op::GetElementPtr { source } = &mut op {
            *source = self.ty()?;
            self.expect(",")?;
        }
        let mut operands = Vec::new();
        self.list(")", |parser| {
            parser.eat_text("inrange");
            let is_index = parser.token == Token::Number;
            operands.push(if is_index {
                parser.member_index()?
            } else {
                parser.typed_constant()?
            });
            if let Op::Cast(_) = op {
                parser.expect("to")?;
                ty = parser.ty()?;
            }
            Ok(())
        })?;
        Ok(self.function.constants.intern(ty, ConstantKind::Expr(op, flags, operands.into())))
    }

    /// An index of `extractvalue` or `insertvalue`.
    pub(super) fn member_index(&mut self) -> Result<Value> {
        self.parsed(0, "an index").map(|index: u32| Value::i32(index as i32))
    }
}
