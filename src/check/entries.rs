//! Which functions are checked. An internal function that something calls is checked through its
//! callers, since a pass may change it to suit them.

use foldhash::HashSet;

use crate::ir::{ConstantKind, Function, Module, Name};

/// A function that the outside can call.
pub(super) enum Entry<'m> {
    Both(&'m Name),
    Removed(&'m Name),
    Added(&'m Name),
}

fn defines(module: &Module, name: &Name) -> bool {
    module.functions.get(name).is_some_and(|function| !function.is_declaration())
}

/// The functions that another function names.
fn referenced(module: &Module) -> HashSet<&Name> {
    let named = module.definitions().flat_map(|(user, function)| {
        function.constants.iter().filter_map(move |(_, constant)| match &constant.kind {
            ConstantKind::Symbol(name) if name != user => Some(name),
            _ => None,
        })
    });
    named.collect()
}

/// The entry points of a module, in order.
pub fn entry_points(module: &Module) -> impl Iterator<Item = &Name> {
    let mut called = None;
    let is_entry = move |&(name, function): &(&Name, &Function)| {
        !module.is_internal(&function.header)
            || !called.get_or_insert_with(|| referenced(module)).contains(name)
    };
    module.definitions().filter(is_entry).map(|(name, _)| name)
}

pub(super) fn entries<'m>(
    before: &'m Module,
    after: &'m Module,
    only: Option<&'m Name>,
) -> impl Iterator<Item = Entry<'m>> {
    let everything = only.is_none();
    let is_internal =
        |module: &Module, name: &Name| module.is_internal(&module.functions[name].header);
    // Any pass may delete an internal function that nothing calls, or add one.
    let old = entry_points(before)
        .filter(move |name| everything && (defines(after, name) || !is_internal(before, name)));
    let old = old.chain(only.filter(|name| defines(before, name)));
    let new = after.definitions().map(|(name, _)| name);
    let new =
        new.filter(move |name| everything && !defines(before, name) && !is_internal(after, name));
    old.map(|name| if defines(after, name) { Entry::Both(name) } else { Entry::Removed(name) })
        .chain(new.map(Entry::Added))
}
