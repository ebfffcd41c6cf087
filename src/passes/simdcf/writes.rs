//! Selects under the execution mask, as the masked writes that the hardware runs.

use smallvec::SmallVec;

use super::uses::MaskUses;
use super::{Rule, Tally};
use crate::ir::{Function, Inst, Intrinsic, Name, Op, Type, TypeKind, Value};

pub fn mask_writes(f: &mut Function, masks: &MaskUses, tally: &mut Tally) {
    let users = masks.values.iter().flat_map(|&mask| f.users(mask));
    for select in users.filter(|&it| f.op(it) == Op::Select).collect::<SmallVec<Inst, 16>>() {
        let ty = f.type_of(select);
        let [mask, new, mut old] = *f.operands(select) else { continue };
        let is_compare = |inst| matches!(f.op(inst), Op::ICmp(_) | Op::FCmp(_));
        let rule = match ty.element().kind() {
            TypeKind::Int(1) => {
                if !matches!(ty.lanes(), 4 | 8 | 16) || !new.as_inst().is_some_and(is_compare) {
                    continue;
                }
                Rule::MaskedCompare
            }
            TypeKind::Int(8 | 16 | 32 | 64) | TypeKind::Float(_) | TypeKind::Pointer { .. } => {
                Rule::MaskedWrite
            }
            _ => continue,
        };
        // The old value shares the result's register, and shows in the channels that are off.
        if old.is_constant() && !old.is_undef_or_poison() {
            old = f.before(select).intrinsic(Intrinsic::Constant, ty, &[old]);
            tally.fire(Rule::LoadOldValue);
        }
        let builder = &mut f.before(select);
        let write = if rule == Rule::MaskedCompare {
            builder.intrinsic(Intrinsic::WrPredPredRegion, ty, &[old, new, Value::i32(0), mask])
        } else {
            let [pitch, width, stride] = [0, ty.lanes() as i32, 1].map(Value::i32);
            let (offset, parent_width) = (Value::i16(0), Value::Undef(Type::I32));
            let operands = [old, new, pitch, width, stride, offset, parent_width, mask];
            builder.intrinsic(Intrinsic::WrRegion, ty, &operands)
        };
        f.set_name(write, Name::from(f.name_of(select)));
        f.replace(select, write);
        tally.fire(rule);
    }
}
