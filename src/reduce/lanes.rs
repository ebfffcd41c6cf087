//! Giving vectors fewer lanes.

use std::collections::BTreeSet;

use super::Reduction;
use super::signature::set_callee;
use crate::ir::{
    Function, Inst, Intrinsic, Lane, Module, Name, NameMap, Op, Type, TypeKind, Value,
};

/// Narrows vector types throughout a module. Constants keep their first lanes.
pub(super) struct NarrowVectors;

#[derive(Clone, Copy)]
pub(super) enum Narrowing {
    /// Halves every even length, which keeps the bitcasts between them valid.
    HalveAll,
    Resize {
        from: u32,
        to: u32,
    },
}

impl Narrowing {
    fn lanes(self, lanes: u32) -> u32 {
        match self {
            Self::HalveAll if lanes.is_multiple_of(2) => lanes / 2,
            Self::Resize { from, to } if lanes == from => to,
            _ => lanes,
        }
    }

    fn ty(self, ty: Type) -> Type {
        match ty.kind() {
            TypeKind::Vector { element, lanes } => element.vector(self.lanes(lanes)),
            TypeKind::Struct { name: None, fields, packed } => {
                let field = |&field: &Type| if field.is_vector() { self.ty(field) } else { field };
                let fields: Vec<Type> = fields.iter().map(field).collect();
                Type::new(TypeKind::Struct { name: None, fields: &fields, packed })
            }
            _ => ty,
        }
    }

    /// An intrinsic's name, with the types that it spells narrowed: `v8i32` to `v4i32`.
    fn name(self, name: &Name) -> Name {
        let narrow = |part: &str| {
            let rest = part.strip_prefix('v')?;
            let (lanes, element) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            Some(format!("v{}{element}", self.lanes(lanes.parse().ok()?)))
        };
        if !name.starts_with("llvm.") {
            return name.clone();
        }
        let parts = name.split('.').map(|part| narrow(part).unwrap_or_else(|| part.to_owned()));
        parts.collect::<Vec<_>>().join(".").into()
    }

    fn constant(self, function: &mut Function, value: Value) -> Option<Value> {
        let ty = self.ty(function.type_of(value));
        Some(match value {
            _ if !value.is_constant() || ty == function.type_of(value) => value,
            Value::Zero(_) => Value::Zero(ty),
            Value::Undef(_) => Value::Undef(ty),
            Value::Poison(_) => Value::Poison(ty),
            _ => {
                let kept = function.constants.lanes(value)?.iter().take(ty.lanes() as usize);
                let kept: Vec<Lane> = kept.collect();
                function.constants.from_lanes(ty, kept)
            }
        })
    }

    fn function(self, function: &mut Function) -> Option<()> {
        let insts: Vec<Inst> = function.all_insts().collect();
        for &inst in &insts {
            let shuffled = (function.op(inst) == Op::ShuffleVector)
                .then(|| function.type_of(function.operand(inst, 0)).lanes());
            for index in 0..function.operands(inst).len() {
                let narrowed = self.constant(function, function.operand(inst, index))?;
                function.set_operand(inst, index, narrowed);
            }
            if let Some(lanes) = shuffled {
                self.renumber_mask(function, inst, lanes)?;
            }
        }
        function.result = self.ty(function.result);
        for index in 0..function.params().len() {
            let param = function.param_mut(index);
            param.ty = self.ty(param.ty);
        }
        for &inst in &insts {
            function.set_type(inst, self.ty(function.type_of(inst)));
        }
        for inst in insts {
            fit_region_width(function, inst);
        }
        Some(())
    }

    /// Keeps each lane of a shuffle on the same one of its two sources, of `old` lanes each.
    fn renumber_mask(self, function: &mut Function, shuffle: Inst, old: u32) -> Option<()> {
        let (old, new) = (u64::from(old), u64::from(self.lanes(old)));
        let mask = function.operand(shuffle, 2);
        let renumber =
            |lane: Lane| lane.bits().map_or(lane, |i| Lane::Bits(i / old * new + i % old % new));
        let lanes: Vec<Lane> = function.constants.lanes(mask)?.iter().map(renumber).collect();
        let mask = function.constants.from_lanes(function.type_of(mask), lanes);
        function.set_operand(shuffle, 2, mask);
        Some(())
    }
}

/// A region's rows cannot be wider than the region.
fn fit_region_width(function: &mut Function, inst: Inst) {
    let (region, width) = match function.op(inst) {
        Op::Intrinsic(Intrinsic::RdRegion) => (Value::Inst(inst), 2),
        Op::Intrinsic(Intrinsic::WrRegion | Intrinsic::WrConstRegion) => {
            (function.operand(inst, 1), 3)
        }
        _ => return,
    };
    let lanes = function.type_of(region).lanes();
    if function.constants.as_int(function.operand(inst, width)) > Some(lanes.into()) {
        function.set_operand(inst, width, Value::i32(lanes as i32));
    }
}

impl Reduction for NarrowVectors {
    type Site = Narrowing;

    fn sites(module: &Module) -> Vec<Narrowing> {
        let lengths = module.definitions().flat_map(|(_, f)| {
            f.all_insts().flat_map(|inst| f.operands(inst)).map(|&value| f.type_of(value).lanes())
        });
        let lengths: BTreeSet<u32> = lengths.collect();
        let resizings = lengths.into_iter().rev().flat_map(|from| {
            let shorter = BTreeSet::from([1, 2, 4, from / 2, from.saturating_sub(2), from - 1]);
            let shorter = shorter.into_iter().filter(move |to| (1..from).contains(to));
            shorter.map(move |to| Narrowing::Resize { from, to })
        });
        std::iter::once(Narrowing::HalveAll).chain(resizings).collect()
    }

    fn apply(module: &mut Module, narrowing: &Narrowing) -> Option<()> {
        for (name, mut function) in std::mem::take(&mut module.functions) {
            narrowing.function(&mut function)?;
            module.functions.insert(narrowing.name(&name), function);
        }
        let signatures: NameMap<Type> =
            module.functions.iter().map(|(name, f)| (name.clone(), f.signature())).collect();
        for function in module.functions.values_mut() {
            for call in function.all_insts().collect::<Vec<_>>() {
                let Some(name) = function.callee_name(call) else { continue };
                let name = narrowing.name(name);
                let signature = *signatures.get(&name)?;
                set_callee(function, call, name, signature);
            }
        }
        Some(())
    }
}
