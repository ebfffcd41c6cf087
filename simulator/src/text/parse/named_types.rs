//! Named types.
//!
//! A named struct carries its body, yet may be used before its definition. So each definition is
//! read shallowly, with names in place of bodies, and the bodies are filled in on first use.

use std::ops::Range;

use foldhash::HashMap;

use super::{Failure, Name, Parser, Result, Token};
use crate::ir::{Type, TypeKind};

/// The longest spelling of a type other than a struct that may be given a name.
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

impl Parser<'_> {
    pub(super) fn named_type(&mut self) -> Result<Type> {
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
