//! Metadata nodes, attachments and debug records.

use std::sync::Arc;

use smol_str::format_smolstr;

use super::{Failure, Name, Parser, Result, Token};
use crate::ir::{ConstantKind, DebugRecord, Metadata, Type, Value};

impl Parser<'_> {
    /// The operand of an argument of type `metadata`.
    pub(super) fn metadata_argument(&mut self) -> Result<Value> {
        let kind = ConstantKind::Metadata(Arc::new(self.metadata()?));
        Ok(self.function.constants.intern(Type::METADATA, kind))
    }

    fn metadata(&mut self) -> Result<Metadata> {
        let token = self.token;
        self.nested(|parser| match token {
            Token::MetadataId => {
                parser.note_node_use()?;
                parser.parsed(1, "a node").map(Metadata::Node)
            }
            Token::Bang if parser.peek() == Token::String => {
                parser.advance();
                Ok(Metadata::String(parser.string()?.into()))
            }
            Token::Bang | Token::MetadataName => parser.node(false),
            _ if parser.eat_text("distinct") => parser.node(true),
            _ if parser.eat_text("null") => Ok(Metadata::Null),
            _ => parser.typed_value().map(Metadata::Value),
        })
    }

    fn metadata_list(&mut self, open: &str, close: &str) -> Result<Vec<Metadata>> {
        self.expect(open)?;
        let mut operands = Vec::new();
        self.list(close, |parser| parser.metadata().map(|operand| operands.push(operand)))?;
        Ok(operands)
    }

    fn node(&mut self, distinct: bool) -> Result<Metadata> {
        if self.eat(Token::Bang) {
            Ok(Metadata::Tuple { distinct, operands: self.metadata_list("{", "}")? })
        } else if self.eat_text("!DIArgList") {
            self.metadata_list("(", ")").map(Metadata::ArgList)
        } else if self.token == Token::MetadataName && self.peek() == Token::OpenParen {
            let text = self.verbatim()?;
            Ok(Metadata::Other(if distinct { format_smolstr!("distinct {text}") } else { text }))
        } else {
            Err(self.expected("a metadata node"))
        }
    }

    /// Remembers that the current token, a node's number, needs a definition.
    pub(super) fn note_node_use(&mut self) -> Result<()> {
        let id = self.text[1..].parse().map_err(|_| self.expected("a smaller number"))?;
        if !self.module.metadata.contains_key(&id) {
            let span = self.span();
            self.awaited_nodes.entry(id).or_insert(span);
        }
        Ok(())
    }

    /// `!name !node`.
    pub(super) fn attachment(&mut self) -> Result<(Name, Metadata)> {
        let name = self.take(Token::MetadataName, "metadata such as `!dbg !0`")?[1..].into();
        match self.token {
            Token::MetadataId | Token::MetadataName | Token::Bang => Ok((name, self.metadata()?)),
            _ => Err(self.expected("a metadata node")),
        }
    }

    /// `#dbg_value(…)` and its kin.
    pub(super) fn debug_record(&mut self) -> Result<DebugRecord> {
        let kind = self.advance()[1..].into();
        Ok(DebugRecord { kind, operands: self.metadata_list("(", ")")? })
    }

    /// `!N = …`.
    pub(super) fn node_definition(&mut self) -> Result<()> {
        let span = self.span();
        let id = self.parsed(1, "a smaller number")?;
        self.expect("=")?;
        let distinct = self.eat_text("distinct");
        let node = self.node(distinct)?;
        self.awaited_nodes.remove(&id);
        match self.module.metadata.insert(id, node) {
            None => Ok(()),
            Some(_) => Err(Failure::invalid(span, format!("`!{id}` is defined twice"))),
        }
    }

    /// `!name = !{…}`.
    pub(super) fn named_metadata(&mut self) -> Result<()> {
        let name = self.advance()[1..].into();
        self.expect("=")?;
        self.expect("!")?;
        let operands = self.metadata_list("{", "}")?;
        self.module.named_metadata.entry(name).or_default().extend(operands);
        Ok(())
    }

    pub(super) fn finish_metadata(&self) -> Result<()> {
        match self.awaited_nodes.iter().min_by_key(|(_, span)| span.start) {
            None => Ok(()),
            Some((id, span)) => {
                Err(Failure::invalid(span.clone(), format!("unknown node `!{id}`")))
            }
        }
    }
}
