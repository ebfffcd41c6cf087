//! Masks that travel as integers, through bitcasts and phis, and come back as masks.

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::site::mask_type;
use super::{Rule, Tally, phis};
use crate::ir::{CastOp, Function, Inst, Op, Value};

const BITCAST: Op = Op::Cast(CastOp::BitCast);

/// For each phi met: its twin of mask type, or none if it may hold something else.
type Twins = HashMap<Inst, Option<Inst>>;

pub fn resolve(f: &mut Function, tally: &mut Tally) {
    let is_root = |&inst: &Inst| f.op(inst) == BITCAST && f.type_of(inst) == mask_type();
    let roots: SmallVec<Inst, 4> = f.all_insts().filter(is_root).collect();
    let mut twins = Twins::new();
    let mut bypassed = Vec::new();
    for root in roots {
        let Some(web) = explore(f, root.into(), &mut twins) else { continue };
        for &phi in &web {
            twins.insert(phi, Some(f.before(phi).phi(mask_type(), &[])));
        }
        for &phi in &web {
            let mut operands = SmallVec::<Value, 8>::from(f.operands(phi));
            for input in operands.iter_mut().step_by(2) {
                *input = as_mask(f, *input, &twins);
            }
            f.set_operands(twins[&phi].expect("just made"), &operands);
        }
        let mask = as_mask(f, root.into(), &twins);
        f.replace_uses(root, mask);
        bypassed.push(root);
        tally.fire(Rule::BitcastChain);
    }
    if !bypassed.is_empty() {
        for root in bypassed {
            f.erase_if_dead(root);
        }
        phis::sweep(f);
    }
}

fn uncast(f: &Function, mut value: Value) -> Value {
    while let Some(cast) = f.defined_by(value, BITCAST) {
        value = f.operand(cast, 0);
    }
    value
}

/// The phis behind a value that have no twin yet, if all that enters them can be a mask.
fn explore(f: &Function, root: Value, twins: &mut Twins) -> Option<Vec<Inst>> {
    let (mut web, mut pending) = (Vec::new(), vec![root]);
    while let Some(value) = pending.pop() {
        let value = uncast(f, value);
        if f.constants.is_all_ones(value) {
            continue;
        }
        if f.type_of(value) == mask_type() {
            let op = value.as_inst().map(|inst| f.op(inst));
            matches!(op, None | Some(Op::Phi | Op::ExtractValue | Op::Call)).then_some(())?;
            continue;
        }
        let phi = f.defined_by(value, Op::Phi)?;
        match twins.get(&phi) {
            Some(None) if !web.contains(&phi) => return None,
            Some(_) => {}
            None => {
                twins.insert(phi, None);
                web.push(phi);
                pending.extend(f.incoming(phi).map(|(input, _)| input));
            }
        }
    }
    Some(web)
}

fn as_mask(f: &mut Function, value: Value, twins: &Twins) -> Value {
    let value = uncast(f, value);
    if f.constants.is_all_ones(value) {
        return f.constants.int(mask_type(), -1);
    }
    value.as_inst().and_then(|phi| *twins.get(&phi)?).map_or(value, Value::Inst)
}
