//! Making each function of a dump mean the same in any module.
//!
//! Attribute groups and metadata are numbered afresh in each dump, and a function that is dumped
//! alone comes without them. So what they hold is written in place, and what has no bearing on
//! behaviour, such as debug information, is dropped.

use crate::ir::{
    Annotations, Attribute, Attributes, Constants, Function, Inst, Metadata, Module, Name,
};

/// An attribute that stands for whatever the log does not show of a call, a callee or a global.
pub(super) const NOT_SHOWN: &str = "\"not-in-the-dump\"";

/// An attribute of a function whose accesses claim not to overlap.
pub(super) const CLAIMS_NO_OVERLAP: &str = "\"accesses-do-not-overlap\"";

/// The attachments that narrow a value, or an access, to what their operands say.
const BOUNDS: [&str; 3] = ["range", "align", "SVMBlockType"];
/// Those that need no operands.
const FLAGS: [&str; 2] = ["nonnull", "noundef"];

/// Leaves the module without attribute groups and metadata nodes.
pub(super) fn make_standalone(module: &mut Module) {
    let source = Module {
        attribute_groups: std::mem::take(&mut module.attribute_groups),
        metadata: std::mem::take(&mut module.metadata),
        constants: module.constants.clone(),
        ..Module::default()
    };
    module.named_metadata.clear();
    for global in module.globals.values_mut() {
        expand(&mut global.annotations.trailing, &source);
        global.annotations.metadata.clear();
    }
    for function in module.functions.values_mut() {
        expand(&mut function.header.trailing, &source);
        function.header.metadata.clear();
        let mut claims_no_overlap = false;
        for inst in function.all_insts().collect::<Vec<_>>() {
            if function.callee_name(inst).is_some_and(is_only_a_remark) {
                function.erase(inst);
            } else if let Some(notes) = function.annotations(inst) {
                let is_claim = |(kind, _): &(Name, _)| kind == "tbaa" || kind == "noalias";
                claims_no_overlap |= notes.metadata.iter().any(is_claim);
                write_in_place(function, inst, &source);
            }
        }
        function.header.trailing.extend(claims_no_overlap.then(|| CLAIMS_NO_OVERLAP.into()));
    }
}

fn is_only_a_remark(callee: &Name) -> bool {
    callee.starts_with("llvm.dbg.") || callee == "llvm.experimental.noalias.scope.decl"
}

fn expand(list: &mut Attributes, source: &Module) {
    let is_lost = |attribute: &Attribute| match attribute {
        Attribute::Group(group) => !source.attribute_groups.contains_key(group),
        _ => false,
    };
    let lost = list.iter().any(is_lost).then(|| NOT_SHOWN.into());
    *list = source.expand(list).cloned().chain(lost).collect();
}

fn write_in_place(function: &mut Function, inst: Inst, source: &Module) {
    let mut notes = std::mem::take(function.annotations_mut(inst));
    expand(&mut notes.trailing, source);
    notes.records.clear();
    notes.metadata.retain(|(kind, _)| BOUNDS.iter().chain(&FLAGS).any(|kept| kept == kind));
    for (_, node) in &mut notes.metadata {
        if let Metadata::Node(number) = *node {
            *node = numbers(source, number, &mut function.constants);
        }
    }
    *function.annotations_mut(inst) = notes;
}

/// A node's constants, as a tuple of another pool.
fn numbers(source: &Module, node: u32, pool: &mut Constants) -> Metadata {
    let operands = match source.metadata.get(&node) {
        Some(Metadata::Tuple { operands, .. }) => &operands[..],
        _ => &[],
    };
    let operands = operands.iter().filter_map(|operand| match operand {
        Metadata::Value(value) => Some(Metadata::Value(pool.import(&source.constants, *value))),
        _ => None,
    });
    Metadata::Tuple { distinct: false, operands: operands.collect() }
}

/// Whether an attachment bounds a value, but the log does not show how.
pub(super) fn is_lost_bound((kind, node): &(Name, Metadata)) -> bool {
    BOUNDS.contains(&kind.as_str())
        && matches!(node, Metadata::Tuple { operands, .. } if operands.is_empty())
}

/// Whether two functions with the same code also make the same claims about their values, as far
/// as both dumps show.
pub(super) fn same_claims(old: &Function, new: &Function) -> bool {
    let none = Annotations::default();
    let same_attachment = |(a, b): (&(Name, Metadata), &(Name, Metadata))| {
        a.0 == b.0 && (a.1 == b.1 || is_lost_bound(a) || is_lost_bound(b))
    };
    let same_notes = |(a, b)| {
        let [a, b] = [old.annotations(a), new.annotations(b)].map(|it| it.unwrap_or(&none));
        (&a.leading, &a.arguments, a.metadata.len()) == (&b.leading, &b.arguments, b.metadata.len())
            && a.metadata.iter().zip(&b.metadata).all(same_attachment)
    };
    old.header.leading == new.header.leading
        && old.params().iter().zip(new.params()).all(|(a, b)| a.attributes == b.attributes)
        && old.all_insts().zip(new.all_insts()).all(same_notes)
}
