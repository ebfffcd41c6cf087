//! Taking masks out of structs. Afterwards each result of a site, and each mask that a call
//! returns, has at most one extraction, which follows it at once, and no struct phi holds a mask.

use smallvec::SmallVec;

use super::cfg::{end_of, top_of};
use super::site::{Site, extraction, is_register_read, mask_type};
use super::{Rule, Tally, phis};
use crate::ir::{Block, ConstantKind, Function, Inst, Op, Type, TypeKind, Use, Value};

/// The fields of a struct; none for any other type.
pub fn fields(ty: Type) -> &'static [Type] {
    match ty.kind() {
        TypeKind::Struct { fields, .. } => fields,
        _ => &[],
    }
}

/// Whether a type is a struct with room for a mask.
pub fn holds_mask(ty: Type) -> bool {
    ty.is_aggregate() && fields(ty).contains(&mask_type())
}

/// Builds a struct before an instruction.
pub fn assemble(f: &mut Function, before: Inst, ty: Type, members: &[Value]) -> Value {
    let mut builder = f.before(before);
    (0..).zip(members).fold(Value::Undef(ty), |all, (i, &it)| builder.insert_value(all, it, i))
}

pub fn normalize(f: &mut Function, tally: &mut Tally) {
    for phi in phis::all(f).filter(|&phi| holds_mask(f.type_of(phi))).collect::<Vec<_>>() {
        split_phi(f, phi);
        tally.fire(Rule::StructPhi);
    }
    let carriers: Vec<Inst> = f.all_insts().filter(|&inst| holds_mask(f.type_of(inst))).collect();
    for &inst in &carriers {
        if f.op(inst) == Op::InsertValue {
            forward_members(f, inst);
        }
    }
    for &inst in carriers.iter().rev() {
        if f.op(inst) == Op::InsertValue {
            f.erase_if_dead(inst);
        }
    }
    for &inst in &carriers {
        if f.block_of(inst).is_some() && (f.op(inst) == Op::Call || Site::of(f, inst).is_some()) {
            gather_extractions(f, inst, tally);
        }
    }
    let predicates = phis::all(f).filter(|&phi| f.type_of(phi).is_predicate()).collect();
    phis::fold(f, predicates);
    phis::sweep(f);
}

/// A member of a struct, as it was put in if that can be seen, else extracted.
fn member(f: &mut Function, before: Inst, mut aggregate: Value, field: usize) -> Value {
    while let Some(insert) = f.defined_by(aggregate, Op::InsertValue) {
        match *f.operands(insert) {
            [inner, _, at, ..] if at != Value::i32(field as i32) => aggregate = inner,
            [_, member, _] if !is_register_read(f, member) => return member,
            _ => break,
        }
    }
    let ty = fields(f.type_of(aggregate))[field];
    match (aggregate, f.constants.kind(aggregate)) {
        (_, Some(ConstantKind::Aggregate(members))) => members[field],
        (Value::Zero(_), _) => f.constants.zero(ty),
        (Value::Undef(_), _) => Value::Undef(ty),
        (Value::Poison(_), _) => Value::Poison(ty),
        _ => f.before(before).extract_value(aggregate, field as u32),
    }
}

fn split_phi(f: &mut Function, phi: Inst) {
    let ty = f.type_of(phi);
    let incoming: SmallVec<(Value, Block), 4> = f.incoming(phi).collect();
    let mut members = SmallVec::<Value, 4>::new();
    for (field, &field_type) in fields(ty).iter().enumerate() {
        let mut inputs = SmallVec::<(Value, Block), 4>::new();
        for &(value, from) in &incoming {
            let earlier = inputs.iter().find(|input| input.1 == from).copied();
            inputs
                .push(earlier.unwrap_or_else(|| (member(f, end_of(f, from), value, field), from)));
        }
        members.push(f.before(phi).phi(field_type, &inputs).into());
    }
    let block = f.block_of(phi).expect("a placed phi");
    let whole = assemble(f, top_of(f, block), ty, &members);
    f.replace(phi, whole);
}

/// Replaces extractions from an `insertvalue` by what they would find.
fn forward_members(f: &mut Function, insert: Inst) {
    for user in f.users(insert).collect::<SmallVec<Inst, 4>>() {
        if let Some((aggregate, field)) = extraction(f, user) {
            let found = member(f, user, aggregate, field);
            f.replace(user, found);
        }
    }
}

fn gather_extractions(f: &mut Function, producer: Inst, tally: &mut Tally) {
    let ty = f.type_of(producer);
    let whole: SmallVec<Use, 2> =
        f.uses(producer).filter(|found| extraction(f, found.user).is_none()).collect();
    for Use { user, index } in whole {
        let members: SmallVec<Value, 4> =
            (0..fields(ty).len()).map(|field| member(f, user, producer.into(), field)).collect();
        let copy = assemble(f, user, ty, &members);
        f.set_operand(user, index, copy);
    }

    let is_own = |&inst: &Inst| extraction(f, inst).is_some_and(|it| it.0 == producer.into());
    let adjacent: SmallVec<Inst, 4> =
        std::iter::successors(f.next_inst(producer), |&inst| f.next_inst(inst))
            .take_while(is_own)
            .collect();
    let distant = f.users(producer).filter(|user| !adjacent.contains(user));
    let extractions: SmallVec<Inst, 4> = adjacent.iter().copied().chain(distant).collect();
    let mut kept: SmallVec<Option<Inst>, 4> = std::iter::repeat_n(None, fields(ty).len()).collect();
    for extract in extractions {
        let Some((_, field)) = extraction(f, extract) else { continue };
        if f.op(producer) == Op::Call && f.type_of(extract) != mask_type() {
            continue;
        }
        if let Some(first) = kept[field] {
            f.replace(extract, first.into());
            tally.fire(Rule::MergeExtraction);
        } else if !f.is_used(extract) {
            f.erase(extract);
        } else {
            kept[field] = Some(extract);
            if !adjacent.contains(&extract) {
                f.place(extract, f.after(producer));
                tally.fire(Rule::HoistExtraction);
            }
        }
    }
}
