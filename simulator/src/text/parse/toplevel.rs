//! The items of a module, other than functions and metadata.

use std::ops::Range;

use smol_str::format_smolstr;

use super::{Failure, Name, Parser, Result, SymbolPlace, Token};
use crate::ir::{Alias, Align, Annotations, Attribute, Global, LayoutError, Type};

impl Parser<'_> {
    pub(super) fn item(&mut self) -> Result<()> {
        let token = self.token;
        match token {
            Token::Local => self.type_definition(),
            Token::Global => self.variable_or_alias(),
            Token::MetadataId => self.node_definition(),
            Token::MetadataName => self.named_metadata(),
            Token::SummaryId => self.skip_summary(),
            Token::Word if self.text.starts_with('$') => self.comdat(),
            _ if self.eat_text("define") => self.function(true),
            _ if self.eat_text("declare") => self.function(false),
            _ if self.eat_text("attributes") => self.attribute_group(),
            _ if self.eat_text("target") => self.target(),
            _ if self.eat_text("source_filename") => {
                self.expect("=")?;
                self.module.source_filename = Some(self.string()?.into());
                Ok(())
            }
            _ if self.eat_text("module") => {
                self.expect("asm")?;
                let line = format_smolstr!("module asm \"{}\"", self.string()?);
                self.module.directives.push(line);
                Ok(())
            }
            _ if self.text.starts_with("uselistorder") => self.skip_use_list_order(),
            _ => Err(self.expected("a function, a global, a type, attributes or metadata")),
        }
    }

    fn target(&mut self) -> Result<()> {
        let is_triple = self.eat_text("triple");
        if !is_triple {
            self.expect("datalayout")?;
        }
        self.expect("=")?;
        let (span, text) = (self.span(), self.string()?);
        if is_triple {
            self.module.triple = Some(text.into());
        } else {
            let malformed = |error: LayoutError| Failure::syntax(span, error.to_string());
            self.module.layout = text.parse().map_err(malformed)?;
        }
        Ok(())
    }

    fn comdat(&mut self) -> Result<()> {
        let word = self.advance();
        let quoted = if self.token == Token::String { self.advance() } else { "" };
        self.expect("=")?;
        self.expect("comdat")?;
        let kind = self.take(Token::Word, "a kind of comdat")?;
        self.module.directives.push(format_smolstr!("{word}{quoted} = comdat {kind}"));
        Ok(())
    }

    fn skip_summary(&mut self) -> Result<()> {
        self.advance();
        self.expect("=")?;
        self.verbatim()?;
        self.eat(Token::Number);
        Ok(())
    }

    /// An order of uses means nothing once a module is edited.
    pub(super) fn skip_use_list_order(&mut self) -> Result<()> {
        if self.advance() == "uselistorder" {
            self.typed_value()?;
        }
        while matches!(self.token, Token::Global | Token::Local | Token::Comma) {
            self.advance();
        }
        self.expect("{")?;
        self.list("}", |parser| parser.take(Token::Number, "an index").map(drop))
    }

    /// Claims a name that variables, aliases and functions share.
    pub(super) fn define_symbol(&mut self, name: &Name, span: Range<usize>) -> Result<()> {
        let place = SymbolPlace { name: span.clone(), insts: Vec::new() };
        match self.places.0.insert(name.clone(), place) {
            None => Ok(()),
            Some(_) => Err(Failure::invalid(span, format!("`@{name}` is defined twice"))),
        }
    }

    fn variable_or_alias(&mut self) -> Result<()> {
        let span = self.span();
        let name = self.name(Token::Global, "a name")?;
        self.define_symbol(&name, span.clone())?;
        self.expect("=")?;
        let mut annotations = Annotations { leading: self.attributes()?, ..Annotations::default() };
        if let "alias" | "ifunc" = self.text {
            annotations.leading.push(self.advance().into());
            return self.alias(name, annotations);
        }
        let constant = self.eat_text("constant");
        if !constant {
            self.expect("global")?;
        }
        let has = |word| self.module.attribute(&annotations.leading, word);
        let is_external = has("external").or(has("extern_weak")).is_some();
        let address_space = has("addrspace").map_or(Ok(0), |number| number.trim().parse());
        let address_space =
            address_space.map_err(|_| Failure::syntax(span, "an address space is a number"))?;
        annotations.leading.retain(|attribute| attribute.parts().0 != "addrspace");
        let ty = self.member_type()?;
        let initializer = if is_external { None } else { Some(self.constant(ty)?) };
        let align = self.symbol_properties(&mut annotations)?;
        let global = Global { ty, address_space, constant, initializer, align, annotations };
        self.module.globals.insert(name, global);
        Ok(())
    }

    fn alias(&mut self, name: Name, mut annotations: Annotations) -> Result<()> {
        let ty = self.ty()?;
        self.expect(",")?;
        let target = if self.token == Token::Word && self.at_constant_word() {
            // LLVM leaves out the type of an expression here.
            self.expression(if self.opaque_pointers { Type::PTR } else { ty.pointer(0) })?
        } else {
            self.typed_constant()?
        };
        self.symbol_properties(&mut annotations)?;
        self.module.aliases.insert(name, Alias { ty, target, annotations });
        Ok(())
    }

    fn symbol_properties(&mut self, annotations: &mut Annotations) -> Result<Option<Align>> {
        let mut align = None;
        while self.eat(Token::Comma) {
            if self.token == Token::MetadataName {
                annotations.metadata.push(self.attachment()?);
            } else if self.eat_text("align") {
                align = Some(self.alignment()?);
            } else if Attribute::is_symbol_property(self.text) {
                annotations.trailing.push(self.attribute()?);
            } else {
                return Err(self.expected("a property of a global, such as `align` or `section`"));
            }
        }
        annotations.trailing.extend(self.final_attributes()?);
        Ok(align)
    }
}
