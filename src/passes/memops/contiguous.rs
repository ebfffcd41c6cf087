//! Gathers and scatters whose lanes are at one address, or at adjacent ones.

use super::Rule;
use super::builtin::{Access, Form};
use super::known::wrap;
use super::masked::Activity;
use super::origin::Origin;
use super::rewriter::{Callee, Rewriter};
use super::sum::{Reading, Sum, Term};
use crate::ir::{Align, BinaryOp, CastOp, IntPredicate, Name, Op, Type, Value};

/// Addresses that lie evenly apart.
struct Progression {
    step: i64,
    /// The one term, by position and with its stride, that is even unless its index wraps.
    wrapping: Option<(usize, i64)>,
}

/// An active lane, on the same side of a wrapping index as all the others.
enum Anchor {
    Known(u32),
    /// The lowest one, found by this function that counts trailing zeros.
    Counted(Callee),
}

impl Rewriter<'_, '_> {
    /// Rewrites an access if it is uniform or linear, and says whether it did.
    pub fn make_contiguous(
        &mut self,
        access: &Access,
        sum: &Sum,
        activity: Activity,
    ) -> Option<()> {
        let progression = self.progression(sum)?;
        if progression.step == access.size() || (access.lanes() == 1 && access.stored.is_some()) {
            return self.make_linear(access, sum, activity, progression.wrapping);
        }
        if progression.step != 0 || progression.wrapping.is_some() {
            return None;
        }
        if access.stored.is_some() {
            self.warn(Rule::SameAddressWarning, "all lanes of a scatter write to one address");
            return None;
        }
        self.make_uniform(access, sum, activity);
        Some(())
    }

    fn progression(&self, sum: &Sum) -> Option<Progression> {
        let (mut stride, mut wrapping) = (0_i64, None);
        for (index, &Term { atom, factor }) in sum.terms.iter().enumerate() {
            if atom.lane.is_some() {
                continue;
            }
            let (fact, width) = (
                self.facts.of(self.function, atom.value),
                self.function.type_of(atom.value).int_bits()?,
            );
            let own = fact.shape?.stride?;
            stride = stride.wrapping_add(own.wrapping_mul(factor));
            let signed = atom.reading == Reading::Signed;
            if Type::int(width) != self.address_type() && !fact.extends_evenly(signed, width) {
                // Active lanes on both sides of this wrap would lie 4 GiB apart or more. An unsigned
                // index may mean that, if objects can be so big. The bounds keep the rest of the sum
                // from closing the gap.
                let far = width >= 32 && (signed || self.options.force_32bit_addressing);
                let modest = [own, factor].iter().all(|it| it.unsigned_abs() <= 1 << 12);
                if !far || !modest || width > 48 || wrapping.replace((index, own)).is_some() {
                    return None;
                }
            }
        }
        let bits = self.module.layout.pointer_bits(0);
        let step = |pair: &[i64]| wrap(pair[1].wrapping_sub(pair[0]).wrapping_add(stride), bits);
        let mut steps = sum.constants.windows(2).map(step);
        let step = steps.next().unwrap_or(0);
        steps.all(|other| other == step).then_some(Progression { step, wrapping })
    }

    fn make_linear(
        &mut self,
        access: &Access,
        sum: &Sum,
        activity: Activity,
        wrapping: Option<(usize, i64)>,
    ) -> Option<()> {
        let overreads = access.stored.is_none() && !activity.all_on;
        let safe = overreads && self.whole_vector_is_readable(access, sum, activity);
        if overreads && !safe && self.options.fast_masked_vload {
            return None;
        }
        let blend = safe && self.options.target.xe && self.options.xe_unsafe_masked_load;
        let form = if blend { Form::Blend } else { Form::Contiguous };
        let callee = if activity.all_on { None } else { Some(self.builtin(access, form, &[])?) };
        let anchored = match wrapping {
            Some((index, stride)) => Some((index, stride, self.anchor(activity)?)),
            None => None,
        };

        self.fire(if access.stored.is_some() { Rule::LinearStore } else { Rule::LinearLoad });
        let pointer = self.first_address(access, sum, anchored);
        if let Some(callee) = callee {
            if blend {
                self.fire(Rule::BlendLoad);
            }
            self.warn_of_scatter(access, pointer);
            self.reissue(access, callee, pointer, &[]);
        } else {
            self.unmask(access, pointer);
        }
        Some(())
    }

    fn whole_vector_is_readable(&self, access: &Access, sum: &Sum, activity: Activity) -> bool {
        let ends = 1 | 1 << (access.lanes() - 1);
        let inside = || {
            let origin =
                Origin::of(self.module, self.function, sum.base.filter(|_| sum.terms.is_empty())?);
            let start = u64::try_from(origin.offset()?.checked_add(sum.constants[0])?).ok()?;
            let size = access.size() as u64;
            let aligned =
                start % size == 0 && 1 << origin.aligned_bits(self.module, self.function) >= size;
            Some(
                aligned
                    && start + size * u64::from(access.lanes())
                        <= origin.extent(self.module, self.function)?,
            )
        };
        activity.on & ends == ends || inside() == Some(true)
    }

    fn anchor(&self, activity: Activity) -> Option<Anchor> {
        if activity.on != 0 {
            return Some(Anchor::Known(activity.on.trailing_zeros()));
        }
        let name = Name::new_static("llvm.cttz.i64");
        let callee = self.callee(name, Type::I64, [Type::I64, Type::I1].into())?;
        // There a bitcast puts the first lane in the top bit.
        (!self.module.layout.is_big_endian()).then_some(Anchor::Counted(callee))
    }

    /// A bit for each active lane.
    fn mask_bits(&mut self, access: &Access) -> Value {
        let (ty, mut on) = (self.function.type_of(access.mask), access.mask);
        if !ty.is_predicate() {
            on = self.at(access).icmp(IntPredicate::Slt, on, Value::Zero(ty));
        }
        self.at(access).bitcast(on, Type::int(access.lanes()))
    }

    /// The address of the first lane. A wrapping term is taken at the anchor, and stepped back.
    fn first_address(
        &mut self,
        access: &Access,
        sum: &Sum,
        mut anchored: Option<(usize, i64, Anchor)>,
    ) -> Value {
        let ty = self.address_type();
        let mut offset = None;
        for (index, &Term { atom, factor }) in sum.terms.iter().enumerate() {
            let mut scalar = self.scalar_of(access, atom);
            if let Some((_, stride, anchor)) = anchored.take_if(|anchored| anchored.0 == index) {
                self.fire(Rule::AnchoredIndex);
                if let Some(distance) = self.distance_to(access, anchor, stride) {
                    let narrow = self.resize(access, atom, distance, self.function.type_of(scalar));
                    scalar = self.at(access).binary(BinaryOp::Add, scalar, narrow);
                    offset = Some(self.accumulate(access, offset, distance, -factor));
                }
            }
            let scalar = self.resize(access, atom, scalar, ty);
            offset = Some(self.accumulate(access, offset, scalar, factor));
        }
        if sum.constants[0] != 0 || (offset.is_none() && sum.base.is_none()) {
            let constant = self.function.constants.int(ty, sum.constants[0]);
            offset = Some(self.accumulate(access, offset, constant, 1));
        }
        let bytes = self.pointer_to(Type::I8);
        match (sum.base, offset) {
            (Some(base), Some(offset)) if self.function.type_of(base).is_pointer() => {
                let base = self.as_pointer(access, base, bytes);
                self.at(access).value(
                    Op::GetElementPtr { source: Type::I8 },
                    bytes,
                    &[base, offset],
                )
            }
            (Some(base), Some(offset)) => self.at(access).binary(BinaryOp::Add, base, offset),
            (base, offset) => base.or(offset).expect("a constant, if nothing else"),
        }
    }

    /// `stride` times the anchor's lane, as an `i64`; none if that is lane 0.
    fn distance_to(&mut self, access: &Access, anchor: Anchor, stride: i64) -> Option<Value> {
        match anchor {
            Anchor::Known(0) => None,
            Anchor::Known(lane) => {
                Some(self.function.constants.int(Type::I64, stride * i64::from(lane)))
            }
            Anchor::Counted(count_zeros) => {
                let bits = self.mask_bits(access);
                let bits = self.at(access).cast(CastOp::ZExt, bits, Type::I64);
                let lane = self.call(access, count_zeros, &[bits, Value::FALSE]).into();
                Some(self.accumulate(access, None, lane, stride))
            }
        }
    }

    fn make_uniform(&mut self, access: &Access, sum: &Sum, activity: Activity) {
        let (element, address) = (access.data.element(), self.first_address(access, sum, None));
        let ty = self.pointer_to(element);
        let mut pointer = self.as_pointer(access, address, ty);
        if activity.on == 0 {
            // With every lane off, nothing says that the address is good.
            let bits = self.mask_bits(access);
            let none = self.function.constants.int(Type::int(access.lanes()), 0);
            let any = self.at(access).icmp(IntPredicate::Ne, bits, none);
            let scratch = self.scratch();
            let scratch = self.as_pointer(access, scratch, ty);
            pointer = self.at(access).select(any, pointer, scratch);
        }
        self.fire(if activity.on == 0 { Rule::GuardedUniformLoad } else { Rule::UniformLoad });
        let scalar = self.at(access).load(element, pointer, access.size() as u64);
        let lanes = self.broadcast(access, scalar);
        self.facts_grew |= element.is_int();
        self.retire(access.call, Some(lanes));
    }

    fn scratch(&mut self) -> Value {
        let (ty, function) = (self.pointer_to(Type::I64), &mut *self.function);
        *self.scratch.get_or_insert_with(|| {
            let first = function.first_inst(function.entry()).expect("a terminator");
            function.before(first).value(
                Op::Alloca { allocated: Type::I64, align: Align::new(8) },
                ty,
                &[],
            )
        })
    }
}
