//! The program as the log has shown it so far.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};

use super::kernels::{self, Kernels};
use super::standalone::{NOT_SHOWN, make_standalone, same_claims};
use crate::ir::{Attribute, Function, Global, IspcOptions, Module, Name, NameMap};
use crate::text::{self, Cause, ParseError};

/// The last module that was dumped, with each function as it was last dumped.
#[derive(Default)]
pub(super) struct Snapshot {
    /// Standalone, and not verified: it may lack what its functions name.
    pub module: Module,
    /// Whether a module was ever dumped.
    pub is_whole: bool,
    pub kernels: Kernels,
    pub ispc: Option<IspcOptions>,
    /// The line that defines each named type.
    types: HashMap<String, String>,
}

/// Why a dump tells nothing.
#[derive(Debug)]
pub(super) enum Unreadable {
    /// The compiler printed all of it, and it breaks this rule of the IR.
    Invalid(String),
    /// It may be the log's fault, or ours.
    Garbled(String),
}

impl Unreadable {
    fn of(error: &ParseError, text: &str) -> Self {
        let mut rest = text.lines().skip(error.line().saturating_sub(1));
        let line = rest.next().unwrap_or("");
        let reason = format!("{}, at `{:.200}`", error.message(), line.trim());
        // What is missing from around the functions may have been cut from the log.
        // An indented label is other output, such as a `warning:`, and a function without an end
        // may have been cut in the middle of a name.
        let is_label = line.split_whitespace().next().is_some_and(|word| word.ends_with(':'));
        let is_instruction = line.starts_with(' ') && !is_label && rest.any(|it| it == "}");
        let breaks_rule =
            error.cause() == Cause::InvalidIr && is_instruction && !reason.starts_with("unknown ");
        // This is how LLVM prints an operand that has been deleted.
        let dangles = line.contains("<badref>") || line.contains("<null operand!>");
        if breaks_rule || dangles { Self::Invalid(reason) } else { Self::Garbled(reason) }
    }

    /// Invalid IR is a pass's fault only if what it was given is known to be better.
    pub fn after(self, followed_readable: bool) -> Self {
        match self {
            Self::Invalid(reason) if !followed_readable => Self::Garbled(reason),
            other => other,
        }
    }
}

/// How a function or a variable differs from its last dump.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    /// In its attributes or its content, or in having a body at all.
    Claims,
    Code,
}

/// The symbols that a dump has changed.
pub(super) type Changes = NameMap<Change>;

impl Change {
    pub fn between(old: &Function, new: &Function) -> Option<Self> {
        if old.is_declaration() || new.is_declaration() {
            (old.is_declaration() != new.is_declaration()).then_some(Self::Claims)
        } else if old.same_code(new) {
            (!same_claims(old, new)).then_some(Self::Claims)
        } else {
            Some(Self::Code)
        }
    }
}

impl Snapshot {
    /// Reads the dump of a whole module.
    pub fn read(text: &str) -> Result<Self, Unreadable> {
        let mut module = text::parse(text).map_err(|error| Unreadable::of(&error, text))?;
        let (kernels, ispc) = (kernels::of(&module), IspcOptions::of(&module));
        make_standalone(&mut module);
        let lost = &Attribute::from(NOT_SHOWN);
        if module.functions.values().any(|function| function.header.trailing.contains(lost)) {
            return Err(Unreadable::Garbled("it ends before its attributes".into()));
        }
        let types = text.lines().filter(|line| line.starts_with('%'));
        let types = types.filter_map(|line| Some((names(line, '%').next()?.into(), line.into())));
        Ok(Self { module, is_whole: true, kernels, ispc, types: types.collect() })
    }

    pub fn defines(&self, name: &str) -> bool {
        self.module.functions.get(name).is_some_and(|function| !function.is_declaration())
    }

    pub fn put(&mut self, name: &Name, function: Function) {
        self.module.functions.insert(name.clone(), function);
    }

    /// The functions and variables that a later module has changed.
    pub fn changes(&self, new: &Self) -> Changes {
        let (old, new) = (&self.module, &new.module);
        let functions = old.functions.iter().filter_map(|(name, was)| {
            Some((name.clone(), Change::between(was, new.functions.get(name)?)?))
        });
        let is_changed = |(name, was): &(&Name, &Global)| {
            new.globals.get(*name).is_some_and(|is| {
                (was.ty, was.constant) != (is.ty, is.constant)
                    || match (was.initializer, is.initializer) {
                        (Some(a), Some(b)) => !old.constants.same_constant(a, &new.constants, b),
                        (a, b) => a != b,
                    }
            })
        };
        let variables = old.globals.iter().filter(is_changed);
        functions.chain(variables.map(|(name, _)| (name.clone(), Change::Claims))).collect()
    }

    /// Reads a function that was dumped alone.
    pub fn read_function(&self, name: &Name, text: &str) -> Result<Function, Unreadable> {
        let mut source = text.to_owned();
        let (mut wanted, mut known) = (names(text, '%').collect::<Vec<_>>(), HashSet::default());
        while let Some(name) = wanted.pop() {
            if let Some(line) = self.types.get(name).filter(|_| known.insert(name)) {
                wanted.extend(names(line, '%'));
                _ = writeln!(source, "{line}");
            }
        }
        // The nodes of an earlier dump have other numbers.
        let nodes = names(text, '!').filter_map(|name| name.parse::<u32>().ok());
        for node in nodes.collect::<HashSet<_>>() {
            _ = writeln!(source, "!{node} = !{{}}");
        }
        let mut module = text::parse(&source).map_err(|error| Unreadable::of(&error, &source))?;
        make_standalone(&mut module);
        let function = module.functions.swap_remove(name).filter(|it| !it.is_declaration());
        let mut function = function
            .ok_or_else(|| Unreadable::Garbled("its name is not as LLVM spells it".into()))?;
        let attributes = &mut function.header.trailing;
        attributes.retain(|attribute| *attribute != NOT_SHOWN.into());
        for earlier in self.module.functions.get(name).iter().flat_map(|it| &it.header.trailing) {
            if !attributes.contains(earlier) {
                attributes.push(earlier.clone());
            }
        }
        Ok(function)
    }
}

/// Each name that follows a sigil, as it is spelled.
pub(super) fn names(text: &str, sigil: char) -> impl Iterator<Item = &str> {
    text.match_indices(sigil).filter_map(|(at, _)| {
        let rest = &text[at + 1..];
        let end = match rest.strip_prefix('"') {
            Some(quoted) => quoted.find(['"', '\n'])? + 2,
            None => rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-$._".contains(c))?,
        };
        Some(&rest[..end])
    })
}
