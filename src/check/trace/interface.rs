//! Following a kernel across a pass that changes its interface on purpose.
//!
//! *Before* is given what *after* has come to rely on, so that one input serves both.

use super::pair::Pair;
use super::standalone::CLAIMS_NO_OVERLAP;
use crate::check::Input;
use crate::ir::{CastOp, Function, Intrinsic, Module, Name, Op, Type, Value};

/// What the pass did to a function's parameters.
#[derive(Clone, Copy)]
pub(super) struct Parameters<'a> {
    /// How many the programmer wrote. The driver passes the rest.
    pub explicit: usize,
    /// The surfaces and samplers that have just been given a binding-table index.
    pub bound: &'a [(u32, i64)],
}

impl Pair {
    /// Makes the two sides comparable. Says why they may differ all the same, if they may.
    pub(super) fn match_interfaces(&mut self, parameters: Parameters<'_>) -> Option<String> {
        let Self { name, before, after } = self;
        share_knowledge(before, after);
        keep_pointers_apart(before, name);
        bind_thread_ids(after, name, before);
        let (old, new) = (&mut before.functions[&*name], &after.functions[&*name]);
        let kept = old.params().len();
        if old.params().iter().map(|it| it.ty).eq(new.params().iter().take(kept).map(|it| it.ty)) {
            for added in &new.params()[kept..] {
                let param = old.add_param(added.ty);
                old.set_name(param, added.name.clone());
            }
        }
        parameters.bound.iter().for_each(|&(position, index)| bind(old, position, index));
        let is_read = |function: &Function, position: usize| {
            position < function.params().len() && function.is_used(Value::Arg(position as u32))
        };
        let mut implicit = parameters.explicit..new.params().len();
        let position = implicit.find(|&it| is_read(new, it) && !is_read(old, it))?;
        let param = &new.params()[position].name;
        Some(format!("it starts to read `%{param}`, whose value is up to the driver"))
    }
}

/// What a pass has learned of the world outside held before it too: the attributes of a library
/// function, or that no other module sees a variable.
fn share_knowledge(before: &mut Module, after: &Module) {
    for (name, old) in before.functions.iter_mut().filter(|(_, it)| it.is_declaration()) {
        let new = after.functions.get(name);
        if let Some(new) = new.filter(|it| it.is_declaration() && it.signature() == old.signature())
        {
            old.clone_from(new);
        }
    }
    for (name, old) in before.globals.iter_mut().filter(|(_, it)| it.initializer.is_some()) {
        if after.globals.get(name).is_none_or(|new| after.is_internal(&new.annotations)) {
            old.annotations.leading = vec!["internal".into()];
        }
    }
}

/// Type-based and scoped aliasing are not modelled, so no input may put them to the test.
fn keep_pointers_apart(module: &mut Module, entry: &Name) {
    let claim = &CLAIMS_NO_OVERLAP.into();
    if module.functions.values().any(|function| function.header.trailing.contains(claim)) {
        let entry = &mut module.functions[entry];
        for position in 0..entry.params().len() {
            let (param, apart) = (entry.param_mut(position), "noalias".into());
            if param.ty.is_pointer() && !param.ty.is_vector() && !param.attributes.contains(&apart)
            {
                param.attributes.push(apart);
            }
        }
    }
}

/// Puts a binding-table index in place of an argument.
fn bind(function: &mut Function, position: u32, index: i64) {
    let Some(ty) = function.params().get(position as usize).map(|param| param.ty) else { return };
    let first = function.first_inst(function.entry()).expect("a verified body");
    let index = Value::i32(index as i32);
    if ty == Type::I32 || (ty.is_pointer() && !ty.is_vector()) {
        let value = function.before(first).cast(CastOp::IntToPtr, index, ty);
        function.replace_uses(Value::Arg(position), value);
    }
}

/// Intel's vector compiler turns a call such as `llvm.genx.local.size` into a new argument that
/// it names after the call. This turns it back.
fn bind_thread_ids(after: &mut Module, entry: &Name, before: &Module) {
    for position in before.functions[entry].params().len()..after.functions[entry].params().len() {
        let param = &after.functions[entry].params()[position];
        let stem =
            param.name.strip_prefix("impl.arg.").filter(|it| Intrinsic::from_name(it).is_none());
        let (Some(stem), ty) = (stem.filter(|it| it.starts_with(Intrinsic::PREFIX)), param.ty)
        else {
            continue;
        };
        let is_it = |(name, callee): &(&Name, &Function)| {
            name.starts_with(stem) && callee.params().is_empty() && callee.result == ty
        };
        // The argument may stand for a narrower form of the call than the kernel made.
        let declared =
            before.functions.iter().find(is_it).map(|(name, it)| (name.clone(), it.clone()));
        let (name, callee) = declared.unwrap_or_else(|| (stem.into(), Function::new(ty, &[])));
        let signature = callee.signature();
        if after.functions.entry(name.clone()).or_insert(callee).signature() != signature {
            continue;
        }
        let kernel = &mut after.functions[entry];
        let first = kernel.first_inst(kernel.entry()).expect("a verified body");
        let callee = kernel.constants.symbol(Type::PTR, name.clone());
        let call = kernel.before(first).call(callee, ty, &[]);
        kernel.replace_uses(Value::Arg(position as u32), call.into());
    }
}

/// Whether a kernel makes pointers from numbers that are not whole addresses, as Intel's
/// compilers do for private memory, local memory and bound buffers.
pub(super) fn has_offset_pointers(module: &Module) -> bool {
    module.functions.values().any(|function| {
        let constants = function.constants.iter().map(|(id, _)| Value::Const(id));
        function.all_insts().map(Value::Inst).chain(constants).any(|value| {
            let Some((Op::Cast(CastOp::IntToPtr), &[number])) = function.expression(value) else {
                return false;
            };
            let pointer = function.type_of(value);
            matches!(pointer.address_space(), Some(3 | 5..))
                || function.type_of(number).lane_bits() < module.layout.lane_bits(pointer)
        })
    })
}

/// Makes an input that was written for the programmer's kernel name each surface by its new index.
pub(super) fn rebind(input: &mut Input, parameters: Parameters<'_>) {
    if input.arguments.len() != parameters.explicit {
        return;
    }
    let moves = parameters.bound.iter().filter_map(|&(position, index)| {
        let given = input.arguments.get(position as usize)?.to_string().parse().ok()?;
        Some((given, index.try_into().ok()?))
    });
    input.move_surfaces(&moves.collect::<Vec<_>>());
}

/// The input for a function with implicit arguments: zeros for those that it lacks, and without
/// those that a later pass adds.
pub(super) fn fitted(input: &Input, function: &Function, parameters: Parameters<'_>) -> Input {
    let mut input = input.clone();
    if input.arguments.len() >= parameters.explicit {
        let zero = "0".parse().unwrap_or_else(|never| match never {});
        input.arguments.resize(function.params().len(), zero);
    }
    input
}
