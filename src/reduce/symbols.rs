//! Removing what surrounds the code: functions, globals, attributes and metadata.

use foldhash::HashSet;

use super::Reduction;
use crate::ir::{
    Annotations, Attribute, ConstantKind, Constants, Function, Inst, IspcOptions, Module, Name,
    Value,
};

/// The globals and functions that an instruction, an initializer or an alias mentions.
pub(super) fn mentioned(module: &Module) -> HashSet<&Name> {
    let in_code = module.functions.values().flat_map(|function| {
        let operands = function.all_insts().flat_map(|inst| function.operands(inst));
        operands.map(|&operand| (&function.constants, operand))
    });
    let in_data = (module.globals.values().filter_map(|global| global.initializer))
        .chain(module.aliases.values().map(|alias| alias.target))
        .map(|value| (&module.constants, value));
    let mut pending: Vec<(&Constants, Value)> = in_code.chain(in_data).collect();
    let mut names = HashSet::default();
    while let Some((pool, value)) = pending.pop() {
        match pool.kind(value) {
            Some(ConstantKind::Symbol(name)) => _ = names.insert(name),
            Some(ConstantKind::Aggregate(parts) | ConstantKind::Expr(_, _, parts)) => {
                pending.extend(parts.iter().map(|&part| (pool, part)));
            }
            _ => {}
        }
    }
    names
}

/// Drops a function or a global that nothing mentions.
pub(super) struct DropSymbol;

impl Reduction for DropSymbol {
    type Site = Name;
    const IN_BULK: bool = true;

    fn sites(module: &Module) -> Vec<Name> {
        let mentioned = mentioned(module);
        let all = module.functions.keys().chain(module.globals.keys());
        all.filter(|name| !mentioned.contains(name)).cloned().collect()
    }

    fn apply(module: &mut Module, name: &Name) -> Option<()> {
        let function = module.functions.shift_remove(name).map(drop);
        function.or_else(|| module.globals.shift_remove(name).map(drop))
    }
}

/// Drops the metadata of a module, or its attributes, or those of one function.
pub(super) struct StripDecoration;

pub(super) enum Decoration {
    Metadata,
    Attributes(Name),
    /// Those that no attribute list names any more.
    AttributeGroups,
}

impl Reduction for StripDecoration {
    type Site = Decoration;
    const IN_BULK: bool = true;

    fn sites(module: &Module) -> Vec<Decoration> {
        let attributes = module.functions.keys().cloned().map(Decoration::Attributes);
        attributes.chain([Decoration::AttributeGroups, Decoration::Metadata]).collect()
    }

    fn apply(module: &mut Module, site: &Decoration) -> Option<()> {
        match site {
            Decoration::Metadata => {
                let ispc = IspcOptions::of(module);
                module.source_filename = None;
                module.metadata.clear();
                module.named_metadata.clear();
                edit_all_annotations(module, |annotations| {
                    annotations.metadata.clear();
                    annotations.records.clear();
                });
                // They say what the module's builtins mean.
                if let Some(options) = ispc {
                    options.record(module);
                }
            }
            Decoration::Attributes(name) => strip_attributes(module.functions.get_mut(name)?),
            Decoration::AttributeGroups => {
                let mut named = HashSet::default();
                edit_all_annotations(module, |list| named.extend(list.trailing.iter().cloned()));
                let is_named = |group| named.contains(&Attribute::Group(group));
                module.attribute_groups.retain(|&group, _| is_named(group));
            }
        }
        Some(())
    }
}

/// Calling conventions and linkage stay: they must match between a call and its callee, and they
/// say which functions are entry points.
fn strip_attributes(function: &mut Function) {
    for index in 0..function.params().len() {
        function.param_mut(index).attributes.clear();
    }
    edit_annotations(function, &mut |annotations| {
        annotations.arguments.clear();
        annotations.trailing.clear();
    });
}

fn edit_all_annotations(module: &mut Module, mut edit: impl FnMut(&mut Annotations)) {
    module.globals.values_mut().for_each(|global| edit(&mut global.annotations));
    module.functions.values_mut().for_each(|function| edit_annotations(function, &mut edit));
}

fn edit_annotations(function: &mut Function, edit: &mut impl FnMut(&mut Annotations)) {
    edit(&mut function.header);
    let annotated = function.all_insts().filter(|&inst| function.annotations(inst).is_some());
    for inst in annotated.collect::<Vec<Inst>>() {
        edit(function.annotations_mut(inst));
    }
}
