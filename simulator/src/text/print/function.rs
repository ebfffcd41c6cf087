//! Functions, and the names of what is in them.

use std::fmt::{self, Display, Formatter, from_fn};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use smol_str::format_smolstr;

use super::constant::Scope;
use super::symbols::Symbols;
use super::{Dialect, commas, types};
use crate::ir::{Block, Function, Inst, Module, Name, Type, Value};
use crate::text::name;

/// Prints a function or its parts, under the names that printing its module gives them.
pub struct FunctionText<'a> {
    pub(super) function: &'a Function,
    symbols: Rc<Symbols<'a>>,
    names: HashMap<Value, Name>,
}

/// Numbers the values without a name, and tells apart those that share one.
fn distinct_names(function: &Function) -> HashMap<Value, Name> {
    let params = (0..function.params().len() as u32).map(Value::Arg);
    let results = |block| function.insts(block).filter(|&it| function.type_of(it) != Type::VOID);
    let body = function
        .blocks()
        .flat_map(|block| std::iter::once(block.into()).chain(results(block).map(Value::Inst)));
    let values = params.chain(body);
    let wanted: HashSet<&str> = values.clone().map(|value| function.name_of(value)).collect();
    let mut last_suffix = HashMap::<&str, usize>::default();
    let mut numbers = 0..;
    let mut choose = |value| {
        let name = function.name_of(value);
        if name::is_number(name) {
            return format_smolstr!("{}", numbers.next().unwrap_or(0usize));
        }
        let Some(suffix) = last_suffix.get_mut(name) else {
            last_suffix.insert(name, 0);
            return name.into();
        };
        let (stem, quote) = name.strip_suffix('"').map_or((name, ""), |stem| (stem, "\""));
        loop {
            *suffix += 1;
            let candidate = format_smolstr!("{stem}.{suffix}{quote}");
            if !wanted.contains(candidate.as_str()) {
                return candidate;
            }
        }
    };
    values.map(|value| (value, choose(value))).collect()
}

impl<'a> FunctionText<'a> {
    /// Names everything in a function. Its module, if given, supplies the names of intrinsics.
    pub fn new(module: Option<&'a Module>, function: &'a Function) -> Self {
        Self::with_symbols(Rc::new(Symbols::new(module, Dialect::AsWritten, [function])), function)
    }

    pub(super) fn with_symbols(symbols: Rc<Symbols<'a>>, function: &'a Function) -> Self {
        Self { function, symbols, names: distinct_names(function) }
    }

    pub(super) fn scope(&self) -> Scope<'_> {
        Scope { symbols: &self.symbols, constants: &self.function.constants, locals: Some(self) }
    }

    /// The name or number of a parameter, block or result, without its sigil.
    pub fn name(&self, value: impl Into<Value>) -> Option<&str> {
        self.names.get(&value.into()).map(Name::as_str)
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        match value {
            Value::Arg(index) if index as usize >= self.function.params().len() => Type::VOID,
            _ => self.function.type_of(value),
        }
    }

    /// An operand, such as `%x` or `7`.
    pub fn value(&self, value: impl Into<Value>) -> impl Display {
        self.scope().value(value.into())
    }

    /// An operand after its type, such as `i32 %x`.
    pub fn typed(&self, value: impl Into<Value>) -> impl Display {
        self.scope().typed(value.into())
    }

    /// One instruction, without indentation or attachments.
    pub fn inst(&self, inst: Inst) -> impl Display {
        from_fn(move |f| self.write_inst(f, inst))
    }

    /// The whole definition or declaration, under a name.
    pub fn whole(&self, name: &str) -> impl Display {
        from_fn(move |f| {
            self.write_header(f, name)?;
            if self.function.is_declaration() {
                return Ok(());
            }
            f.write_str(" {\n")?;
            self.function.blocks().try_for_each(|block| self.write_block(f, block))?;
            f.write_str("}")
        })
    }

    fn write_header(&self, f: &mut Formatter<'_>, name: &str) -> fmt::Result {
        let (function, scope) = (self.function, self.scope());
        let header = &function.header;
        let attachments = scope.attachments(" ", &header.metadata);
        if function.is_declaration() {
            write!(f, "declare{attachments}")?;
        } else {
            f.write_str("define")?;
        }
        let params = function.params().iter().zip(0..).map(|(param, index)| {
            from_fn(move |f| {
                write!(f, "{}{}", scope.ty(param.ty), scope.after(&param.attributes))?;
                if function.is_declaration() && param.name.is_empty() {
                    return Ok(());
                }
                write!(f, " {}", scope.value(Value::Arg(index)))
            })
        });
        write!(
            f,
            "{} {} {}({}{}){}",
            scope.after(&header.leading),
            scope.ty(function.result),
            self.symbols.name(name),
            commas(params),
            types::ellipsis(function.variadic, function.params().len()),
            scope.after(&header.trailing),
        )?;
        if function.is_declaration() { Ok(()) } else { attachments.fmt(f) }
    }

    fn write_block(&self, f: &mut Formatter<'_>, block: Block) -> fmt::Result {
        let (function, scope) = (self.function, self.scope());
        let label = self.name(block).unwrap_or_default();
        if block != function.entry() {
            writeln!(f, "\n{label}:")?;
        } else if !name::is_number(label) {
            writeln!(f, "{label}:")?;
        }
        for inst in function.insts(block) {
            let annotations = function.annotations(inst);
            for record in annotations.iter().flat_map(|all| &all.records) {
                writeln!(f, "    #{}({})", record.kind, scope.metadata_list(&record.operands))?;
            }
            let attachments = annotations.map_or(&[][..], |all| &all.metadata);
            writeln!(f, "  {}{}", self.inst(inst), scope.attachments(", ", attachments))?;
        }
        Ok(())
    }
}
