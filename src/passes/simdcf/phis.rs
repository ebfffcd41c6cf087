//! Removing phis that choose nothing, or that nothing but other such phis use.

use cranelift_entity::EntitySet;

use super::site::is_register_read;
use crate::ir::{Function, Inst, Op, Value};

/// Replaces each of these phis that has one input besides itself by that input, and so on for
/// the phis that use it.
pub fn fold(f: &mut Function, mut pending: Vec<Inst>) {
    while let Some(phi) = pending.pop() {
        let mut inputs = f.incoming(phi).map(|(value, _)| value).filter(|&v| v != phi.into());
        let only = inputs.next().filter(|&first| inputs.all(|other| other == first));
        drop(inputs);
        if let Some(only) = only.filter(|&only| !is_register_read(f, only)) {
            pending.extend(f.users(phi).filter(|&user| f.op(user) == Op::Phi));
            f.replace(phi, only);
        }
    }
}

/// Every phi of a function.
pub fn all(f: &Function) -> impl Iterator<Item = Inst> {
    f.blocks().flat_map(|block| f.phis(block))
}

/// Erases the phis whose values reach nothing else, and what only they used.
pub fn sweep(f: &mut Function) {
    let mut live = EntitySet::with_capacity(f.inst_bound());
    let mut pending: Vec<Inst> =
        all(f).filter(|&phi| f.users(phi).any(|user| f.op(user) != Op::Phi)).collect();
    while let Some(phi) = pending.pop() {
        if live.insert(phi) {
            pending.extend(f.incoming(phi).filter_map(|(value, _)| f.defined_by(value, Op::Phi)));
        }
    }
    for phi in all(f).filter(|&phi| !live.contains(phi)).collect::<Vec<_>>() {
        pending.extend(f.operands(phi).iter().filter_map(|operand| operand.as_inst()));
        f.replace(phi, Value::Undef(f.type_of(phi)));
    }
    for input in pending {
        f.erase_if_dead(input);
    }
}
