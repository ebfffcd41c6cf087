//! The names and numbers of one function's values and blocks.
//!
//! A value that is used before its definition gets its instruction at once, unplaced, and the
//! definition fills it in. So nothing is patched afterwards.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use foldhash::HashMap;

use super::{Failure, Parser, Result, Token};
use crate::ir::{Op, Type, Value};
use crate::text::name;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key<'s> {
    Number(u64),
    Name(Cow<'s, str>),
}

impl<'s> Key<'s> {
    /// The key of a name as written, without sigil or colon.
    #[inline]
    pub fn new(written: &'s str) -> Self {
        if written.starts_with(|c: char| c.is_ascii_digit())
            && let Ok(number) = written.parse::<u32>()
        {
            return Self::Number(number.into());
        }
        Self::Name(name::canonical(written))
    }
}

impl fmt::Display for Key<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "`%{number}`"),
            Self::Name(name) => write!(f, "`%{name}`"),
        }
    }
}

#[derive(Default)]
pub(super) struct Locals<'s> {
    defined: HashMap<Key<'s>, Value>,
    /// Used but not yet defined, with the place of the first use.
    awaited: HashMap<Key<'s>, (Value, Range<usize>)>,
    next_number: u64,
    pub in_function: bool,
}

/// The type of an awaited value whose uses have not spelled one.
const UNKNOWN: Type = Type::VOID;

impl<'s> Parser<'s> {
    /// A use of a local, of type `ty` if the text gives one.
    pub(super) fn local(&mut self, ty: Option<Type>) -> Result<Value> {
        let span = self.span();
        let key = Key::new(&self.take(Token::Local, "a local name")?[1..]);
        let value = match self.locals.defined.get(&key) {
            Some(&value) => value,
            None => self.await_local(&key, ty, &span)?,
        };
        match (ty, self.function.type_of(value)) {
            (Some(used), actual) if used != actual => {
                let message = format!("{key} has type `{actual}`, but is used as `{used}`");
                Err(Failure::invalid(span, message))
            }
            _ => Ok(value),
        }
    }

    fn await_local(&mut self, key: &Key<'s>, ty: Option<Type>, at: &Range<usize>) -> Result<Value> {
        if !self.locals.in_function {
            return Err(Failure::invalid(at.clone(), format!("{key} is used outside a function")));
        }
        let function = &mut self.function;
        let &mut (value, _) = self.locals.awaited.entry(key.clone()).or_insert_with(|| {
            let value = match ty {
                Some(Type::LABEL) => function.create_block().into(),
                _ => function.create_inst(Op::Unreachable, UNKNOWN, &[]).into(),
            };
            (value, at.clone())
        });
        if let (Value::Inst(inst), Some(ty)) = (value, ty.filter(|&ty| ty != Type::LABEL))
            && function.type_of(inst) == UNKNOWN
        {
            function.set_type(inst, ty);
        }
        Ok(value)
    }

    /// Defines a local of type `ty`: the value that uses already await, or else what `create`
    /// makes. Without a key it takes the next number.
    #[inline]
    pub(super) fn define_local(
        &mut self,
        key: Option<Key<'s>>,
        span: Range<usize>,
        ty: Type,
        create: impl FnOnce(&mut crate::ir::Function) -> Value,
    ) -> Result<Value> {
        let key = key.unwrap_or(Key::Number(self.locals.next_number));
        if let Key::Number(number) = key {
            let next = std::mem::replace(&mut self.locals.next_number, number + 1);
            if number < next {
                let message = format!("{key} is out of order: the next free number is `%{next}`");
                return Err(Failure::invalid(span, message));
            }
        }
        let awaited = &mut self.locals.awaited;
        let value = match if awaited.is_empty() { None } else { awaited.remove(&key) } {
            None => create(&mut self.function),
            Some((value, first_use)) => {
                let used = self.function.type_of(value);
                if used != ty && (used != UNKNOWN || ty == Type::LABEL) {
                    let message = format!("{key} has type `{ty}`, but is used as `{used}`");
                    return Err(Failure::invalid(first_use, message));
                }
                value
            }
        };
        if let Key::Name(name) = &key {
            self.function.set_name(value, &**name);
        }
        match self.locals.defined.entry(key) {
            std::collections::hash_map::Entry::Vacant(entry) => Ok(*entry.insert(value)),
            std::collections::hash_map::Entry::Occupied(entry) => {
                Err(Failure::invalid(span, format!("{} is defined twice", entry.key())))
            }
        }
    }

    /// Checks that every use found its definition, and forgets the function's names.
    pub(super) fn finish_locals(&mut self) -> Result<()> {
        let locals = &mut self.locals;
        if let Some((key, (_, span))) = locals.awaited.iter().min_by_key(|(_, (_, at))| at.start) {
            return Err(Failure::invalid(span.clone(), format!("{key} is never defined")));
        }
        // Clearing costs as much as the capacity, which one large function must not set for all.
        let size = locals.defined.len();
        locals.defined.clear();
        locals.defined.shrink_to(4 * size + 256);
        (locals.next_number, locals.in_function) = (0, false);
        Ok(())
    }
}
