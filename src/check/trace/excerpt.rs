//! Cutting one function, and all that it reaches, out of a module. A step then costs what it
//! changed, however large the module is.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::snapshot::Snapshot;
use super::standalone::NOT_SHOWN;
use crate::ir::{
    Annotations, ConstantKind, Constants, Function, Global, Module, Name, Type, TypeKind, Value,
};

/// Names, in the order in which they were met.
pub(super) type Names = IndexSet<Name, foldhash::fast::FixedState>;

/// The symbols in a function.
pub(super) fn named_in(function: &Function) -> impl Iterator<Item = &Name> {
    function.constants.iter().filter_map(|(_, constant)| match &constant.kind {
        ConstantKind::Symbol(name) => Some(name),
        _ => None,
    })
}

/// The symbols that a function, a variable or an alias names.
fn named_by<'m>(module: &'m Module, name: &Name) -> Vec<&'m Name> {
    let mut found = module.functions.get(name).into_iter().flat_map(named_in).collect::<Vec<_>>();
    let initializer = module.globals.get(name).and_then(|global| global.initializer);
    let content = initializer.or(module.aliases.get(name).map(|alias| alias.target));
    let symbols = symbols_within(&module.constants, content.as_slice());
    found.extend(symbols.map(|(name, _)| name));
    found
}

/// These symbols, and all that they lead to by way of `next`.
fn closure<'m>(mut found: Names, next: impl Fn(&Name) -> Vec<&'m Name>) -> Names {
    let mut done = 0;
    while let Some(name) = found.get_index(done) {
        let more = next(name);
        found.extend(more.into_iter().cloned());
        done += 1;
    }
    found
}

/// These symbols, and all that they reach in any of the modules.
pub(super) fn reached(modules: &[&Module], roots: Names) -> Names {
    closure(roots, |name| modules.iter().flat_map(|module| named_by(module, name)).collect())
}

/// These symbols, and all that reach one of them.
pub(super) fn reaching(module: &Module, targets: Names) -> Names {
    let mut users = HashMap::<&Name, Vec<&Name>>::default();
    for user in module.functions.keys().chain(module.globals.keys()).chain(module.aliases.keys()) {
        for used in named_by(module, user) {
            users.entry(used).or_default().push(user);
        }
    }
    closure(targets, |name| users.get(name).cloned().unwrap_or_default())
}

/// A module of those of these symbols that the snapshot has.
pub(super) fn excerpt(snapshot: &Snapshot, names: &Names) -> Module {
    let whole = &snapshot.module;
    let mut part =
        Module { triple: whole.triple.clone(), layout: whole.layout.clone(), ..Module::default() };
    snapshot.ispc.inspect(|options| options.record(&mut part));
    for name in names {
        let mut import = |value| part.constants.import(&whole.constants, value);
        if let Some(function) = whole.functions.get(name) {
            part.functions.insert(name.clone(), function.clone());
        } else if let Some(global) = whole.globals.get(name) {
            let initializer = global.initializer.map(import);
            part.globals.insert(name.clone(), Global { initializer, ..global.clone() });
        } else if let Some(mut alias) = whole.aliases.get(name).cloned() {
            alias.target = import(alias.target);
            part.aliases.insert(name.clone(), alias);
        }
    }
    part
}

/// Declares what the functions use and the log has not shown, going by how they use it.
pub(super) fn declare_missing(module: &mut Module) {
    let (mut functions, mut variables) = (Vec::new(), Vec::new());
    let is_missing = |name: &&Name| module.content_of(name).is_none();
    for (_, user) in module.definitions() {
        for inst in user.all_insts() {
            if let Some(callee) = user.callee_name(inst).filter(is_missing) {
                functions.push((callee.clone(), user.call_signature(inst)));
            }
            let symbols = symbols_within(&user.constants, user.operands(inst));
            let missing = symbols.filter(|(name, _)| is_missing(name));
            variables.extend(missing.map(|(name, value)| (name.clone(), user.type_of(value))));
        }
    }
    let unknown = Annotations { trailing: vec![NOT_SHOWN.into()], ..Annotations::default() };
    let unsized_array = Type::new(TypeKind::Array { element: Type::I8, len: 0 });
    let functions = functions.into_iter().map(|(name, signature)| (name, signature, 0));
    let variables = variables.into_iter().map(|(name, pointer)| {
        (name, pointer.pointee().unwrap_or(unsized_array), pointer.address_space().unwrap_or(0))
    });
    for (name, ty, address_space) in functions.chain(variables) {
        if module.content_of(&name).is_some() {
            continue;
        }
        let mut annotations = unknown.clone();
        if let TypeKind::Function { result, params, variadic } = ty.kind() {
            let mut declaration = Function::new(result, params);
            (declaration.variadic, declaration.header) = (variadic, annotations);
            module.functions.insert(name, declaration);
        } else {
            annotations.leading.push("external".into());
            let (constant, initializer, align) = (false, None, None);
            let global = Global { ty, address_space, constant, initializer, align, annotations };
            module.globals.insert(name, global);
        }
    }
}

/// The symbols among some values, those inside aggregates and expressions included.
pub(super) fn symbols_within<'c>(
    pool: &'c Constants,
    values: &[Value],
) -> impl Iterator<Item = (&'c Name, Value)> + use<'c> {
    let mut waiting = values.to_vec();
    std::iter::from_fn(move || {
        loop {
            let value = waiting.pop()?;
            match pool.kind(value) {
                Some(ConstantKind::Symbol(name)) => return Some((name, value)),
                Some(ConstantKind::Aggregate(parts) | ConstantKind::Expr(_, _, parts)) => {
                    waiting.extend(parts.iter());
                }
                _ => {}
            }
        }
    })
}
