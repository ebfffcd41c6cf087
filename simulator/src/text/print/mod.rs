//! Printing. It never panics, even on IR that breaks the rules: a report must show that too.

mod annotations;
mod constant;
mod function;
mod instruction;
mod symbols;
mod typed;
mod types;

use std::fmt::{self, Display, Formatter, from_fn};
use std::rc::Rc;

pub use function::FunctionText;

use crate::ir::{Alias, Attribute, ConstantKind, Global, Module, Name, TypeKind};
use constant::Scope;
use symbols::Symbols;

/// Which versions of LLVM printed text is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Dialect {
    /// Each pointer as it is.
    #[default]
    AsWritten,
    /// For LLVM 14: every pointer has a pointee, with casts added where they are needed, and
    /// flags, attributes and debug records that came later are left out.
    Typed,
    /// For LLVM 15 and later: every pointer is `ptr`.
    Opaque,
}

/// Items with `, ` between them.
fn commas<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    from_fn(move |f| {
        items.clone().into_iter().enumerate().try_for_each(|(index, item)| {
            f.write_str(if index == 0 { "" } else { ", " })?;
            item.fmt(f)
        })
    })
}

impl Module {
    /// The module as `.ll` text in a dialect.
    pub fn display(&self, dialect: Dialect) -> impl Display {
        from_fn(move |f| match dialect {
            Dialect::Typed => write_module(f, &typed::for_llvm_14(self), dialect),
            _ => write_module(f, self, dialect),
        })
    }
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_module(f, self, Dialect::AsWritten)
    }
}

/// Writes groups of lines, with an empty line between each two that have any.
struct Sections<'a, 'f> {
    f: &'a mut Formatter<'f>,
    started: bool,
}

impl Sections<'_, '_> {
    fn write<T: Display>(&mut self, lines: impl IntoIterator<Item = T>) -> fmt::Result {
        for (index, line) in lines.into_iter().enumerate() {
            if index == 0 && std::mem::replace(&mut self.started, true) {
                writeln!(self.f)?;
            }
            writeln!(self.f, "{line}")?;
        }
        Ok(())
    }
}

fn write_module(f: &mut Formatter<'_>, module: &Module, dialect: Dialect) -> fmt::Result {
    let symbols = Rc::new(Symbols::new(Some(module), dialect, module.functions.values()));
    let scope = Scope { symbols: &symbols, constants: &module.constants, locals: None };
    let mut out = Sections { f, started: false };
    let header = [
        ("source_filename", module.source_filename.as_deref()),
        ("target datalayout", Some(module.layout.text()).filter(|text| !text.is_empty())),
        ("target triple", module.triple.as_deref()),
    ];
    out.write(header.iter().filter_map(|&(key, text)| Some(format!("{key} = \"{}\"", text?))))?;
    out.write(module.types.iter().map(|(name, ty)| match ty.kind() {
        TypeKind::Struct { fields, packed, .. } => {
            format!("%{name} = type {}", types::struct_body(fields, packed, dialect))
        }
        _ => format!("%{name} = type opaque"),
    }))?;
    out.write(&module.directives)?;
    out.write(module.globals.iter().map(|(name, global)| scope.global(name, global)))?;
    out.write(module.aliases.iter().map(|(name, alias)| scope.alias(name, alias)))?;
    for (name, function) in module.functions.iter().chain(symbols.added_declarations()) {
        out.write([FunctionText::with_symbols(Rc::clone(&symbols), function).whole(name)])?;
    }
    // LLVM refuses an empty group, but not the use of one that is missing.
    let groups = module.attribute_groups.iter().filter(|(_, attributes)| !attributes.is_empty());
    out.write(groups.map(|(id, all)| format!("attributes #{id} = {{{} }}", scope.after(all))))?;
    out.write(
        module
            .named_metadata
            .iter()
            .map(|(name, operands)| format!("!{name} = !{{{}}}", scope.metadata_list(operands))),
    )?;
    out.write(module.metadata.iter().map(|(id, node)| format!("!{id} = {}", scope.metadata(node))))
}

impl Scope<'_> {
    fn global(self, name: &Name, global: &Global) -> impl Display {
        from_fn(move |f| {
            let leading = &global.annotations.leading;
            let is_word = |attribute: &Attribute, word| attribute.parts().0 == word;
            let has = |word| leading.iter().any(|attribute| is_word(attribute, word));
            write!(f, "{} =", self.symbols.name(name))?;
            if global.initializer.is_none() && !has("external") && !has("extern_weak") {
                f.write_str(" external")?;
            }
            let late = leading.iter().position(|it| is_word(it, "externally_initialized"));
            let (early, late) = leading.split_at(late.unwrap_or(leading.len()));
            let space = types::address_space(global.address_space);
            let keyword = if global.constant { "constant" } else { "global" };
            let ty = self.ty(global.ty);
            write!(f, "{}{space}{} {keyword} {ty}", self.after(early), self.after(late))?;
            if let Some(initializer) = global.initializer {
                write!(f, " {}", self.value(initializer))?;
            }
            self.symbol_properties(f, &global.annotations, global.align)
        })
    }

    fn alias(self, name: &Name, alias: &Alias) -> impl Display {
        from_fn(move |f| {
            let (name, leading) = (self.symbols.name(name), self.after(&alias.annotations.leading));
            write!(f, "{name} ={leading} {}, ", self.ty(alias.ty))?;
            match self.constants.kind(alias.target) {
                Some(ConstantKind::Expr(..)) => self.value(alias.target).fmt(f)?,
                _ => self.typed(alias.target).fmt(f)?,
            }
            self.symbol_properties(f, &alias.annotations, None)
        })
    }
}
