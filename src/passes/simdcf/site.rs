//! Reading gotos and joins, and the ways in which an instruction can use a mask.

use smallvec::SmallVec;

use super::fork::Fork;
use crate::ir::{Block, CastOp, Function, Inst, Intrinsic, Lane, Op, Type, Use, Value};

/// The channels of a thread.
pub const CHANNELS: u32 = 32;

/// Where the execution mask is, among the operands and among the results of a site.
pub const EM: usize = 0;
/// Where the resume mask is among the operands of a site, and among the results of a goto.
pub const RM: usize = 1;
/// The operand of a goto that says which channels stay on.
pub const CONDITION: usize = 2;

/// The type of an execution mask.
pub fn mask_type() -> Type {
    Type::I1.vector(CHANNELS)
}

/// A goto or a join.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub inst: Inst,
    pub is_goto: bool,
    /// How many of the low channels it switches.
    pub width: u32,
}

impl Site {
    pub fn of(f: &Function, inst: Inst) -> Option<Self> {
        let is_goto = match f.op(inst) {
            Op::Intrinsic(Intrinsic::Goto) => true,
            Op::Intrinsic(Intrinsic::Join) => false,
            _ => return None,
        };
        Some(Self { inst, is_goto, width: f.type_of(*f.operands(inst).get(RM)?).lanes() })
    }

    /// Every site of a function, in layout order.
    pub fn all(f: &Function) -> SmallVec<Self, 16> {
        f.all_insts().filter_map(|inst| Self::of(f, inst)).collect()
    }

    /// The first site of a block.
    pub fn in_block(f: &Function, block: Block) -> Option<Self> {
        f.insts(block).find_map(|inst| Self::of(f, inst))
    }

    /// The join that a block starts with.
    pub fn leading(f: &Function, block: Block) -> Option<Self> {
        Self::of(f, f.first_non_phi(block)?).filter(|site| !site.is_goto)
    }

    /// The site on whose flag a block branches.
    pub fn ending(f: &Function, block: Block) -> Option<Self> {
        let branch = f.terminator(block).filter(|&inst| f.op(inst) == Op::CondBr)?;
        let (site, _) = Self::producing(f, f.operand(branch, 0))?;
        (f.block_of(site.inst) == Some(block)).then_some(site)
    }

    /// The site that a value is extracted from, and which of its results it is.
    pub fn producing(f: &Function, value: Value) -> Option<(Self, usize)> {
        let (aggregate, field) = extraction(f, value.as_inst()?)?;
        Some((Self::of(f, aggregate.as_inst()?)?, field))
    }

    /// The result that says that no channel is left on.
    pub fn flag_field(self) -> usize {
        if self.is_goto { 2 } else { 1 }
    }

    /// An extraction of one result.
    pub fn result(self, f: &Function, field: usize) -> Option<Inst> {
        f.users(self.inst).find(|&user| extraction(f, user) == Some((self.inst.into(), field)))
    }

    /// The extraction of the flag.
    pub fn flag(self, f: &Function) -> Option<Inst> {
        self.result(f, self.flag_field())
    }

    /// Whether a value is one of this site's results.
    pub fn produces(self, f: &Function, value: impl Into<Value>) -> bool {
        let extract = f.defined_by(value.into(), Op::ExtractValue);
        extract.is_some_and(|extract| f.operand(extract, 0) == self.inst.into())
    }

    pub fn block(self, f: &Function) -> Block {
        f.block_of(self.inst).expect("a site in a block")
    }

    /// What follows the site in its block, but for its extractions and the terminator.
    pub fn tail(self, f: &Function) -> impl Iterator<Item = Inst> {
        std::iter::successors(f.next_inst(self.inst), |&inst| f.next_inst(inst))
            .filter(move |&inst| !self.produces(f, inst) && !f.op(inst).is_terminator())
    }

    /// The two ways on, if the site's block branches on its flag.
    pub fn fork(self, f: &Function) -> Option<Fork> {
        let block = self.block(f);
        let mut targets = f.successors(block);
        (Self::ending(f, block) == Some(self)).then_some(())?;
        Some(Fork { block, taken: targets.next()?, fallen: targets.next()? })
    }
}

/// Whether a goto or a join jumps to this block when no channel is left.
pub fn is_label(f: &Function, block: Block) -> bool {
    f.predecessors(block)
        .any(|from| f.successors(from).next() == Some(block) && Site::ending(f, from).is_some())
}

/// The aggregate and the field of an `extractvalue` with one index.
pub fn extraction(f: &Function, inst: Inst) -> Option<(Value, usize)> {
    match (f.op(inst), f.operands(inst)) {
        (Op::ExtractValue, &[aggregate, Value::Int { value, .. }]) => {
            Some((aggregate, value as usize))
        }
        _ => None,
    }
}

/// The constant that a `constantpred` loads; any other value is itself.
pub fn unloaded(f: &Function, value: Value) -> Value {
    let load = f.intrinsic_call(value, Intrinsic::Constant);
    let constant = load.and_then(|load| f.operands(load).first().copied());
    constant.filter(|constant| constant.is_constant()).unwrap_or(value)
}

pub fn is_all_on(f: &Function, value: Value) -> bool {
    f.constants.is_all_ones(unloaded(f, value))
}

pub fn is_all_off(f: &Function, value: Value) -> bool {
    f.constants.is_zero(unloaded(f, value))
}

/// Consecutive channels of a mask, once or repeated, at an offset that an instruction can encode.
#[derive(Clone, Copy, Debug)]
pub struct Slice {
    pub source: Value,
    /// One past the last channel.
    pub end: u32,
}

impl Slice {
    pub fn of(f: &Function, value: Value) -> Option<Self> {
        let inst = value.as_inst()?;
        let (source, start, run) = match (f.op(inst), f.operands(inst)) {
            (Op::Intrinsic(Intrinsic::RdPredRegion), &[source, start]) => {
                let start = u64::try_from(f.constants.as_int(start)?).ok()?;
                (source, start, f.type_of(inst).lanes().into())
            }
            (Op::ShuffleVector, &[source, _, picks]) if f.type_of(source) == mask_type() => {
                let picks = f.constants.lanes(picks)?;
                let start = picks.get(0).bits()?;
                let run = picks.iter().zip(start..).take_while(|&(at, i)| at == Lane::Bits(i));
                let run = run.count();
                let repeats = picks.count().is_multiple_of(run)
                    && (run..picks.count()).all(|lane| picks.get(lane) == picks.get(lane - run));
                (source, start, repeats.then_some(run as u64)?)
            }
            _ => return None,
        };
        let end = u32::try_from(start + run).ok().filter(|&end| end <= CHANNELS)?;
        let encodable = f.type_of(inst).is_vector()
            && f.type_of(source) == mask_type()
            && run.is_power_of_two()
            && start.is_multiple_of(run.max(4));
        encodable.then_some(Self { source, end })
    }
}

/// The messages that take a predicate, by how their names start after `llvm.genx.`.
const MESSAGES: &[&str] = &[
    "svm.gather",
    "svm.scatter",
    "svm.atomic",
    "gather",
    "scatter",
    "dword.atomic",
    "typed.atomic",
    "untyped.atomic",
    "lsc.",
    "raw.send",
];

/// Whether the hardware's mask can stand for this operand: it only says which lanes are written.
pub fn is_masking(f: &Function, Use { user, index }: Use) -> bool {
    match f.op(user) {
        Op::Select | Op::Intrinsic(Intrinsic::GetEm) => index == 0,
        Op::Intrinsic(Intrinsic::WrRegion) => index == 7,
        Op::Intrinsic(Intrinsic::WrPredPredRegion) => index == 3,
        Op::Call => {
            let stem = f.callee_name(user).and_then(|name| name.strip_prefix(Intrinsic::PREFIX));
            let is_predicate = |&value: &Value| {
                let ty = f.type_of(value);
                ty.is_vector() && ty.is_predicate()
            };
            stem.is_some_and(|stem| MESSAGES.iter().any(|message| stem.starts_with(message)))
                && f.arguments(user).iter().position(is_predicate) == Some(index)
        }
        _ => false,
    }
}

/// Whether a value may be read from fixed registers by each user, where that user stands.
pub fn is_register_read(f: &Function, mut value: Value) -> bool {
    // Casts and regions merge with the read. Longer chains than this are taken to be reads.
    let mut is_address = false;
    for _ in 0..8 {
        let Some(inst) = value.as_inst() else { return is_address && value.is_constant() };
        match f.op(inst) {
            Op::Intrinsic(Intrinsic::VLoad | Intrinsic::ReadPredefReg) => return true,
            Op::Load { .. } if !is_address => is_address = true,
            Op::Cast(CastOp::AddrSpaceCast) | Op::GetElementPtr { .. } if is_address => {}
            Op::Cast(CastOp::BitCast) | Op::Intrinsic(Intrinsic::RdRegion) => {}
            _ => return false,
        }
        value = f.operand(inst, 0);
    }
    true
}

/// Whether moving an instruction could change what its operands hold.
pub fn reads_register(f: &Function, inst: Inst) -> bool {
    f.operands(inst).iter().any(|&operand| is_register_read(f, operand))
}
