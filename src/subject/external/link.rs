//! Many kernels in one module.

use super::split::MARK;
use crate::ir::{Function, Intrinsic, Metadata, Module, Name, Op};
use crate::text::{escape_name, unescape};

/// The names that a kernel defines, each with what it is called in a shared module.
pub(super) fn renamed<'k>(
    kernel: &'k Module,
    suffix: &str,
) -> impl Iterator<Item = (&'k Name, Name)> {
    let own = kernel.definitions().map(|(name, _)| name).chain(kernel.globals.keys());
    own.map(move |name| {
        let mut bytes = unescape(name.trim_matches('"'));
        bytes.extend(suffix.as_bytes());
        (name, escape_name(&bytes))
    })
}

/// Whether a kernel is compiled among others as it is alone.
pub(super) fn can_share(kernel: &Module) -> bool {
    // Such names mean something to a compiler, or to us.
    let is_reserved = |name: &Name| {
        name == "main" || name.starts_with("llvm.") || name.starts_with("__") || name.contains(MARK)
    };
    let mut own = kernel.definitions().map(|(name, _)| name).chain(kernel.globals.keys());
    kernel.aliases.is_empty()
        && kernel.directives.is_empty()
        && !own.any(is_reserved)
        && kernel.metadata.values().all(|node| is_impersonal(kernel, node))
        && kernel.functions.values().all(|function| !affects_its_module(kernel, function))
}

/// Whether metadata is about no function in particular.
fn is_impersonal(module: &Module, node: &Metadata) -> bool {
    match node {
        Metadata::Null | Metadata::Node(_) | Metadata::String(_) => true,
        Metadata::Value(value) => module.constants.kind(*value).is_none(),
        Metadata::Tuple { distinct, operands } => {
            !distinct && operands.iter().all(|operand| is_impersonal(module, operand))
        }
        Metadata::ArgList(_) | Metadata::Other(_) => false,
    }
}

/// One stack call or unmask makes Intel's compiler lower the SIMD control flow of every function.
fn affects_its_module(module: &Module, function: &Function) -> bool {
    use Intrinsic::{Unmask, UnmaskBegin};
    let has = |name| module.attribute(&function.header.trailing, name).is_some();
    let unmasks = |inst| matches!(function.op(inst), Op::Intrinsic(Unmask | UnmaskBegin));
    has("CMStackCall") || has("VCStackCall") || function.all_insts().any(unmasks)
}

/// What keeps a kernel out of a shared module, if anything.
fn conflict(shared: &Module, kernel: &Module) -> Option<String> {
    let same_declaration = |(name, ours): (&Name, &Function)| {
        shared.functions.get(name).is_none_or(|theirs| {
            theirs.signature() == ours.signature()
                && theirs.header == ours.header
                && (theirs.params().iter().map(|it| &it.attributes))
                    .eq(ours.params().iter().map(|it| &it.attributes))
        })
    };
    let mut declarations = kernel.functions.iter().filter(|(_, it)| it.is_declaration());
    let mut groups = kernel.attribute_groups.iter();
    if let Some((name, _)) = declarations.find(|&it| !same_declaration(it)) {
        Some(format!("the declaration of @{name}"))
    } else if groups.any(|(id, ours)| shared.attribute_groups.get(id).is_some_and(|it| it != ours))
    {
        Some("an attribute group".into())
    } else {
        let differs = |(name, ours)| shared.types.get::<Name>(name).is_some_and(|it| it != ours);
        kernel.types.iter().any(differs).then(|| "a named type".into())
    }
}

/// Whether two kernels are for the same machine, under the same options.
pub(super) fn same_setting(a: &Module, b: &Module) -> bool {
    (&a.triple, a.layout.text(), &a.named_metadata, &a.metadata)
        == (&b.triple, b.layout.text(), &b.named_metadata, &b.metadata)
}

/// A module with nothing in it, in the setting of this kernel.
pub(super) fn setting_of(kernel: &Module) -> Module {
    Module {
        triple: kernel.triple.clone(),
        layout: kernel.layout.clone(),
        named_metadata: kernel.named_metadata.clone(),
        metadata: kernel.metadata.clone(),
        ..Module::default()
    }
}

/// Adds a kernel to a shared module, with `suffix` after each name that it defines; or else names
/// what the two disagree on, and adds nothing.
pub(crate) fn link(shared: &mut Module, kernel: &Module, suffix: &str) -> Result<(), String> {
    if let Some(what) = conflict(shared, kernel) {
        return Err(what);
    }
    let names: foldhash::HashMap<&Name, Name> = renamed(kernel, suffix).collect();
    let rename = |name: &Name| names.get(name).cloned();
    shared.types.extend(kernel.types.clone());
    shared.attribute_groups.extend(kernel.attribute_groups.clone());
    let mut constants = kernel.constants.clone();
    constants.rename_symbols(rename);
    for (name, global) in &kernel.globals {
        let mut global = global.clone();
        global.initializer = global.initializer.map(|it| shared.constants.import(&constants, it));
        shared.globals.insert(names[name].clone(), global);
    }
    for (name, function) in &kernel.functions {
        shared.functions.entry(rename(name).unwrap_or_else(|| name.clone())).or_insert_with(|| {
            let mut function = function.clone();
            function.constants.rename_symbols(rename);
            function
        });
    }
    Ok(())
}
