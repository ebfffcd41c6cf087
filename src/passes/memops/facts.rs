//! A [`Fact`] for every integer of a function, by optimistic iteration.
//!
//! A phi starts with the facts of the inputs seen so far and loses what a later one contradicts, so
//! every property of a loop is proved by an induction of its own.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;

use super::known::{Known, low_bits};
use super::origin::Origin;
use super::shape::{Fact, Shape};
use crate::ir::{BinaryOp, Block, CastOp, Flags, Function, Inst, Module, Op, Type, Value};

/// The lane width of an integer type that is analysed.
pub fn width_of(ty: Type) -> Option<u32> {
    ty.int_bits().filter(|&bits| bits <= 64 && ty.lanes() <= 64)
}

/// An instruction's opcode. Wherever `or disjoint` is not poison, it is an `add`.
pub fn plain_op(function: &Function, inst: Inst) -> Op {
    match function.op(inst) {
        Op::Binary(BinaryOp::Or) if function.flags(inst).contains(Flags::DISJOINT) => {
            Op::Binary(BinaryOp::Add)
        }
        op => op,
    }
}

/// The lane of its first operand that a shuffle copies to every lane.
pub fn broadcast_lane(function: &Function, shuffle: Inst) -> Option<u32> {
    let lane = function.constants.lanes(function.operand(shuffle, 2))?.splat()?.bits()?;
    let lanes = function.type_of(function.operand(shuffle, 0)).lanes();
    (lane < lanes.into()).then_some(lane as u32)
}

/// The signed lanes of an integer constant that is defined in all of them.
fn literal(function: &Function, value: Value) -> Option<SmallVec<i64, 16>> {
    let lanes = function.constants.lanes(value)?;
    let width = width_of(function.type_of(value))?;
    lanes.iter().map(|lane| lane.signed(width)).collect()
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// None until the instruction is visited.
    fact: Option<Fact>,
    queued: bool,
    changes: u8,
}

/// The facts of one function.
pub struct Facts(Vec<Entry>);

impl Facts {
    /// `order` is the reachable blocks, in reverse postorder.
    pub fn new(module: &Module, function: &Function, order: &[Block]) -> Self {
        let mut facts = Self(vec![Entry::default(); function.inst_bound()]);
        let mut stale = SmallVec::<Inst, 16>::new();
        for inst in order.iter().flat_map(|&block| function.insts(block)) {
            facts.visit(module, function, inst, &mut stale);
        }
        // In the order found, so that a change travels round a loop before the next sets out.
        let mut next = 0;
        while let Some(&inst) = stale.get(next) {
            next += 1;
            facts.0[inst.index()].queued = false;
            facts.visit(module, function, inst, &mut stale);
        }
        facts
    }

    fn visit(
        &mut self,
        module: &Module,
        function: &Function,
        inst: Inst,
        stale: &mut SmallVec<Inst, 16>,
    ) {
        let Some(width) = width_of(function.type_of(inst)) else { return };
        let mut new = self.derive(module, function, inst, width);
        let entry = &mut self.0[inst.index()];
        if let Some(old) = entry.fact.filter(|_| function.op(inst) == Op::Phi) {
            new = new.join(&old);
            if new != old {
                entry.changes = entry.changes.saturating_add(1);
                new = widen(&old, new, entry.changes, width);
            }
        }
        if entry.fact.replace(new) != Some(new) {
            for user in function.users(inst) {
                let entry = &mut self.0[user.index()];
                if entry.fact.is_some() && !std::mem::replace(&mut entry.queued, true) {
                    stale.push(user);
                }
            }
        }
    }

    /// Derives an instruction's fact again, now that more is known of its operands.
    pub fn refresh(&mut self, module: &Module, function: &Function, inst: Inst) {
        let Some(width) = width_of(function.type_of(inst)) else { return };
        let new = self.derive(module, function, inst, width);
        self.0.resize(function.inst_bound(), Entry::default());
        let fact = &mut self.0[inst.index()].fact;
        // A phi may rest on the old shape.
        if fact.is_none_or(|old| old.shape.is_none() || old.shape == new.shape) {
            *fact = Some(new);
        }
    }

    /// What is known of an integer value.
    pub fn of(&self, function: &Function, value: Value) -> Fact {
        if let Value::Inst(inst) = value
            && let Some(Entry { fact: Some(fact), .. }) = self.0.get(inst.index())
        {
            return *fact;
        }
        let ty = function.type_of(value);
        let Some((lanes, width)) = function.constants.lanes(value).zip(width_of(ty)) else {
            return unknown(ty);
        };
        if let Some(lane) = lanes.splat().and_then(|lane| lane.signed(width)) {
            return Fact::uniform(Known::constant(lane));
        }
        let first = lanes.get(0).signed(width).map_or(Known::nothing(width), Known::constant);
        literal(function, value).map_or(Fact { first, ..unknown(ty) }, |lanes| Fact {
            all: lanes.iter().fold(first, |all, &lane| all.join(Known::constant(lane))),
            first,
            shape: Some(Shape::of_lanes(&lanes, width)),
        })
    }

    fn derive(&self, module: &Module, function: &Function, inst: Inst, width: u32) -> Fact {
        let (ty, operands) = (function.type_of(inst), function.operands(inst));
        let of = |index: usize| self.of(function, operands[index]);
        let source = || width_of(function.type_of(operands[0]));
        let fact = match plain_op(function, inst) {
            Op::Binary(op) => Some(Fact::binary(op, &of(0), &of(1), width)),
            Op::Cast(op @ (CastOp::SExt | CastOp::ZExt | CastOp::Trunc)) => {
                source().map(|from| of(0).cast(op, from, width))
            }
            Op::Cast(CastOp::PtrToInt) if !ty.is_vector() => {
                let origin = Origin::of(module, function, operands[0]);
                let zeros = low_bits(origin.aligned_bits(module, function));
                Some(Fact::uniform(Known::new(zeros, 0, None, width)))
            }
            Op::Select => {
                let either = of(1).join(&of(2));
                let lanewise = function.type_of(operands[0]).is_vector();
                Some(Fact { shape: either.shape.filter(|_| !lanewise), ..either })
            }
            Op::Phi => {
                let seen = |value: &Value| {
                    value.as_inst().is_none_or(|input| self.0[input.index()].fact.is_some())
                };
                let inputs = function.incoming(inst).map(|(value, _)| value).filter(seen);
                inputs.map(|value| self.of(function, value)).reduce(|a, b| a.join(&b))
            }
            Op::InsertElement => self.inserted(function, inst, width),
            Op::ExtractElement => source().map(|_| Fact::uniform(of(0).all)),
            Op::ShuffleVector => source().and(broadcast_lane(function, inst)).map(|lane| {
                let source = of(0);
                Fact::uniform(if lane == 0 { source.first } else { source.all })
            }),
            _ => None,
        };
        fact.unwrap_or_else(|| unknown(ty))
    }

    /// Inserts of one scalar into undef are uniform: each hole may as well be that scalar.
    fn inserted(&self, function: &Function, insert: Inst, width: u32) -> Option<Fact> {
        let &[vector, element, index] = function.operands(insert) else { return None };
        let index = function.constants.as_int(index)?;
        let (old, new) = (self.of(function, vector), self.of(function, element).all);
        let repeats = |inner| function.operand(inner, 1) == element && old.is_uniform();
        let uniform = vector.is_undef_or_poison()
            || function.defined_by(vector, Op::InsertElement).is_some_and(repeats);
        Some(Fact {
            all: if uniform { Known::nothing(width) } else { old.all.join(new) },
            first: if index == 0 { new } else { old.first },
            shape: uniform.then_some(Shape::UNIFORM),
        })
    }
}

fn unknown(ty: Type) -> Fact {
    let known = Known::nothing(ty.int_bits().unwrap_or(64).min(64));
    if ty.is_vector() { Fact::shapeless(known) } else { Fact::uniform(known) }
}

/// Gives up enough of a phi's fact, each time that it changes, for the iteration to end soon.
fn widen(old: &Fact, new: Fact, changes: u8, width: u32) -> Fact {
    let known = |old: Known, new: Known| match changes {
        _ if old == new => new,
        ..=8 => new.widened(width),
        _ => Known::nothing(width),
    };
    Fact {
        all: known(old.all, new.all),
        first: known(old.first, new.first),
        shape: new.shape.filter(|_| changes <= 2 || new.shape == old.shape),
    }
}
