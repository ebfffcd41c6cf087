//! Attributes, and the keywords that stand among them.
//!
//! Any word that cannot be something else is an attribute, so that no list of them goes stale.

use smol_str::format_smolstr;

use super::{Failure, Parser, Result, Token};
use crate::ir::{Align, Attribute, Attributes};

impl Parser<'_> {
    /// Attributes that something must follow, such as a type, a value or a body.
    #[inline]
    pub(super) fn attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::new();
        while self.at_attribute() {
            attributes.push(self.attribute()?);
        }
        Ok(attributes)
    }

    /// Attributes that may end a line. A word on the next is taken to start something else.
    #[inline]
    pub(super) fn final_attributes(&mut self) -> Result<Attributes> {
        let mut attributes = Attributes::new();
        while !(self.token == Token::Word && self.starts_line()) && self.at_attribute() {
            attributes.push(self.attribute()?);
        }
        Ok(attributes)
    }

    #[inline]
    fn at_attribute(&self) -> bool {
        match self.token {
            Token::AttributeGroup | Token::String => true,
            Token::Word => !(self.at_type_word() || self.at_constant_word() || self.at_keyword()),
            _ => false,
        }
    }

    fn at_keyword(&self) -> bool {
        matches!(
            self.text,
            "global"
                | "constant"
                | "alias"
                | "ifunc"
                | "define"
                | "declare"
                | "attributes"
                | "tail"
                | "..."
        )
    }

    pub(super) fn attribute(&mut self) -> Result<Attribute> {
        let (start, word) = (self.start, self.text);
        let text = match (self.token, word) {
            (Token::AttributeGroup, _) => {
                return self.parsed(1, "an attribute group").map(Attribute::Group);
            }
            (_, "byval" | "byref" | "sret" | "inalloca" | "preallocated" | "elementtype")
                if self.peek() == Token::OpenParen =>
            {
                self.advance();
                self.advance();
                let ty = self.ty()?;
                return self.expect(")").map(|()| Attribute::Typed(word.into(), ty));
            }
            (_, "align") if self.peek() == Token::Number => {
                self.advance();
                format_smolstr!("align {}", self.alignment()?.bytes())
            }
            (_, "cc" | "section" | "partition" | "gc" | "code_model") => {
                self.advance();
                let argument = if word == "cc" { Token::Number } else { Token::String };
                format_smolstr!("{word} {}", self.take(argument, "its argument")?)
            }
            (_, "personality" | "prefix" | "prologue") => {
                self.advance();
                self.typed_constant()?;
                self.source[self.since(start)].into()
            }
            (Token::Word | Token::String, _) => {
                let key = self.verbatim()?;
                if !self.eat(Token::Equals) {
                    key
                } else if matches!(self.token, Token::String | Token::Number) {
                    format_smolstr!("{key}={}", self.advance())
                } else {
                    return Err(self.expected("the value of an attribute"));
                }
            }
            _ => return Err(self.expected("an attribute")),
        };
        Ok(Attribute::Text(text))
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<Align> {
        let span = self.span();
        let align = Align::new(self.parsed(0, "an alignment")?).filter(|a| a.bytes() <= 1 << 32);
        align.ok_or_else(|| Failure::invalid(span, "an alignment is a power of two, up to 2^32"))
    }

    /// `attributes #N = { … }`.
    pub(super) fn attribute_group(&mut self) -> Result<()> {
        if self.token != Token::AttributeGroup {
            return Err(self.expected("a group such as `#0`"));
        }
        let group = self.parsed(1, "a smaller number")?;
        self.expect("=")?;
        self.expect("{")?;
        let attributes = self.attributes()?;
        self.module.attribute_groups.entry(group).or_default().extend(attributes);
        self.expect("}")
    }
}
