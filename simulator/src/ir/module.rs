//! A module: functions, global variables, and what surrounds them.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use smol_str::SmolStr;

use super::{
    Align, Attribute, Attributes, Constants, DataLayout, Function, Intrinsic, Metadata, Name, Op,
    Type, Value,
};

/// Things by name, in the order in which they were added.
pub type NameMap<T> = IndexMap<Name, T, foldhash::fast::FixedState>;

/// A global variable.
#[derive(Clone, Debug)]
pub struct Global {
    /// The type of its content.
    pub ty: Type,
    /// Its address space.
    pub address_space: u32,
    /// Whether it is a `constant` rather than a `global`.
    pub constant: bool,
    /// Its first value, from [`Module::constants`]; none if it is external.
    pub initializer: Option<Value>,
    /// Its alignment, if stated.
    pub align: Option<Align>,
    /// Linkage and the like in `leading`; section and attributes in `trailing`.
    pub annotations: super::Annotations,
}

/// Another name for an address: an `alias` or an `ifunc`.
#[derive(Clone, Debug)]
pub struct Alias {
    /// The type of what it names.
    pub ty: Type,
    /// The address, from [`Module::constants`].
    pub target: Value,
    /// Linkage and the like, then `alias` or `ifunc`, in `leading`; a partition in `trailing`.
    pub annotations: super::Annotations,
}

/// A translation unit.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// `source_filename`, as spelled between the quotes.
    pub source_filename: Option<SmolStr>,
    /// `target triple`, as spelled between the quotes.
    pub triple: Option<SmolStr>,
    /// `target datalayout`.
    pub layout: DataLayout,
    /// Named struct types.
    pub types: NameMap<Type>,
    /// Global variables.
    pub globals: NameMap<Global>,
    /// Aliases.
    pub aliases: NameMap<Alias>,
    /// Comdats and `module asm` lines, as spelled.
    pub directives: Vec<SmolStr>,
    /// Definitions and declarations.
    pub functions: NameMap<Function>,
    /// The constants of initializers and metadata nodes.
    pub constants: Constants,
    /// `attributes #N`.
    pub attribute_groups: BTreeMap<u32, Attributes>,
    /// `!name = !{…}`.
    pub named_metadata: NameMap<Vec<Metadata>>,
    /// `!N = …`.
    pub metadata: BTreeMap<u32, Metadata>,
}

impl Module {
    /// The functions that have a body.
    pub fn definitions(&self) -> impl Iterator<Item = (&Name, &Function)> {
        self.functions.iter().filter(|(_, function)| !function.is_declaration())
    }

    /// The type of what a variable, a function or an alias names.
    pub fn content_of(&self, name: &str) -> Option<Type> {
        let variable = self.globals.get(name).map(|global| global.ty);
        variable
            .or_else(|| self.functions.get(name).map(Function::signature))
            .or_else(|| self.aliases.get(name).map(|alias| alias.ty))
    }

    /// How many instructions are in blocks, over all functions.
    pub fn instruction_count(&self) -> usize {
        self.functions.values().map(Function::inst_count).sum()
    }

    /// Lends out the function at a position together with the rest of the module, in which an empty
    /// declaration holds its place meanwhile. Functions may be added, but not removed.
    pub fn edit_function(&mut self, index: usize, edit: impl FnOnce(&mut Self, &mut Function)) {
        let stand_in = Function::new(Type::VOID, &[]);
        let mut function = std::mem::replace(&mut self.functions[index], stand_in);
        edit(self, &mut function);
        self.functions[index] = function;
    }

    /// The attributes of a list, with each group replaced by its content.
    pub fn expand<'a>(
        &'a self,
        list: &'a [Attribute],
    ) -> impl Iterator<Item = &'a Attribute> + Clone {
        list.iter().flat_map(|attribute| match attribute {
            Attribute::Group(group) => self.attribute_groups.get(group).map_or(&[][..], |g| g),
            _ => std::slice::from_ref(attribute),
        })
    }

    /// The argument, empty if it has none, of the attribute `name` in a list or its groups.
    pub fn attribute<'a>(&'a self, list: &'a [Attribute], name: &str) -> Option<&'a str> {
        self.expand(list).map(Attribute::parts).find(|parts| parts.0 == name).map(|parts| parts.1)
    }

    /// Whether a function's or global's header hides it from other modules.
    pub fn is_internal(&self, header: &super::Annotations) -> bool {
        ["internal", "private"]
            .iter()
            .any(|linkage| self.attribute(&header.leading, linkage).is_some())
    }

    /// Whether a global lives in fixed registers of each thread.
    pub fn is_register_global(&self, global: &Global) -> bool {
        let has = |name| self.attribute(&global.annotations.trailing, name).is_some();
        has("genx_volatile") || has("VCVolatile")
    }

    /// Whether the module is for Intel's vector compiler, by its triple or its intrinsics.
    pub fn is_genx(&self) -> bool {
        let calls_genx = |f: &Function| f.all_insts().any(|i| matches!(f.op(i), Op::Intrinsic(_)));
        self.triple.as_ref().is_some_and(|triple| triple.starts_with("genx"))
            || self.functions.keys().any(|name| name.starts_with(Intrinsic::PREFIX))
            || self.functions.values().any(calls_genx)
    }
}
