//! Giving values fewer lanes and smaller elements.

use std::collections::BTreeSet;

use super::signature::set_callee;
use super::{Reduction, regions};
use crate::ir::{
    CastOp, Constants, Function, Inst, Intrinsic, Lane, Module, Name, NameMap, Op, Type, TypeKind,
    Value,
};
use crate::subject::{Region, Role};

/// Changes types throughout a module. Constants keep their first lanes, and their low bits.
pub(super) struct Retype;

#[derive(Clone, Copy)]
pub(super) enum Retyping {
    /// Halves every even length, which keeps most bitcasts and most lanewise operations valid.
    HalveAll,
    /// Changes one length, which keeps lanewise operations valid.
    Lanes { from: u32, to: u32 },
    /// Changes one size, which keeps bitcasts valid.
    Bits { from: u32, to: u32 },
    /// Changes an element type, in scalars too or not.
    Element { from: Type, to: Type, scalars: bool },
    /// Turns vectors of one lane into scalars.
    Unwrap,
}

impl Retyping {
    fn vector(self, element: Type, lanes: u32) -> Type {
        let bits = element.lane_bits().unwrap_or(0);
        match self {
            Self::HalveAll if lanes.is_multiple_of(2) => element.vector(lanes / 2),
            Self::Lanes { from, to } if lanes == from => element.vector(to),
            Self::Bits { from, to } if lanes.checked_mul(bits) == Some(from) => {
                element.vector(to.div_ceil(bits))
            }
            Self::Element { from, to, .. } if element == from => to.vector(lanes),
            Self::Unwrap if lanes == 1 => element,
            _ => element.vector(lanes),
        }
    }

    fn ty(self, ty: Type) -> Type {
        match (ty.kind(), self) {
            (TypeKind::Vector { element, lanes }, _) => self.vector(element, lanes),
            (TypeKind::Pointer { address_space, pointee: Some(pointee) }, _) => {
                self.ty(pointee).pointer(address_space)
            }
            (TypeKind::Struct { name: None, fields, packed }, _) => {
                let fields: Vec<Type> = fields.iter().map(|&field| self.ty(field)).collect();
                Type::new(TypeKind::Struct { name: None, fields: &fields, packed })
            }
            (_, Self::Element { from, to, scalars: true }) if ty == from => to,
            _ => ty,
        }
    }

    /// An intrinsic's name, with the types that it spells changed: `v8i32` to `v4i32`.
    fn name(self, name: &Name) -> Name {
        if !name.starts_with("llvm.") {
            return name.clone();
        }
        let changed = |part: &str| suffix(self.ty(type_of_suffix(part)?));
        let parts = name.split('.').map(|part| changed(part).unwrap_or_else(|| part.to_owned()));
        parts.collect::<Vec<_>>().join(".").into()
    }

    fn constant(self, pool: &mut Constants, value: Value) -> Option<Value> {
        let Some(old) = pool.type_of(value) else { return Some(value) };
        let ty = self.ty(old);
        Some(match value {
            _ if ty == old => value,
            Value::Zero(_) => pool.zero(ty),
            Value::Undef(_) => Value::Undef(ty),
            Value::Poison(_) => Value::Poison(ty),
            _ if ty.is_pointer() => pool.symbol(ty, pool.as_symbol(value)?.clone()),
            _ => {
                let kept: Vec<Lane> = pool.lanes(value)?.iter().take(ty.lanes() as usize).collect();
                pool.from_lanes(ty, kept)
            }
        })
    }

    fn operands(self, function: &mut Function, inst: Inst) -> Option<()> {
        let shuffled = (function.op(inst) == Op::ShuffleVector)
            .then(|| function.type_of(function.operand(inst, 0)));
        for index in 0..function.operands(inst).len() {
            // A stride or a shuffle's mask has its element type whatever the data's is.
            let (role, old) = (Role::of(function, inst, index), function.operand(inst, index));
            let is_fixed = matches!(self, Self::Element { .. }) && role == Role::Control;
            let (was, is) = (function.type_of(old), self.ty(function.type_of(old)));
            if was != is && !takes(function, inst, was, is) {
                return None;
            }
            if !is_fixed {
                let new = self.constant(&mut function.constants, old)?;
                function.set_operand(inst, index, new);
            }
        }
        shuffled.map_or(Some(()), |source| self.renumber_mask(function, inst, source))
    }

    fn function(self, function: &mut Function) -> Option<()> {
        let insts: Vec<Inst> = function.all_insts().collect();
        let old_regions: Vec<_> = insts.iter().filter_map(|&it| Region::of(function, it)).collect();
        insts.iter().try_for_each(|&inst| self.operands(function, inst))?;
        function.result = self.ty(function.result);
        for index in 0..function.params().len() {
            let param = function.param_mut(index);
            param.ty = self.ty(param.ty);
        }
        for &inst in &insts {
            function.set_type(inst, self.ty(function.type_of(inst)));
            if let Op::Alloca { allocated, align } = function.op(inst) {
                function.set_op(inst, Op::Alloca { allocated: self.ty(allocated), align });
            }
        }
        for old in old_regions {
            let region = Region::of(function, old.inst)?;
            // Intel's passes take a region's parent for a vector.
            function.type_of(function.operand(old.inst, 0)).is_vector().then_some(())?;
            regions::refit(function, region, old.part.lane_bits());
        }
        for inst in insts {
            drop_idle_cast(function, inst);
        }
        Some(())
    }

    /// Keeps each lane of a shuffle on the same one of its two sources, whose type was `source`.
    fn renumber_mask(self, function: &mut Function, shuffle: Inst, source: Type) -> Option<()> {
        let (old, new) = (u64::from(source.lanes()), u64::from(self.ty(source).lanes()));
        let mask = function.operand(shuffle, 2);
        let renumber =
            |lane: Lane| lane.bits().map_or(lane, |i| Lane::Bits(i / old * new + i % old % new));
        let lanes: Vec<Lane> = function.constants.lanes(mask)?.iter().map(renumber).collect();
        let mask = function.constants.from_lanes(function.type_of(mask), lanes);
        function.set_operand(shuffle, 2, mask);
        Some(())
    }
}

/// Whether Intel's compiler would still know an intrinsic with an operand of another type. Our
/// verifier does not know the signature of each.
fn takes(function: &Function, inst: Inst, was: Type, is: Type) -> bool {
    match function.op(inst) {
        Op::Intrinsic(Intrinsic::Goto | Intrinsic::Join) => is.lanes().is_power_of_two(),
        Op::Call => {
            was.is_vector()
                || was.is_pointer()
                || !function.callee_name(inst).is_some_and(|it| it.starts_with(Intrinsic::PREFIX))
        }
        _ => true,
    }
}

/// Only a bitcast may lead from a type to itself.
fn drop_idle_cast(function: &mut Function, inst: Inst) {
    if matches!(function.op(inst), Op::Cast(op) if op != CastOp::BitCast) {
        let source = function.operand(inst, 0);
        if source != inst.into() && function.type_of(source) == function.type_of(inst) {
            function.replace(inst, source);
        }
    }
}

const FLOAT_SUFFIXES: [(&str, Type); 3] =
    [("f16", Type::HALF), ("f32", Type::FLOAT), ("f64", Type::DOUBLE)];

/// The type that `i32` or `v8f16` stands for in an intrinsic's name.
fn type_of_suffix(suffix: &str) -> Option<Type> {
    let positive = |digits: &str| digits.parse().ok().filter(|&number| number > 0);
    if let Some(rest) = suffix.strip_prefix('v') {
        let (lanes, element) = rest.split_at(rest.find(['i', 'f'])?);
        return Some(type_of_suffix(element)?.vector(positive(lanes)?));
    }
    let float = FLOAT_SUFFIXES.iter().find(|(text, _)| *text == suffix).map(|&(_, ty)| ty);
    float.or_else(|| positive(suffix.strip_prefix('i')?).map(Type::int))
}

fn suffix(ty: Type) -> Option<String> {
    let element = format!("{}{}", if ty.is_float() { 'f' } else { 'i' }, ty.lane_bits()?);
    Some(if ty.is_vector() { format!("v{}{element}", ty.lanes()) } else { element })
}

/// Some counts below this one, the lowest first.
fn fewer(count: u32) -> impl Iterator<Item = u32> {
    let counts = BTreeSet::from([1, 2, 4, count / 2, count.saturating_sub(2), count - 1]);
    counts.into_iter().filter(move |it| (1..count).contains(it))
}

impl Reduction for Retype {
    type Site = Retyping;

    fn sites(module: &Module) -> Vec<Retyping> {
        let (mut lengths, mut sizes, mut elements) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for (_, function) in module.definitions() {
            for inst in function.all_insts() {
                let values = function.operands(inst).iter().copied().chain([inst.into()]);
                let types = values.map(|value| function.type_of(value));
                let mut widest = 0;
                for ty in types {
                    lengths.insert(ty.lanes());
                    widest = widest.max(ty.lane_bits().unwrap_or(0));
                    if ty.lane_bits().is_some_and(|it| it > 8) && !elements.contains(&ty.element())
                    {
                        elements.push(ty.element());
                    }
                }
                if function.op(inst) == Op::Cast(CastOp::BitCast) && widest > 0 {
                    let ty = function.type_of(inst);
                    sizes.extend(
                        ty.lane_bits().and_then(|it| it.checked_mul(ty.lanes())).zip(Some(widest)),
                    );
                }
            }
        }
        let lanes = lengths.into_iter().rev();
        let lanes = lanes.flat_map(|from| fewer(from).map(move |to| Retyping::Lanes { from, to }));
        let sizes = sizes.into_iter().rev().flat_map(|(from, unit)| {
            fewer(from / unit).map(move |count| Retyping::Bits { from, to: count * unit })
        });
        let elements = elements.into_iter().flat_map(|from| {
            let to = [Type::I8, Type::I16, Type::I32, Type::I64].into_iter();
            let to = to.filter(move |to| to.lane_bits() <= from.lane_bits() && *to != from);
            to.flat_map(move |to| {
                [true, false].map(|scalars| Retyping::Element { from, to, scalars })
            })
        });
        let sites = [Retyping::HalveAll].into_iter().chain(sizes).chain(lanes).chain(elements);
        sites.chain([Retyping::Unwrap]).collect()
    }

    fn apply(module: &mut Module, retyping: &Retyping) -> Option<()> {
        for global in module.globals.values_mut() {
            global.ty = retyping.ty(global.ty);
            if let Some(initializer) = &mut global.initializer {
                *initializer = retyping.constant(&mut module.constants, *initializer)?;
            }
        }
        for (name, mut function) in std::mem::take(&mut module.functions) {
            retyping.function(&mut function)?;
            module.functions.insert(retyping.name(&name), function);
        }
        let signatures: NameMap<Type> =
            module.functions.iter().map(|(name, f)| (name.clone(), f.signature())).collect();
        for function in module.functions.values_mut() {
            for call in function.all_insts().collect::<Vec<_>>() {
                let Some(name) = function.callee_name(call) else { continue };
                let name = retyping.name(name);
                let signature = *signatures.get(&name)?;
                set_callee(function, call, name, signature);
            }
        }
        Some(())
    }
}
