//! The order in which one module is simpler than another.

use crate::ir::{
    Annotations, BinaryOp, Constants, Function, Intrinsic, Lane, Module, Op, Type, Value,
};
use crate::subject::traits;

/// Sizes, the most significant first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Weight {
    instructions: usize,
    edges: usize,
    symbols: usize,
    traits: u32,
    /// Additions are the plainest instructions, and region writes the least plain.
    unusual: usize,
    arguments: usize,
    lanes: u64,
    element_bits: u64,
    decoration: usize,
    constant_bits: u64,
}

impl Weight {
    pub fn of(module: &Module) -> Self {
        let mut weight = Self {
            symbols: module.functions.len() + module.globals.len(),
            decoration: module.metadata.len()
                + module.named_metadata.len()
                + module.attribute_groups.len()
                + usize::from(module.source_filename.is_some()),
            ..Self::default()
        };
        module.functions.values().for_each(|function| weight.add(function));
        weight
    }

    /// A vector of one lane weighs more than a scalar, and a float more than an integer.
    fn add_type(&mut self, ty: Type) {
        self.lanes += u64::from(ty.lanes() + u32::from(ty.is_vector()));
        self.element_bits += u64::from(ty.lane_bits().unwrap_or(0) + u32::from(ty.is_float()));
    }

    fn add(&mut self, function: &Function) {
        self.instructions += function.inst_count();
        self.arguments += function.params().len();
        self.decoration += decoration(&function.header);
        for param in function.params() {
            self.add_type(param.ty);
            self.decoration += param.attributes.len();
        }
        for inst in function.all_insts() {
            self.add_type(function.type_of(inst));
            self.traits += traits(function, inst).bits().count_ones();
            self.unusual += match function.op(inst) {
                Op::Binary(BinaryOp::Add | BinaryOp::FAdd) | Op::Ret => 0,
                Op::Intrinsic(Intrinsic::WrRegion | Intrinsic::WrConstRegion) => 2,
                _ => 1,
            };
            self.decoration += function.flags(inst).bits().count_ones() as usize
                + function.annotations(inst).map_or(0, decoration);
            for &operand in function.operands(inst) {
                self.edges += usize::from(operand.as_block().is_some());
                self.add_type(function.type_of(operand));
                self.constant_bits += significant_bits(&function.constants, operand);
            }
        }
    }
}

fn decoration(annotations: &Annotations) -> usize {
    let Annotations { leading, arguments, trailing, metadata, records, .. } = annotations;
    leading.len()
        + arguments.iter().map(Vec::len).sum::<usize>()
        + trailing.len()
        + metadata.len()
        + records.len()
}

/// How many bits it takes to write a constant's lanes down.
fn significant_bits(constants: &Constants, value: Value) -> u64 {
    let Some((lanes, ty)) = constants.lanes(value).zip(constants.type_of(value)) else { return 0 };
    let bits = |lane: Lane| match ty.int_bits() {
        _ if lane.bits().is_none() => u32::from(!value.is_undef_or_poison()),
        Some(width) => lane.signed(width).map_or(0, |int| 64 - int.unsigned_abs().leading_zeros()),
        None => lane.bits().map_or(0, u64::count_ones),
    };
    lanes.iter().map(|lane| u64::from(bits(lane))).sum()
}
