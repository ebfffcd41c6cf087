//! Instructions that are only carried: their operands are real, and the rest is kept as text.

use std::fmt::Write;

use super::instruction::Draft;
use super::{Parser, Result, Token};
use crate::ir::{Carried, Flags, Op, Template, Type, TypeKind};

impl Parser<'_> {
    /// Reads, or reads again, the instruction whose first keyword is at `start`.
    pub(super) fn carried(&mut self, kind: Carried, start: usize, draft: &mut Draft) -> Result<()> {
        self.seek(start);
        let records = std::mem::take(&mut draft.annotations.records);
        *draft = Draft::default();
        draft.annotations.records = records;
        let mut template = String::from(self.advance());
        let (mut open, mut types_read) = (0usize, 0);
        while open > 0 || !self.at_carried_end(&template) {
            if self.start > self.previous_end {
                template.push(' ');
            }
            if self.at_carried_type() {
                self.carried_type(kind, types_read, &mut template, draft)?;
                types_read += 1;
                continue;
            }
            match self.token {
                // The pad after `within` or `from` has no type before it.
                Token::Local => {
                    draft.operands.push(self.local(None)?);
                    template.push(Template::OPERAND);
                    continue;
                }
                Token::Word => {
                    template.push_str(&self.verbatim()?);
                    continue;
                }
                Token::OpenParen | Token::OpenSquare => open += 1,
                Token::CloseParen | Token::CloseSquare if open > 0 => open -= 1,
                Token::Comma
                | Token::Number
                | Token::String
                | Token::Equals
                | Token::AttributeGroup => {}
                _ => return Err(self.expected(&format!("the rest of the `{}`", kind.name()))),
            }
            template.push_str(self.advance());
        }
        let stored = draft.operands.get(1).map_or(Type::VOID, |&v| self.function.type_of(v));
        draft.ty = match kind {
            Carried::AtomicRmw => stored,
            Carried::CmpXchg => Type::structure(&[stored, Type::I1]),
            Carried::CatchPad | Carried::CleanupPad | Carried::CatchSwitch => {
                Type::new(TypeKind::Other("token"))
            }
            _ => draft.ty,
        };
        (draft.op, draft.flags) = (Op::Carried(kind, Template::new(&template)), Flags::empty());
        Ok(())
    }

    fn at_carried_end(&self, template: &str) -> bool {
        match self.token {
            Token::End | Token::CloseBrace => true,
            Token::Comma => self.peek() == Token::MetadataName,
            _ if matches!(self.text, "to" | "unwind" | "catch" | "cleanup" | "filter") => false,
            _ => self.starts_line() && !template.ends_with(','),
        }
    }

    fn at_carried_type(&self) -> bool {
        match self.token {
            Token::Word => self.at_type_word(),
            Token::OpenSquare => self.peek() == Token::Number,
            Token::OpenAngle | Token::OpenBrace => true,
            Token::Local => {
                let before = &self.source[..self.previous_end];
                !before.ends_with("within") && !before.ends_with("from")
            }
            _ => false,
        }
    }

    /// A type, and the operand that follows it if it is not the result's.
    fn carried_type(
        &mut self,
        kind: Carried,
        types_read: usize,
        template: &mut String,
        draft: &mut Draft,
    ) -> Result<()> {
        let ty = self.ty()?;
        match (kind, types_read) {
            (Carried::AtomicLoad | Carried::LandingPad, 0) | (Carried::VaArg, 1) => {
                draft.ty = ty;
                template.push(Template::RESULT_TYPE);
                return Ok(());
            }
            (Carried::BundledCall | Carried::Invoke | Carried::CallBr, 0) => {
                if let TypeKind::Function { result, .. } = ty.kind() {
                    draft.ty = result;
                    write!(template, "{ty}").expect("a string takes any text");
                } else {
                    draft.ty = ty;
                    template.push(Template::RESULT_TYPE);
                }
                draft.operands.push(self.callee()?);
            }
            _ => {
                template.push(Template::OPERAND_TYPE);
                let start = self.previous_end;
                self.attributes()?;
                template.push_str(&self.source[self.since(start)]);
                draft.operands.push(self.value(ty)?);
            }
        }
        template.extend([' ', Template::OPERAND]);
        Ok(())
    }
}
