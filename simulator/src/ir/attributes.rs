//! Attributes and metadata: kept for the round trip, and read where they change meaning.

use smol_str::SmolStr;

use super::{Name, Type, Value};

/// One attribute, or a keyword that stands among them (linkage, calling convention, `tail`).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// As LLVM prints it: `noundef`, `align 16`, `range(i32 0, 5)`, `"key"="value"`.
    Text(SmolStr),
    /// One that holds a type, such as `byval(%T)`.
    Typed(SmolStr, Type),
    /// `#N`: everything in that group of the module.
    Group(u32),
}

impl Attribute {
    /// Whether a global has an attribute of this name among its properties, which take commas.
    pub(crate) fn is_symbol_property(name: &str) -> bool {
        ["section", "partition", "code_model", "comdat", "no_sanitize_", "sanitize_"]
            .iter()
            .any(|start| name.starts_with(start))
    }

    /// The name and the argument, without quotes or brackets: `align 16` is `("align", "16")`.
    pub fn parts(&self) -> (&str, &str) {
        match self {
            Self::Text(text) => {
                if let Some(quoted) = text.strip_prefix('"') {
                    let (key, rest) = quoted.split_once('"').unwrap_or((quoted, ""));
                    (key, rest.trim_start_matches('=').trim_matches('"'))
                } else if let Some((name, rest)) = text.split_once('(') {
                    (name, rest.strip_suffix(')').unwrap_or(rest))
                } else {
                    text.split_once([' ', '=']).unwrap_or((text, ""))
                }
            }
            Self::Typed(name, _) => (name, ""),
            Self::Group(_) => ("", ""),
        }
    }
}

impl From<&str> for Attribute {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// Attributes in the order written. [`super::Module::attribute`] searches them, groups included.
pub type Attributes = Vec<Attribute>;

/// A metadata operand or node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    /// `null`.
    Null,
    /// `!N`.
    Node(u32),
    /// `!"…"`, as spelled between the quotes.
    String(SmolStr),
    /// A constant: of the module's pool in the module's nodes, else of the function's. Debug
    /// information may also name a local value, which does not count as a use of it.
    Value(Value),
    /// `!{…}`.
    Tuple {
        /// Whether it is marked `distinct`.
        distinct: bool,
        /// Its operands.
        operands: Vec<Metadata>,
    },
    /// `!DIArgList(…)`.
    ArgList(Vec<Metadata>),
    /// Any other node, such as `!DILocation(…)`, as spelled.
    Other(SmolStr),
}

/// A line such as `#dbg_value(…)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DebugRecord {
    /// The word after the `#`.
    pub kind: SmolStr,
    /// What stands between the brackets.
    pub operands: Vec<Metadata>,
}

/// What decorates an instruction or a function's header. Most instructions have none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Annotations {
    /// What precedes the result type: `tail`, linkage, calling convention, result attributes.
    pub leading: Attributes,
    /// The attributes of a call's arguments, by position; it may be shorter than they are.
    pub arguments: Vec<Attributes>,
    /// What follows the arguments: function attributes, section and the like.
    pub trailing: Attributes,
    /// Attachments such as `!range !3`.
    pub metadata: Vec<(Name, Metadata)>,
    /// The function type that a call to a variadic function spells out.
    pub signature: Option<Type>,
    /// The debug records just before an instruction.
    pub records: Vec<DebugRecord>,
}
