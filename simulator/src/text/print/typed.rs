//! Rewrites a module for LLVM 14.
//!
//! An opaque pointer prints as `i8*` in that dialect, so it is cast wherever LLVM 14 wants to see
//! its pointee. Flags and attributes that came later are dropped, which only makes more defined.

use std::sync::Arc;

use crate::ir::{
    Annotations, Attribute, Attributes, Carried, CastOp, ConstantKind, Constants, Flags, Function,
    Inst, Intrinsic, Metadata, Module, Op, Position, Type, TypeKind, Value, element_pointer_type,
};

const BITCAST: Op = Op::Cast(CastOp::BitCast);

/// The attributes, or the starts of their names, that LLVM 14 does not know.
const NEWER_ATTRIBUTES: [&str; 24] = [
    "allocalign",
    "allockind",
    "allocptr",
    "captures",
    "code_model",
    "coro_",
    "dead_on_",
    "denormal_fpenv",
    "fn_ret_thunk_extern",
    "hybrid_patchable",
    "initializes",
    "memory",
    "nocreateundeforpoison",
    "nodivergencesource",
    "noext",
    "nofpclass",
    "nosanitize_bounds",
    "optdebug",
    "presplitcoroutine",
    "range",
    "sanitize_realtime",
    "sanitize_type",
    "skipprofile",
    "writable",
];

pub(super) fn for_llvm_14(module: &Module) -> Module {
    let mut typed = module.clone();
    for (name, function) in &mut typed.functions {
        type_parameters(name, function);
    }
    // Bodies are rewritten against the new signatures.
    let symbols = &typed.clone();
    for function in typed.functions.values_mut() {
        rewrite_annotations(symbols, &mut function.constants, &mut function.header);
        for index in 0..function.params().len() {
            rewrite_attributes(&mut function.param_mut(index).attributes);
        }
        for inst in function.all_insts().collect::<Vec<_>>() {
            rewrite_inst(symbols, function, inst);
        }
    }
    let pool = &mut typed.constants;
    for global in typed.globals.values_mut() {
        global.initializer = global.initializer.map(|value| rewrite_constant(symbols, pool, value));
        rewrite_annotations(symbols, pool, &mut global.annotations);
    }
    for alias in typed.aliases.values_mut() {
        let target = rewrite_constant(symbols, pool, alias.target);
        alias.target = cast_constant(pool, target, alias.ty);
    }
    typed.attribute_groups.values_mut().for_each(rewrite_attributes);
    typed.metadata.values_mut().for_each(|node| rewrite_metadata(symbols, pool, node));
    typed
}

/// An opaque pointer, or a vector of them, with a pointee; none for any other type.
fn with_pointee(ty: Type, pointee: Type) -> Option<Type> {
    let TypeKind::Pointer { address_space, pointee: None } = ty.element().kind() else {
        return None;
    };
    Some(ty.with_element(pointee.pointer(address_space)))
}

/// Gives a pointee to each parameter whose attributes, or whose intrinsic, demand a certain one.
fn type_parameters(name: &str, function: &mut Function) {
    let first = function.params().first().map_or(Type::VOID, |param| param.ty);
    let masked = match name.strip_prefix("llvm.masked.").and_then(|rest| rest.split('.').next()) {
        Some("load") => Some((0, function.result)),
        Some("gather") => Some((0, function.result.element())),
        Some("store") => Some((1, first)),
        Some("scatter") => Some((1, first.element())),
        _ => None,
    };
    for index in 0..function.params().len() {
        let param = function.param_mut(index);
        let stated = param.attributes.iter().find_map(|attribute| match attribute {
            Attribute::Typed(_, ty) => Some(*ty),
            _ => None,
        });
        let pointee = stated.or(masked.filter(|it| it.0 == index).map(|it| it.1));
        let opaque = param.ty;
        let Some(typed) = pointee.and_then(|it| with_pointee(opaque, it)) else { continue };
        param.ty = typed;
        let first = function.all_insts().next();
        if let Some(first) = first {
            hide_pointee(function, Value::Arg(index as u32), opaque, Position::Before(first));
        }
    }
}

/// Lets the users of a value that has gained a pointee still see it as `opaque`.
fn hide_pointee(function: &mut Function, value: Value, opaque: Type, at: Position) {
    let cast = function.at(at).inst(BITCAST, opaque, &[Value::Undef(opaque)]);
    function.replace_uses(value, cast.into());
    function.set_operand(cast, 0, value);
}

fn rewrite_inst(module: &Module, function: &mut Function, inst: Inst) {
    let (op, flags) = without_newer_forms(function.op(inst), function.flags(inst));
    function.set_op(inst, op);
    function.set_flags(inst, flags);
    if let Some(mut annotations) = function.annotations(inst).cloned() {
        rewrite_annotations(module, &mut function.constants, &mut annotations);
        *function.annotations_mut(inst) = annotations;
    }
    let callee = function.callee_name(inst).and_then(|name| module.functions.get(name));
    let callee_index = match op {
        Op::Call => callee.map(|_| function.arguments(inst).len()),
        Op::Carried(Carried::BundledCall | Carried::Invoke, _) => Some(0),
        _ => None,
    };
    for index in (0..function.operands(inst).len()).filter(|&it| Some(it) != callee_index) {
        let operand = function.operand(inst, index);
        let mut operand = rewrite_constant(module, &mut function.constants, operand);
        let pointee = match callee.and_then(|callee| callee.params().get(index)) {
            Some(param) => param.ty.pointee(),
            None => pointee_of_operand(function, inst, index),
        };
        if let Some(typed) = pointee.and_then(|it| with_pointee(function.type_of(operand), it)) {
            operand = function.before(inst).bitcast(operand, typed);
        }
        function.set_operand(inst, index, operand);
    }
    let result = function.type_of(inst);
    let typed = match op {
        Op::Alloca { allocated, .. } => with_pointee(result, allocated),
        Op::GetElementPtr { source } => {
            let type_of = |value| function.type_of(value);
            element_pointer_type(source, function.operands(inst), &function.constants, type_of).ok()
        }
        _ => None,
    };
    if let Some(typed) = typed.filter(|&typed| typed != result) {
        function.set_type(inst, typed);
        hide_pointee(function, inst.into(), result, function.after(inst));
    }
}

/// What an instruction takes one of its operands to point to.
fn pointee_of_operand(function: &Function, inst: Inst, index: usize) -> Option<Type> {
    use Carried::{AtomicLoad, AtomicRmw, AtomicStore, CmpXchg};
    let result = function.type_of(inst);
    let type_of =
        |index| function.operands(inst).get(index).map(|&it: &Value| function.type_of(it));
    match (function.op(inst), index) {
        (Op::Load { .. } | Op::Intrinsic(Intrinsic::VLoad) | Op::Carried(AtomicLoad, _), 0) => {
            Some(result)
        }
        (Op::Store { .. } | Op::Intrinsic(Intrinsic::VStore) | Op::Carried(AtomicStore, _), 1) => {
            type_of(0)
        }
        (Op::Carried(AtomicRmw | CmpXchg, _), 0) => type_of(1),
        (Op::GetElementPtr { source }, 0) => Some(source),
        (Op::Call, _) if index == function.arguments(inst).len() => {
            let callee = function.constants.kind(function.operand(inst, index));
            let is_assembly = matches!(callee, Some(ConstantKind::Asm { .. }));
            (!is_assembly).then(|| function.call_signature(inst))
        }
        _ => None,
    }
}

fn without_newer_forms(op: Op, flags: Flags) -> (Op, Flags) {
    match op {
        Op::Cast(CastOp::PtrToAddr) => (Op::Cast(CastOp::PtrToInt), Flags::empty()),
        Op::Cast(_) | Op::ICmp(_) => (op, Flags::empty()),
        Op::GetElementPtr { .. } => (op, flags & Flags::INBOUNDS),
        _ => (op, flags - Flags::DISJOINT),
    }
}

fn cast_constant(pool: &mut Constants, value: Value, pointee: Type) -> Value {
    let typed = pool.type_of(value).and_then(|ty| with_pointee(ty, pointee));
    typed.map_or(value, |typed| bitcast(pool, value, typed))
}

fn bitcast(pool: &mut Constants, value: Value, ty: Type) -> Value {
    if pool.type_of(value) == Some(ty) {
        return value;
    }
    pool.intern(ty, ConstantKind::Expr(BITCAST, Flags::empty(), [value].into()))
}

/// The same constant, of the same type, with casts within it.
fn rewrite_constant(module: &Module, pool: &mut Constants, value: Value) -> Value {
    let Value::Const(id) = value else { return value };
    let (ty, kind) = (pool[id].ty, pool[id].kind.clone());
    let mut all = |values: &[Value]| -> Vec<Value> {
        values.iter().map(|&value| rewrite_constant(module, pool, value)).collect()
    };
    let (inner, kind) = match kind {
        ConstantKind::Symbol(ref name) => {
            (module.content_of(name).and_then(|content| with_pointee(ty, content)), kind)
        }
        ConstantKind::Aggregate(members) => (None, ConstantKind::Aggregate(all(&members).into())),
        ConstantKind::Expr(op, flags, operands) => {
            let (op, flags) = without_newer_forms(op, flags);
            let (mut operands, mut inner) = (all(&operands), None);
            if let (Op::GetElementPtr { source }, Some(base)) = (op, operands.first_mut()) {
                *base = cast_constant(pool, *base, source);
                let type_of = |value| pool.type_of(value).unwrap_or(Type::VOID);
                inner = element_pointer_type(source, &operands, pool, type_of).ok();
            }
            (inner, ConstantKind::Expr(op, flags, operands.into()))
        }
        ConstantKind::Metadata(mut node) => {
            rewrite_metadata(module, pool, Arc::make_mut(&mut node));
            (None, ConstantKind::Metadata(node))
        }
        _ => return value,
    };
    let inner = pool.intern(inner.unwrap_or(ty), kind);
    bitcast(pool, inner, ty)
}

fn rewrite_metadata(module: &Module, pool: &mut Constants, node: &mut Metadata) {
    match node {
        // Metadata has no type to keep, and its readers look for the symbol itself.
        Metadata::Value(value) => {
            *value = rewrite_constant(module, pool, *value);
            if let Some(ConstantKind::Expr(BITCAST, _, operands)) = pool.kind(*value)
                && pool.type_of(*value).and_then(Type::pointee).is_none()
                && let [symbol] = **operands
                && pool.as_symbol(symbol).is_some()
            {
                *value = symbol;
            }
        }
        Metadata::Tuple { operands, .. } | Metadata::ArgList(operands) => {
            for operand in operands {
                rewrite_metadata(module, pool, operand);
            }
        }
        _ => {}
    }
}

fn rewrite_annotations(module: &Module, pool: &mut Constants, annotations: &mut Annotations) {
    let Annotations { leading, arguments, trailing, metadata, records, .. } = annotations;
    arguments.iter_mut().chain([leading, trailing]).for_each(rewrite_attributes);
    records.clear();
    for (_, node) in metadata {
        rewrite_metadata(module, pool, node);
    }
}

fn rewrite_attributes(attributes: &mut Attributes) {
    attributes.retain_mut(|attribute| {
        let Attribute::Text(text) = attribute else { return true };
        *text = match text.as_str() {
            "memory(none)" => "readnone".into(),
            "memory(read)" => "readonly".into(),
            "captures(none)" => "nocapture".into(),
            "uwtable(sync)" => "uwtable".into(),
            text => return !NEWER_ATTRIBUTES.iter().any(|newer| text.starts_with(newer)),
        };
        true
    });
}
