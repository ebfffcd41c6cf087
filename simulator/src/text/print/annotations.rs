//! Attributes and metadata.

use std::fmt::{self, Display, Formatter, from_fn};

use super::commas;
use super::constant::Scope;
use crate::ir::{Align, Annotations, Attribute, Metadata, Name, Value};

/// `, align N`, if there is one.
pub(super) fn alignment(align: Option<Align>) -> impl Display {
    from_fn(move |f| align.map_or(Ok(()), |align| write!(f, ", align {}", align.bytes())))
}

impl Scope<'_> {
    /// Each attribute after a space.
    pub fn after<'i>(self, all: impl IntoIterator<Item = &'i Attribute> + Clone) -> impl Display {
        from_fn(move |f| {
            all.clone().into_iter().try_for_each(|attribute| match attribute {
                Attribute::Text(text) => write!(f, " {text}"),
                Attribute::Typed(name, ty) => write!(f, " {name}({})", self.ty(*ty)),
                Attribute::Group(group) => write!(f, " #{group}"),
            })
        })
    }

    /// Each attachment after `separator`.
    pub fn attachments(self, separator: &str, all: &[(Name, Metadata)]) -> impl Display {
        from_fn(move |f| {
            all.iter().try_for_each(|(name, node)| {
                write!(f, "{separator}!{name} {}", self.metadata(node))
            })
        })
    }

    /// What ends a variable or an alias: properties after commas, then attributes.
    pub fn symbol_properties(
        self,
        f: &mut Formatter<'_>,
        annotations: &Annotations,
        align: Option<Align>,
    ) -> fmt::Result {
        let is_property = |it: &&Attribute| matches!(it, Attribute::Text(text) if Attribute::is_symbol_property(text));
        for property in annotations.trailing.iter().filter(is_property) {
            write!(f, ",{}", self.after([property]))?;
        }
        let attributes = self.after(annotations.trailing.iter().filter(|it| !is_property(it)));
        let attachments = self.attachments(", ", &annotations.metadata);
        write!(f, "{}{attachments}{attributes}", alignment(align))
    }

    pub fn metadata_list(self, operands: &[Metadata]) -> impl Display {
        commas(operands.iter().map(move |operand| self.metadata(operand)))
    }

    pub fn metadata(self, metadata: &Metadata) -> impl Display {
        from_fn(move |f| self.write_metadata(f, metadata))
    }

    fn write_metadata(self, f: &mut Formatter<'_>, metadata: &Metadata) -> fmt::Result {
        match metadata {
            Metadata::Null => f.write_str("null"),
            Metadata::Node(id) => write!(f, "!{id}"),
            Metadata::String(text) => write!(f, "!\"{text}\""),
            // Debug information does not keep a value alive, so the value may have gone.
            &Metadata::Value(value) if self.is_gone(value) => {
                let ty = if let Value::Inst(_) = value {
                    self.type_of(value)
                } else {
                    crate::ir::Type::I1
                };
                self.typed(Value::Undef(ty)).fmt(f)
            }
            &Metadata::Value(value) => self.typed(value).fmt(f),
            Metadata::Tuple { distinct, operands } => {
                let distinct = if *distinct { "distinct " } else { "" };
                write!(f, "{distinct}!{{{}}}", self.metadata_list(operands))
            }
            Metadata::ArgList(operands) => {
                write!(f, "!DIArgList({})", self.metadata_list(operands))
            }
            Metadata::Other(text) => f.write_str(text),
        }
    }

    fn is_gone(self, value: Value) -> bool {
        !value.is_constant() && self.locals.and_then(|locals| locals.name(value)).is_none()
    }
}
