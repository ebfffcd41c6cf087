//! Gathers and scatters from a base and offsets: the scale, the constants, and the offsets' width.

use super::Rule;
use super::builtin::{Access, Form};
use super::known::{Range, wrap};
use super::masked::Activity;
use super::origin::Origin;
use super::rewriter::Rewriter;
use super::sum::{Reading, Sum, Term};
use crate::ir::{Lane, Type, Value};

/// How a sum is spread over a builtin's operands.
#[derive(Clone, Copy)]
struct Plan {
    bits: u32,
    scale: i64,
    /// Whether the constants have an operand of their own, which is not scaled.
    apart: bool,
}

impl Plan {
    /// The plan with the greatest scale.
    fn new(sum: &Sum, bits: u32, apart: bool) -> Self {
        let factors = sum.terms.iter().map(|term| term.factor);
        let constants = sum.constants.iter().copied().filter(|_| !apart);
        let common = factors.chain(constants).fold(8, |bits, number| bits | number);
        let scale = if sum.terms.is_empty() { 1 } else { 1 << common.trailing_zeros() };
        Self { bits, scale, apart }
    }
}

impl Rewriter<'_, '_> {
    pub fn make_offsets(&mut self, access: &Access, sum: &Sum, activity: Activity) -> Option<()> {
        let base = sum.base?;
        let (factored, plan) = match access.form {
            Form::Plain(_) => {
                let hardware = if access.stored.is_some() {
                    self.options.has_scatter()
                } else {
                    self.options.has_gather()
                };
                if self.reads_base(access, activity, !hardware)
                    && !self.is_readable(base, access.size())
                {
                    return None;
                }
                (!hardware, self.plan(sum, base, !hardware))
            }
            // The call itself promises that the total fits.
            Form::Factored(bits)
                if sum.found_constants && (bits == 64 || splits_in_32_bits(sum)) =>
            {
                (true, Plan::new(sum, bits, true))
            }
            _ => return None,
        };
        let (ty, scale) =
            (Type::int(plan.bits).vector(access.lanes()), Value::i32(plan.scale as i32));
        let callee = if factored {
            self.builtin(access, Form::Factored(plan.bits), &[ty, Type::I32, ty])?
        } else {
            self.builtin(access, Form::Scaled(plan.bits), &[Type::I32, ty])?
        };

        self.count(access, sum, factored, plan);
        let variable = self.variable_offsets(access, sum, plan);
        let divisor = if plan.apart { 1 } else { plan.scale };
        let lanes = sum.constants.iter().map(|constant| Lane::Bits((constant / divisor) as u64));
        let constants = self.function.constants.from_lanes(ty, lanes);
        let (offsets, delta) = match variable {
            _ if plan.apart => (variable.unwrap_or(Value::Zero(ty)), constants),
            Some(variable) if !sum.has_constants() => (variable, Value::Zero(ty)),
            _ => (self.accumulate(access, variable, constants, 1), Value::Zero(ty)),
        };
        let operands = if factored { &[offsets, scale, delta][..] } else { &[scale, offsets] };
        self.reissue(access, callee, base, operands);
        Some(())
    }

    fn count(&mut self, access: &Access, sum: &Sum, factored: bool, plan: Plan) {
        let Form::Plain(address_bits) = access.form else {
            return self.fire(Rule::MoreConstantOffsets);
        };
        let integer_base = sum.base.is_some_and(|base| self.function.type_of(base).is_int());
        let rules = [
            (!factored, Rule::BaseOffsets),
            (factored, Rule::FactoredOffsets),
            (integer_base, Rule::IntegerBase),
            (plan.apart && sum.has_constants(), Rule::ConstantOffsets),
            (plan.scale == 2, Rule::Scale2),
            (plan.scale == 4, Rule::Scale4),
            (plan.scale == 8, Rule::Scale8),
            (plan.bits < address_bits, Rule::NarrowOffsets),
        ];
        for (_, rule) in rules.into_iter().filter(|(applies, _)| *applies) {
            self.fire(rule);
        }
    }

    /// Whether an inactive lane may read the base address, as it does in a software gather.
    fn reads_base(&self, access: &Access, activity: Activity, factored: bool) -> bool {
        let target = self.options.target;
        let mask_bits = self.function.type_of(access.mask).int_bits().unwrap_or(1);
        let odd_gang = |lanes: u32, mask_bits: u32| lanes >= 32 || matches!(mask_bits, 8 | 16);
        let emulated = access.size() < 4
            || odd_gang(target.lanes, target.mask_bits)
            || odd_gang(access.lanes(), mask_bits);
        access.stored.is_none()
            && activity.on.count_ones() < access.lanes()
            && (factored || (emulated && !target.xe))
    }

    /// Whether a base is an array passed in, whose first element the language demands, or a variable.
    fn is_readable(&self, base: Value, size: i64) -> bool {
        let origin = Origin::of(self.module, self.function, base);
        let passed_in = self.is_entry_point && matches!(origin.root, Value::Arg(_));
        self.function.type_of(base).is_pointer()
            && origin.offset() == Some(0)
            && (passed_in || origin.extent(self.module, self.function) >= Some(size as u64))
    }

    /// 32-bit offsets need both the scaled offsets and the total to fit, in every active lane.
    fn plan(&self, sum: &Sum, base: Value, factored: bool) -> Plan {
        let wide = self.address_type() == Type::I64;
        // An unsigned 32-bit index, or a wider one, may be meant to reach further.
        let narrow = |&Term { atom, .. }: &Term| {
            let width = self.function.type_of(atom.value).int_bits().unwrap_or(64);
            width + u32::from(atom.reading == Reading::Unsigned) <= 32
        };
        // The promise is about offsets within an object, so the base must be in the object.
        let promised = self.options.force_32bit_addressing
            && self.is_readable(base, 1)
            && sum.terms.iter().all(narrow)
            && has_small_constants(sum);
        let fits = sum.bounds.total.fits(32);
        if wide && !(self.options.force_32bit_addressing && (fits || promised)) {
            Plan::new(sum, 64, factored)
        } else if (fits || promised) && splits_in_32_bits(sum) && (factored || !sum.has_constants())
        {
            Plan::new(sum, 32, factored)
        } else if fits || wide {
            Plan::new(sum, 32, factored && !sum.has_constants())
        } else {
            Plan { bits: 32, scale: 1, apart: false }
        }
    }

    /// The terms of a sum, divided by the scale.
    fn variable_offsets(&mut self, access: &Access, sum: &Sum, plan: Plan) -> Option<Value> {
        let (mut uniform, mut varying) = (None, None);
        for &Term { atom, factor } in &sum.terms {
            let is_vector = atom.lane.is_none() && self.function.type_of(atom.value).is_vector();
            let value = if is_vector { atom.value } else { self.scalar_of(access, atom) };
            let value = self.resize(access, atom, value, Type::int(plan.bits));
            let total = if is_vector { &mut varying } else { &mut uniform };
            *total =
                Some(self.accumulate(access, *total, value, wrap(factor / plan.scale, plan.bits)));
        }
        let Some(uniform) = uniform else { return varying };
        let uniform = self.broadcast(access, uniform);
        Some(self.accumulate(access, varying, uniform, 1))
    }
}

fn splits_in_32_bits(sum: &Sum) -> bool {
    sum.bounds.variable.fits(32) && has_small_constants(sum)
}

/// Whether the constants are too small to take a 32-bit offset all the way round.
fn has_small_constants(sum: &Sum) -> bool {
    sum.constants.iter().all(|&constant| Range::of(constant).fits(30))
}
