//! Taking a compiled module apart, into what became of each kernel.
//!
//! A compiler may inline, remove, clone and add functions and data. A kernel gets each symbol that
//! still bears its mark, and all that those refer to.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::link::renamed;
use crate::ir::{
    Annotations, Attribute, ConstantKind, Constants, Function, Metadata, Module, Name, Value,
};

/// What follows the names of the kernel with this number. The compiler may append more.
pub(super) const MARK: &str = ".lanediff";

pub(super) fn suffix(number: usize) -> String {
    format!("{MARK}{number}")
}

/// The number of each kernel that a text names.
pub(super) fn marks(text: &str) -> impl Iterator<Item = usize> {
    text.split(MARK)
        .skip(1)
        .filter_map(|rest| rest.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok())
}

/// The number of the kernel whose function holds a line of a module's text, counted from 1.
pub(super) fn kernel_at(text: &str, line: usize) -> Option<usize> {
    let header =
        text.lines().take(line).filter(|it| it.starts_with("define ") || it.starts_with('@'));
    marks(header.last()?).next()
}

/// A module's text without the functions of one kernel.
pub(super) fn without_kernel(text: &str, number: usize) -> String {
    let mut inside = false;
    let kept = text.split_inclusive('\n').filter(|line| {
        if line.starts_with("define ") {
            inside = marks(line).next() == Some(number);
        }
        let dropped = inside;
        inside &= !line.starts_with('}');
        !dropped
    });
    kept.collect()
}

/// A compiled module, with its symbols sorted by kernel.
pub(super) struct Compiled {
    module: Module,
    marked: HashMap<usize, Vec<Name>>,
    /// The visible functions that the compiler added, for no kernel in particular.
    added: Vec<Name>,
}

impl Compiled {
    /// None if the module holds what cannot be shared out.
    pub fn new(module: Module) -> Option<Self> {
        let (mut marked, mut added) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for name in module.globals.keys().chain(module.functions.keys()) {
            let is_visible =
                |it: &Function| !it.is_declaration() && !module.is_internal(&it.header);
            match marks(name).next() {
                Some(number) => marked.entry(number).or_default().push(name.clone()),
                None if module.functions.get(name).is_some_and(is_visible) => {
                    added.push(name.clone());
                }
                None => {}
            }
        }
        (module.aliases.is_empty() && module.directives.is_empty()).then_some(Self {
            module,
            marked,
            added,
        })
    }

    /// What became of a kernel, under its own names; none if it is now entangled with another.
    pub fn part(&self, number: usize, kernel: &Module) -> Option<Module> {
        let whole = &self.module;
        let mut needs = Needs::default();
        needs.pending.extend(self.marked.get(&number)?.iter().chain(&self.added).cloned());
        let (mut globals, mut functions) = (BTreeSet::new(), BTreeSet::new());
        while let Some(name) = needs.pending.pop() {
            marks(&name).all(|it| it == number).then_some(())?;
            if let Some((index, _, function)) = whole.functions.get_full(&name) {
                if functions.insert(index) {
                    needs.function(whole, function);
                }
            } else if let Some((index, _, global)) = whole.globals.get_full(&name)
                && globals.insert(index)
            {
                needs.annotations(whole, &global.annotations);
                global.initializer.inspect(|&value| needs.constant(&whole.constants, value));
            }
        }
        whole.named_metadata.values().flatten().for_each(|node| needs.metadata(whole, node));

        let suffix = suffix(number);
        let names: HashMap<Name, &Name> =
            renamed(kernel, &suffix).map(|(old, new)| (new, old)).collect();
        let rename = |name: &Name| names.get(name).map(|&old| old.clone());
        let own_name = |name: &Name| rename(name).unwrap_or_else(|| name.clone());
        let mut part = Module {
            triple: whole.triple.clone(),
            layout: whole.layout.clone(),
            types: whole.types.clone(),
            named_metadata: whole.named_metadata.clone(),
            ..Module::default()
        };
        for (name, global) in globals.into_iter().filter_map(|it| whole.globals.get_index(it)) {
            let mut global = global.clone();
            global.initializer =
                global.initializer.map(|it| part.constants.import(&whole.constants, it));
            part.globals.insert(own_name(name), global);
        }
        for (name, function) in functions.into_iter().filter_map(|it| whole.functions.get_index(it))
        {
            let mut function = function.clone();
            function.constants.rename_symbols(rename);
            part.functions.insert(own_name(name), function);
        }
        for (id, node) in needs.nodes.iter().filter_map(|id| whole.metadata.get_key_value(id)) {
            let mut node = node.clone();
            import(&mut node, &mut part.constants, &whole.constants);
            part.metadata.insert(*id, node);
        }
        part.constants.rename_symbols(rename);
        let groups = needs.groups.iter().filter_map(|id| whole.attribute_groups.get_key_value(id));
        part.attribute_groups = groups.map(|(id, group)| (*id, group.clone())).collect();
        Some(part)
    }
}

fn import(node: &mut Metadata, pool: &mut Constants, from: &Constants) {
    match node {
        Metadata::Value(value) => *value = pool.import(from, *value),
        Metadata::Tuple { operands, .. } => {
            for it in operands.iter_mut() {
                import(it, pool, from);
            }
        }
        _ => {}
    }
}

/// What some symbols refer to.
#[derive(Default)]
struct Needs {
    pending: Vec<Name>,
    groups: BTreeSet<u32>,
    nodes: BTreeSet<u32>,
}

impl Needs {
    fn function(&mut self, module: &Module, function: &Function) {
        let symbols = function.constants.iter().filter_map(|(_, constant)| match &constant.kind {
            ConstantKind::Symbol(name) => Some(name.clone()),
            _ => None,
        });
        self.pending.extend(symbols);
        let notes = function.all_insts().filter_map(|inst| function.annotations(inst));
        notes.chain([&function.header]).for_each(|it| self.annotations(module, it));
    }

    fn constant(&mut self, pool: &Constants, value: Value) {
        match pool.kind(value) {
            Some(ConstantKind::Symbol(name)) => self.pending.push(name.clone()),
            Some(ConstantKind::Aggregate(parts) | ConstantKind::Expr(_, _, parts)) => {
                parts.iter().for_each(|&part| self.constant(pool, part));
            }
            _ => {}
        }
    }

    fn annotations(&mut self, module: &Module, annotations: &Annotations) {
        for attribute in annotations.leading.iter().chain(&annotations.trailing) {
            if let Attribute::Group(id) = attribute {
                self.groups.insert(*id);
            }
        }
        annotations.metadata.iter().for_each(|(_, node)| self.metadata(module, node));
    }

    fn metadata(&mut self, module: &Module, node: &Metadata) {
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            match node {
                Metadata::Node(id) if self.nodes.insert(*id) => {
                    pending.extend(module.metadata.get(id));
                }
                Metadata::Tuple { operands, .. } => pending.extend(operands),
                _ => {}
            }
        }
    }
}
