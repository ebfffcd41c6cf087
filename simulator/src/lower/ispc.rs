//! ISPC's memory and mask builtins. A mask lane is on if its top bit is set. A lane that is off
//! touches no memory and has no defined result.

use super::call::{Builtin, NamedCall};
use super::value::Regs;
use super::{Fault, LaneOp, Lowered, Lowerer, NotModelled, Primitive, Reg};
use crate::ir::Value;
use crate::machine::MachineRules;

const MISTYPED: NotModelled = NotModelled("an ISPC builtin with these types");

/// How a gather or scatter is given its addresses.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Addressing {
    /// `addresses`
    Plain,
    /// `base, scale, offsets`
    BaseOffsets,
    /// `base, offsets, scale, deltas`
    Factored,
}

impl Addressing {
    /// From what follows `gather` or `scatter` in a name.
    fn named(rest: &str) -> Option<Self> {
        let forms = [
            ("", Self::Plain),
            ("_base_offsets", Self::BaseOffsets),
            ("_factored_base_offsets", Self::Factored),
        ];
        let sized = |rest: &str| rest.starts_with("32_") || rest.starts_with("64_");
        forms
            .into_iter()
            .find(|(prefix, _)| rest.strip_prefix(prefix).is_some_and(sized))
            .map(|form| form.1)
    }

    fn argument_count(self) -> usize {
        match self {
            Self::Plain => 1,
            Self::BaseOffsets => 3,
            Self::Factored => 4,
        }
    }
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn ispc_builtin(&mut self, call: NamedCall<'a>) -> Builtin<'a> {
        let Some(name) = call.name.strip_prefix("__") else { return Ok(None) };
        let name = name.strip_prefix("pseudo_").unwrap_or(name);
        let form = |verb| name.strip_prefix(verb).and_then(Addressing::named);
        let result = if let Some(addressing) = form("gather") {
            self.ispc_gather(addressing, call)?.into()
        } else if let Some(addressing) = form("scatter") {
            let [value, _] =
                self.operands(call.arguments.get(addressing.argument_count()..).ok_or(MISTYPED)?)?;
            let mask = self.ispc_mask(call)?;
            let addresses = self.ispc_addresses(addressing, call.arguments, mask)?;
            self.store_lanes(value, addresses, mask, value.lane_bytes() as u64)?
        } else if let Some(rest) = name.strip_prefix("masked_load_") {
            self.ispc_masked_load(call, rest.starts_with("blend"))?.into()
        } else if let Some(rest) = name.strip_prefix("masked_store_") {
            self.ispc_masked_store(call, rest.starts_with("blend"))?
        } else if name.starts_with("prefetch_") {
            Regs::NONE
        } else if name.starts_with("is_compile_time_constant_") {
            // Either answer must do, and ISPC's last word is always no.
            self.scalar(1, 0).into()
        } else if matches!(name, "movmsk" | "any" | "all" | "none" | "sext_varying_bool") {
            let mask = self.ispc_mask(call)?;
            Regs::One(match name {
                "movmsk" => self.repack(mask, 1, 64),
                "all" => self.all(mask),
                "any" => self.any(mask),
                "none" => {
                    let any = self.any(mask);
                    self.not(any)
                }
                _ => self.resize_signed(mask, 32),
            })
        } else {
            return Ok(None);
        };
        self.check_result(call, result).map(Some)
    }

    /// The last argument, as a predicate.
    fn ispc_mask(&mut self, call: NamedCall<'a>) -> Lowered<'a, Reg> {
        let mask = self.reg(*call.arguments.last().ok_or(MISTYPED)?)?;
        Ok(if mask.bits == 1 { mask } else { self.test_number(LaneOp::Slt, mask, 0) })
    }

    fn ispc_addresses(
        &mut self,
        addressing: Addressing,
        arguments: &[Value],
        mask: Reg,
    ) -> Lowered<'a, Reg> {
        let (base, offsets, scale, deltas) = match addressing {
            Addressing::Plain => return self.operands(arguments).map(|[addresses]| addresses),
            Addressing::BaseOffsets => self
                .operands(arguments)
                .map(|[base, scale, offsets]| (base, offsets, scale, None))?,
            Addressing::Factored => self
                .operands(arguments)
                .map(|[base, offsets, scale, deltas]| (base, offsets, scale, Some(deltas)))?,
        };
        let per_lane = |reg: Reg| reg.lanes == mask.lanes;
        if base.lanes != 1 || scale.lanes != 1 || !per_lane(offsets) || !deltas.is_none_or(per_lane)
        {
            return Err(MISTYPED);
        }
        let scale = self.resize_signed(scale, 64);
        let factors = [self.resize_signed(offsets, 64), self.broadcast(scale, mask.lanes)];
        let mut total = self.apply(LaneOp::Mul, &factors);
        self.require_narrow(total, offsets.bits, mask);
        if let Some(deltas) = deltas {
            let deltas = self.resize_signed(deltas, 64);
            total = self.apply(LaneOp::Add, &[total, deltas]);
            self.require_narrow(total, offsets.bits, mask);
        }
        let terms = [self.broadcast(base, mask.lanes), self.resize(total, base.bits)];
        Ok(self.apply(LaneOp::Add, &terms))
    }

    /// Targets disagree on whether 32-bit offsets wrap, so they must not need to.
    fn require_narrow(&mut self, offsets: Reg, declared_bits: u32, mask: Reg) {
        if declared_bits == 32 {
            let biased = self.apply_number(LaneOp::Add, offsets, 1 << 31);
            let (fits, exempt) =
                (self.test_number(LaneOp::Ult, biased, 1 << 32), self.number(mask, 1));
            let condition = self.select(mask, fits, exempt);
            self.require(
                condition,
                Fault::Undefined,
                "the offset of an active lane does not fit 32 bits",
            );
        }
    }

    fn ispc_gather(&mut self, addressing: Addressing, call: NamedCall<'a>) -> Lowered<'a, Reg> {
        let mask = self.ispc_mask(call)?;
        let addresses = self.ispc_addresses(addressing, call.arguments, mask)?;
        let size = self.shape(call.ty)?.lane_bytes() as u64;
        let target = self.rules.ispc.target;
        let emulated = !target.xe && (size < 4 || target.lanes >= 32 || target.mask_bits == 16);
        let in_software = addressing == Addressing::Factored
            || (addressing == Addressing::BaseOffsets && emulated);
        if in_software && self.rules.machine.contains(MachineRules::INACTIVE_READS) {
            // Such a gather zeroes the offsets of lanes that are off, and loads every lane.
            let base = self.reg(call.arguments[0])?;
            let (bases, off) = (self.broadcast(base, mask.lanes), self.not(mask));
            self.load_lanes(call.ty, bases, off, 1)?;
        }
        self.load_lanes(call.ty, addresses, mask, size)
    }

    /// The addresses of a masked load or store. A `whole` one touches lanes that are off too.
    fn ispc_vector_addresses(
        &mut self,
        pointer: Value,
        data: Reg,
        whole: bool,
    ) -> Lowered<'a, Reg> {
        let address = self.reg(pointer)?;
        if address.lanes != 1 || address.bits > 64 {
            return Err(MISTYPED);
        }
        if whole {
            self.emit(Primitive::Dereferenceable { address, len: data.bytes() as u64 });
        }
        Ok(self.consecutive(address, data))
    }

    fn ispc_masked_load(&mut self, call: NamedCall<'a>, blend: bool) -> Lowered<'a, Reg> {
        let (data, mask): (Reg, Reg) = (self.shape(call.ty)?, self.ispc_mask(call)?);
        // The option binds the targets that have no masked load in hardware.
        let options = self.rules.ispc;
        let whole = blend || (options.fast_masked_vload && options.target.native_alignment == 16);
        let addresses = self.ispc_vector_addresses(call.arguments[0], data, whole)?;
        self.load_lanes(call.ty, addresses, mask, data.lane_bytes() as u64)
    }

    fn ispc_masked_store(&mut self, call: NamedCall<'a>, blend: bool) -> Lowered<'a, Regs<'a>> {
        let ([_, data], mask) = (self.operands(call.arguments)?, self.ispc_mask(call)?);
        let addresses = self.ispc_vector_addresses(call.arguments[0], data, blend)?;
        self.store_lanes(data, addresses, mask, data.lane_bytes() as u64)
    }
}
