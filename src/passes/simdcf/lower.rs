//! Ordinary vector code for gotos, joins and the intrinsics that save and replace the mask.

use smallvec::SmallVec;

use super::aggregates::assemble;
use super::site::{CONDITION, EM, RM, Site, extraction, is_all_off, is_all_on};
use super::{Rule, Tally};
use crate::ir::{BinaryOp, Builder, Function, Inst, Intrinsic, Op, Type, Value};

/// Computes, before a site, those of its results that are wanted. The others are undef.
pub fn compute_results(
    f: &mut Function,
    site: Site,
    wanted: impl Fn(usize) -> bool,
) -> SmallVec<Value, 3> {
    let [em, rm] = [EM, RM].map(|index| f.operand(site.inst, index));
    let (whole, narrow) = (f.type_of(em), f.type_of(rm));
    let (all_on, none_waiting) = (is_all_on(f, em), is_all_off(f, rm));
    let condition = site.is_goto.then(|| f.operand(site.inst, CONDITION));
    let b = &mut f.before(site.inst);
    let low = if all_on {
        b.function.constants.int(narrow, -1)
    } else if whole == narrow {
        em
    } else {
        b.shuffle(em, Value::Undef(whole), 0..site.width)
    };
    // Not `and`: a condition may be poison in a channel that is off.
    let among_enabled =
        |b: &mut Builder, it| if all_on { it } else { b.select(low, it, Value::Zero(narrow)) };
    let with_waiting =
        |b: &mut Builder, it| if none_waiting { it } else { b.binary(BinaryOp::Or, it, rm) };

    let mut results: SmallVec<Value, 3> = SmallVec::from([Value::Undef(whole)]);
    if let Some(condition) = condition {
        results.push(if wanted(RM) {
            let negated = b.binary_int(BinaryOp::Xor, condition, -1);
            let leaving = among_enabled(b, negated);
            with_waiting(b, leaving)
        } else {
            Value::Undef(narrow)
        });
    }
    results.push(Value::Undef(Type::I1));
    if wanted(EM) || wanted(site.flag_field()) {
        let enabled = match condition {
            Some(condition) => among_enabled(b, condition),
            None => with_waiting(b, low),
        };
        if wanted(EM) {
            results[EM] = replace_low_lanes(b, em, enabled);
        }
        if wanted(site.flag_field()) {
            let any = b.intrinsic(Intrinsic::Any, Type::I1, &[enabled]);
            results[site.flag_field()] = b.binary_int(BinaryOp::Xor, any, -1);
        }
    }
    results
}

fn replace_low_lanes(b: &mut Builder, whole: Value, low: Value) -> Value {
    let narrow = b.function.type_of(low);
    let (all, width) = (b.function.type_of(whole).lanes(), narrow.lanes());
    if all == width {
        return low;
    }
    let widened = b.shuffle(low, Value::Undef(narrow), (0..all).map(|lane| lane % width));
    b.shuffle(widened, whole, (0..all).map(|lane| if lane < width { lane } else { all + lane }))
}

pub fn lower_site(f: &mut Function, site: Site, tally: &mut Tally) {
    let users: SmallVec<(Inst, Option<usize>), 4> =
        f.users(site.inst).map(|user| (user, extraction(f, user).map(|it| it.1))).collect();
    let wanted = |field| users.iter().any(|user| user.1.is_none_or(|used| used == field));
    if !users.is_empty() {
        let results = compute_results(f, site, wanted);
        if users.iter().any(|user| user.1.is_none()) {
            let whole = assemble(f, site.inst, f.type_of(site.inst), &results);
            f.replace_uses(site.inst, whole);
        }
        for &(user, field) in &users {
            if let Some(field) = field {
                f.replace(user, results[field]);
            }
        }
    }
    f.replace(site.inst, Value::Undef(f.type_of(site.inst)));
    tally.fire(if site.is_goto { Rule::LowerGoto } else { Rule::LowerJoin });
}

/// Whether an instruction sets the hardware's mask, or saves it in order to.
pub fn is_unmasking(op: Op) -> bool {
    matches!(op, Op::Intrinsic(Intrinsic::SaveMask | Intrinsic::Unmask | Intrinsic::Remask))
}

/// Turns `savemask`, `unmask` and `remask` into bitcasts, and erases the front end's markers.
pub fn lower_unmasking(f: &mut Function, tally: &mut Tally) {
    let is_marker = |op| matches!(op, Op::Intrinsic(Intrinsic::UnmaskBegin | Intrinsic::UnmaskEnd));
    let mut found: SmallVec<Inst, 8> =
        f.all_insts().filter(|&inst| is_unmasking(f.op(inst)) || is_marker(f.op(inst))).collect();
    found.sort_by_key(|&inst| f.op(inst) == Op::Intrinsic(Intrinsic::UnmaskBegin));
    for inst in found {
        if is_marker(f.op(inst)) {
            if !f.is_used(inst) {
                f.erase(inst);
                tally.fire(Rule::DropMarker);
            }
        } else if let Some(&bits) = f.operands(inst).last() {
            let size = |ty: Type| ty.int_bits().map(|bits| bits * ty.lanes());
            let ty = f.type_of(inst);
            if size(ty).is_some() && size(ty) == size(f.type_of(bits)) {
                let cast = f.before(inst).bitcast(bits, ty);
                f.replace(inst, cast);
                tally.fire(Rule::LowerUnmask);
            }
        }
    }
}
