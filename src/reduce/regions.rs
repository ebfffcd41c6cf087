//! Making regions plainer: unmasked, direct and contiguous.

use super::instructions::holder;
use super::signature::return_early;
use super::symbols::mentioned;
use super::{Reduction, in_each_function};
use crate::ir::{Function, Intrinsic, Module, Name, Op, Type, Value};
use crate::subject::Region;

/// Changes several parameters of one region together, where one alone would leave it undefined.
pub(super) struct SimplifyRegion;

#[derive(Clone, Copy)]
pub(super) enum Change {
    /// Reads what a write would have written over.
    Read,
    Unmask,
    ForgetParentWidth,
    /// A constant offset, of so many elements.
    Direct(i16),
    /// One row with this stride, from where it starts now or else from the first element.
    Row {
        stride: i32,
        rewind: bool,
    },
}

const CHANGES: [Change; 10] = [
    Change::Read,
    Change::Unmask,
    Change::ForgetParentWidth,
    Change::Direct(0),
    Change::Direct(1),
    Change::Row { stride: 1, rewind: false },
    Change::Row { stride: 1, rewind: true },
    Change::Row { stride: 2, rewind: false },
    Change::Row { stride: 2, rewind: true },
    Change::Row { stride: 0, rewind: true },
];

impl Reduction for SimplifyRegion {
    type Site = (Name, (Region, Change));

    fn sites(module: &Module) -> Vec<Self::Site> {
        in_each_function(module, |f| {
            let regions = f.all_insts().filter_map(|inst| Region::of(f, inst));
            regions.flat_map(|region| CHANGES.map(|change| (region, change)))
        })
    }

    fn apply(module: &mut Module, (name, (region, change)): &Self::Site) -> Option<()> {
        let element_bytes = (module.layout.lane_bits(region.part)? / 8) as i16;
        let is_called = mentioned(module).contains(name);
        let function = holder(module, name, region.inst)?;
        match *change {
            Change::Unmask if region.writes => set(function, region, Region::MASK, Value::TRUE),
            Change::Read if region.writes && !is_called => return read_instead(function, region),
            Change::Unmask | Change::Read => return None,
            Change::ForgetParentWidth => forget_parent_width(function, region),
            Change::Direct(elements) => place(function, region, elements * element_bytes),
            Change::Row { stride, rewind } => {
                let shape = [0, region.part.lanes() as i32, stride].map(Value::i32);
                for (position, value) in (region.vertical_stride..).zip(shape) {
                    set(function, region, position, value);
                }
                if rewind {
                    place(function, region, 0);
                }
            }
        }
        Some(())
    }
}

/// Gives a region a constant offset, with which a parent width means nothing.
fn place(function: &mut Function, region: &Region, bytes: i16) {
    set(function, region, region.offset, Value::i16(bytes));
    forget_parent_width(function, region);
}

fn forget_parent_width(function: &mut Function, region: &Region) {
    set(function, region, region.offset + 1, Value::Undef(Type::I32));
}

fn read_instead(function: &mut Function, write: &Region) -> Option<()> {
    let mut operands = function.operands(write.inst)[..Region::MASK].to_vec();
    operands.remove(1);
    let op = Op::Intrinsic(Intrinsic::RdRegion);
    let read = function.before(write.inst).inst(op, write.part, &operands);
    return_early(function, read)
}

fn set(function: &mut Function, region: &Region, position: usize, value: Value) {
    let old = function.operand(region.inst, position);
    function.set_operand(region.inst, position, value);
    if let Some(old) = old.as_inst() {
        function.erase_if_dead(old);
    }
}

/// Brings a region's parameters in line with its new types. Its elements had `old_bits` bits.
pub(super) fn refit(function: &mut Function, region: Region, old_bits: Option<u32>) {
    let lanes = region.part.lanes();
    if region.number(function, region.width) > Some(lanes.into()) {
        function.set_operand(region.inst, region.width, Value::i32(lanes as i32));
    }
    if let Some((old, new)) = old_bits.zip(region.part.lane_bits())
        && let Some(offset) = region.number(function, region.offset)
    {
        let offset = offset * i64::from(new) / i64::from(old);
        function.set_operand(region.inst, region.offset, Value::i16(offset as i16));
    }
}
