//! The shape of a kernel: what is left of it without names, lengths and values.
//!
//! The reducer takes away each trait that a failure can do without, so those that are left in a
//! minimized kernel say what its cause needs.

use std::collections::BTreeSet;

use crate::ir::{CastOp, Function, Inst, Intrinsic, Module, Op, Type, Value};

/// Marks such as `region`, `region: scattered` and `region > bitcast`.
pub(crate) type Shape = BTreeSet<String>;

/// How the mark of a hazard starts. A hazard is a corner of the semantics that most rules have to
/// mind, so that one oversight shows in many shapes.
pub(super) const HAZARD: &str = "hazard: ";

pub(crate) fn shape(module: &Module) -> Shape {
    let mut marks = Shape::new();
    for function in module.functions.values() {
        let indexing = index_arithmetic(function);
        let name_of = |inst| {
            if indexing.contains(&inst) { "index".into() } else { operation(function, inst) }
        };
        for inst in function.all_insts() {
            let (name, is_index) = (name_of(inst), indexing.contains(&inst));
            marks.extend(hazards(function, inst, is_index).map(|it| format!("{HAZARD}{it}")));
            let own = if is_index { Traits::empty() } else { traits(function, inst) };
            marks.extend(own.iter_names().map(|(it, _)| format!("{name}: {}", it.to_lowercase())));
            // Every kernel has outputs, so they tell nothing.
            if is_output(function.op(inst)) || is_index {
                continue;
            }
            let writes = Region::of(function, inst).is_some_and(|region| region.writes);
            for (index, operand) in function.operands(inst).iter().enumerate() {
                let slot = if writes && index == 0 { " (old)" } else { "" };
                // Passes look through a cast, so what is behind it counts too.
                let cast = operand.as_inst().filter(|&it| matches!(function.op(it), Op::Cast(_)));
                let behind = cast.and_then(|cast| function.operand(cast, 0).as_inst());
                let sources = operand.as_inst().into_iter().chain(behind);
                marks.extend(sources.map(|it| format!("{} > {name}{slot}", name_of(it))));
            }
            marks.insert(name);
        }
    }
    marks
}

fn hazards(function: &Function, inst: Inst, is_index: bool) -> impl Iterator<Item = &'static str> {
    use Intrinsic::{ReadPredefReg, VLoad, VStore, WritePredefReg};
    let has = |it| traits(function, inst).contains(it);
    let is_either =
        |inst, pair: [Intrinsic; 2]| pair.map(Op::Intrinsic).contains(&function.op(inst));
    let writes = Region::of(function, inst).is_some_and(|region| region.writes);
    let is_foldable = function.operands(inst).iter().all(|it| it.is_constant());
    let stores = is_either(inst, [VStore, WritePredefReg]);
    let loads = || function.all_insts().any(|it| is_either(it, [VLoad, ReadPredefReg]));
    let all = [
        (is_index && has(Traits::FLAGGED), "an index that promises not to wrap"),
        (writes && has(Traits::REPEATING), "a write that hits an element twice"),
        (has(Traits::MULTI_INDIRECT) && !is_foldable, "an offset for each row"),
        (has(Traits::MULTI_INDIRECT) && is_foldable, "an offset for each row, into a constant"),
        (has(Traits::PARENT_WIDTH), "a parent width"),
        (stores && loads(), "a store to a variable"),
    ];
    all.into_iter().filter_map(|(holds, hazard)| holds.then_some(hazard))
}

/// The arithmetic behind offsets and lane numbers. Many different chains of it serve one failure,
/// and few of them can be reduced to each other, so they all count as one operation.
fn index_arithmetic(function: &Function) -> BTreeSet<Inst> {
    let index = |inst| match function.op(inst) {
        Op::ExtractElement | Op::InsertElement => function.operands(inst).last().copied(),
        _ => Region::of(function, inst).map(|it| function.operand(inst, it.offset)),
    };
    let mut pending: Vec<Value> = function.all_insts().filter_map(index).collect();
    let mut found = BTreeSet::new();
    while let Some(value) = pending.pop() {
        if let Some(inst) = value.as_inst()
            && matches!(function.op(inst), Op::Binary(_) | Op::Cast(_))
            && found.insert(inst)
        {
            pending.extend(function.operands(inst));
        }
    }
    found
}

fn is_output(op: Op) -> bool {
    matches!(op, Op::Ret | Op::Intrinsic(Intrinsic::Output1))
}

/// What an instruction does, whatever its types.
fn operation(function: &Function, inst: Inst) -> String {
    match function.op(inst) {
        op if is_output(op) => "output".into(),
        // Reads and writes share the code that composes and retypes them.
        _ if Region::of(function, inst).is_some() => "region".into(),
        Op::Call => {
            let parts = function.callee_name(inst).map_or("call", |name| name).split('.');
            let untyped = parts.map(|part| part.split(|c: char| c.is_ascii_digit()).next());
            untyped.flatten().filter(|part| part.len() > 1).collect::<Vec<_>>().join(".")
        }
        Op::ICmp(predicate) => format!("icmp {}", predicate.keyword()),
        Op::FCmp(predicate) => format!("fcmp {}", predicate.keyword()),
        Op::Intrinsic(intrinsic) => format!("{intrinsic:?}").to_lowercase(),
        op => op.keyword().into(),
    }
}

bitflags::bitflags! {
    /// How an instruction departs from the plainest of its kind.
    #[derive(Clone, Copy)]
    pub(crate) struct Traits: u16 {
        /// A region that is not one run of neighbours.
        const SCATTERED = 1;
        /// A region that has an element twice.
        const REPEATING = 1 << 1;
        const INDIRECT = 1 << 2;
        const MULTI_INDIRECT = 1 << 3;
        const MASKED = 1 << 4;
        /// A bitcast to larger elements.
        const WIDENING = 1 << 5;
        const NARROWING = 1 << 6;
        /// A constant where any value could stand.
        const CONSTANT = 1 << 7;
        const UNDEF = 1 << 8;
        const POINTERS = 1 << 9;
        /// Integers that are neither predicates nor of a register's element size.
        const ODD_WIDTH = 1 << 10;
        /// A promise such as `nsw`.
        const FLAGGED = 1 << 11;
        /// A promise that no row crosses one of its parent.
        const PARENT_WIDTH = 1 << 12;
        /// A region that is undefined whenever it runs.
        const MALFORMED = 1 << 13;
    }
}

pub(crate) fn traits(function: &Function, inst: Inst) -> Traits {
    let mut traits = Region::of(function, inst).map_or(Traits::empty(), |it| it.traits(function));
    for (index, &operand) in function.operands(inst).iter().enumerate() {
        if operand.is_constant() && Role::of(function, inst, index) == Role::Data {
            traits |= if operand.is_undef_or_poison() { Traits::UNDEF } else { Traits::CONSTANT };
        }
    }
    let ty = function.type_of(inst);
    if function.op(inst) == Op::Cast(CastOp::BitCast) {
        let source = function.type_of(function.operand(inst, 0));
        traits.set(Traits::WIDENING, ty.lanes() < source.lanes());
        traits.set(Traits::NARROWING, ty.lanes() > source.lanes());
    }
    traits.set(Traits::POINTERS, ty.is_vector() && ty.is_pointer());
    traits.set(Traits::ODD_WIDTH, !matches!(ty.int_bits(), None | Some(1 | 8 | 16 | 32 | 64)));
    traits.set(Traits::FLAGGED, !function.flags(inst).is_empty());
    traits
}

/// What an operand is to its instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A value that it computes with, for which any other of the type could stand.
    Data,
    /// As [`Self::Data`], but it may have to be a constant.
    Literal,
    /// An index, a stride, a mask or a callee.
    Control,
}

impl Role {
    pub fn of(function: &Function, inst: Inst, index: usize) -> Self {
        use Intrinsic as I;
        let first = |count| if index < count { Self::Data } else { Self::Control };
        match function.op(inst) {
            Op::Call if index == function.arguments(inst).len() => Self::Control,
            Op::Call if function.callee_name(inst).is_some_and(|it| it.starts_with("llvm.")) => {
                Self::Literal
            }
            Op::Switch | Op::Intrinsic(I::WrConstRegion) if index == 0 => Self::Data,
            Op::Switch | Op::Carried(..) | Op::Intrinsic(I::Constant) => Self::Literal,
            Op::Intrinsic(I::WrConstRegion | I::ReadPredefReg | I::WritePredefReg)
                if index == 1 =>
            {
                Self::Literal
            }
            Op::Intrinsic(I::Goto) if index == 2 => Self::Data,
            Op::ExtractElement
            | Op::ExtractValue
            | Op::GetElementPtr { .. }
            | Op::Intrinsic(I::RdRegion | I::RdPredRegion | I::ConvertAddr) => first(1),
            Op::InsertElement
            | Op::InsertValue
            | Op::ShuffleVector
            | Op::Intrinsic(I::WrRegion | I::WrPredRegion | I::WrPredPredRegion) => first(2),
            Op::Intrinsic(I::VLoad | I::VStore | I::All | I::Any | I::Output1 | I::Convert) => {
                Self::Data
            }
            Op::Alloca { .. } | Op::Intrinsic(_) => Self::Control,
            _ => Self::Data,
        }
    }
}

/// Where a region's parameters are among the operands of a read or a write.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    pub inst: Inst,
    pub writes: bool,
    /// The type of what is read or written.
    pub part: Type,
    pub vertical_stride: usize,
    pub width: usize,
    pub stride: usize,
    pub offset: usize,
}

impl Region {
    /// The position of a write's mask.
    pub const MASK: usize = 7;

    pub fn of(function: &Function, inst: Inst) -> Option<Self> {
        let (writes, part) = match function.op(inst) {
            Op::Intrinsic(Intrinsic::RdRegion) => (false, Value::Inst(inst)),
            Op::Intrinsic(Intrinsic::WrRegion | Intrinsic::WrConstRegion) => {
                (true, function.operand(inst, 1))
            }
            _ => return None,
        };
        let [vertical_stride, width, stride, offset] =
            [1, 2, 3, 4].map(|index| index + usize::from(writes));
        let part = function.type_of(part);
        Some(Self { inst, writes, part, vertical_stride, width, stride, offset })
    }

    /// The value of a parameter, if it is a scalar constant.
    pub fn number(self, function: &Function, position: usize) -> Option<i64> {
        function.constants.as_int(function.operand(self.inst, position))
    }

    fn traits(self, function: &Function) -> Traits {
        let [vertical, width, stride] = [self.vertical_stride, self.width, self.stride]
            .map(|position| self.number(function, position).unwrap_or(0));
        let offset = function.operand(self.inst, self.offset);
        let by_row = function.type_of(offset).is_vector();
        let lanes = i64::from(self.part.lanes());
        let (has_columns, has_rows) = (width.min(lanes) > 1, width < lanes && !by_row);
        let mut traits = Traits::empty();
        let scattered = (has_columns && stride != 1) || (has_rows && vertical != width);
        traits.set(Traits::SCATTERED, scattered);
        let rows = if has_rows { lanes.checked_div(width).unwrap_or(0) } else { 1 };
        let meets_first_row = |row: i64| match (row * vertical).checked_rem(stride) {
            Some(0) => (row * vertical / stride).abs() < width,
            _ => vertical == 0,
        };
        traits
            .set(Traits::REPEATING, (has_columns && stride == 0) || (1..rows).any(meets_first_row));
        traits.set(Traits::INDIRECT, !offset.is_constant());
        traits.set(Traits::MULTI_INDIRECT, by_row);
        let promise = self.number(function, self.offset + 1).filter(|_| !offset.is_constant());
        traits.set(Traits::PARENT_WIDTH, promise.is_some_and(|width| width != 0));
        let parent = i64::from(function.type_of(function.operand(self.inst, 0)).lanes());
        let bytes = self.part.lane_bits().map(|bits| i64::from(bits / 8));
        let strays = |(offset, bytes): (i64, i64)| {
            let [across, down] = [(width - 1) * stride, (lanes / width - 1) * vertical];
            let corners = [0, across, down, across + down].map(|step| offset / bytes + step);
            offset % bytes != 0 || corners.iter().any(|corner| !(0..parent).contains(corner))
        };
        let start = self.number(function, self.offset).zip(bytes);
        traits
            .set(Traits::MALFORMED, width <= 0 || lanes % width != 0 || start.is_some_and(strays));
        let mask = self.writes.then(|| function.operand(self.inst, Self::MASK));
        traits.set(Traits::MASKED, mask.is_some_and(|it| !function.constants.is_all_ones(it)));
        traits
    }
}
