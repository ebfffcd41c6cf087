//! Whether a pass left alone all that [`Module::same_code`] does not look at.

use crate::ir::{Function, Global, Module};

/// Whether two modules with the same code also have the same declarations, data and attributes,
/// so that the second is valid and means what the first does.
pub(super) fn same_surroundings(before: &Module, after: &Module) -> bool {
    let same_global = |a: &Global, b: &Global| {
        let shape = |it: &Global| (it.ty, it.address_space, it.constant, it.align);
        shape(a) == shape(b)
            && a.annotations == b.annotations
            && match (a.initializer, b.initializer) {
                (Some(a), Some(b)) => before.constants.same_constant(a, &after.constants, b),
                (a, b) => a == b,
            }
    };
    before.functions.keys().eq(after.functions.keys())
        && before.functions.values().zip(after.functions.values()).all(same_annotations)
        && before.globals.keys().eq(after.globals.keys())
        && before.globals.values().zip(after.globals.values()).all(|(a, b)| same_global(a, b))
        && before.aliases.is_empty()
        && after.aliases.is_empty()
        && before.triple == after.triple
        && before.layout.text() == after.layout.text()
        && before.attribute_groups == after.attribute_groups
        && before.named_metadata == after.named_metadata
        && before.metadata == after.metadata
}

fn same_annotations((a, b): (&Function, &Function)) -> bool {
    (a.result, a.variadic, &a.header) == (b.result, b.variadic, &b.header)
        && (a.params().iter().map(|it| (it.ty, &it.attributes)))
            .eq(b.params().iter().map(|it| (it.ty, &it.attributes)))
        && a.all_insts().map(|it| a.annotations(it)).eq(b.all_insts().map(|it| b.annotations(it)))
}
