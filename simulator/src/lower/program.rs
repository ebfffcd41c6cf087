//! The result of lowering: one entry function and all that it reaches.

use std::ops::Range;

use cranelift_entity::EntityRef;

use super::value::Regs;
use super::{External, ExternalKind, Label, Primitive, Reg};
use crate::ir::{Block, ConstantLanes, Function, Inst, Module, Name, Type, Value};

/// The instruction that a primitive came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    /// An index into [`Program::routines`].
    pub routine: u32,
    /// None for what happens on entry to the function.
    pub inst: Option<Inst>,
}

/// What a register holds from the start.
#[derive(Clone, Copy, Debug)]
pub enum Literal<'a> {
    /// Lanes; a repeated one fills a register of any shape.
    Lanes(ConstantLanes<'a>),
    /// Bytes, and zeros after them.
    Bytes(&'a [u8]),
}

/// A scalar or vector inside a value. An aggregate is held as its leaves, in order.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    /// Where it is held.
    pub reg: Reg,
    /// Its type.
    pub ty: Type,
}

/// A lowered function.
#[derive(Clone, Debug)]
pub struct Routine<'a> {
    /// Its name.
    pub name: &'a Name,
    /// Its IR.
    pub function: &'a Function,
    /// Its address, if that is taken.
    pub address: Option<u64>,
    /// Where its code starts.
    pub entry: Label,
    /// The leaves of all its parameters.
    pub params: &'a [Reg],
    /// The rows of its registers, which a recursive call must save.
    pub rows: Range<u32>,
    /// The hardware's masks, if those are modelled.
    pub channels: Option<Channels<'a>>,
    pub(super) bound_params: &'a [Regs<'a>],
    pub(super) results: &'a [Option<Regs<'a>>],
}

impl<'a> Routine<'a> {
    /// The registers of each leaf of a parameter or a result. A constant has none.
    pub fn registers(&self, value: Value) -> &'a [Reg] {
        match value {
            Value::Arg(index) => &self.bound_params[index as usize],
            Value::Inst(inst) => self.results[inst.index()].as_deref().unwrap_or_default(),
            _ => &[],
        }
    }
}

/// The state of each channel in machine mode.
#[derive(Clone, Copy, Debug)]
pub struct Channels<'a> {
    /// The execution mask.
    pub enabled: Reg,
    /// Each join of a routine, and the channels that wait there.
    pub waiting: &'a [(Inst, Reg)],
}

/// What a global holds where no [`Primitive::Initialize`] says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    /// Zeros.
    Zero,
    /// Undef.
    Undef,
    /// Whatever the input says.
    Input,
}

/// A global variable that the program can reach.
#[derive(Clone, Copy, Debug)]
pub struct GlobalObject<'a> {
    /// Its name.
    pub name: &'a Name,
    /// Where it is.
    pub address: u64,
    /// Its size in bytes.
    pub size: u64,
    /// Whether it may be stored to.
    pub writable: bool,
    /// Whether other code may have changed it before the call, so that an input may set it.
    pub open: bool,
    /// Its content, apart from what is initialized.
    pub background: Background,
}

/// Primitives, ready to be run on many inputs.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    /// The module that it came from.
    pub module: &'a Module,
    /// The code.
    pub code: &'a [Primitive<'a>],
    /// Parallel to `code`.
    pub origins: &'a [Origin],
    /// For each label, its index in `code`.
    pub labels: &'a [u32],
    /// Where a run starts: it initializes globals, then falls into the first routine.
    pub start: Label,
    /// The entry function, then those that it reaches.
    pub routines: &'a [Routine<'a>],
    /// Every reachable block, with its routine.
    pub blocks: &'a [(u32, Block)],
    /// The registers that hold constants.
    pub literals: &'a [(Reg, Literal<'a>)],
    /// Those of them that hold the address of a global or a function, with its name and address.
    pub symbol_literals: &'a [(Reg, &'a Name, u64)],
    /// The globals.
    pub globals: &'a [GlobalObject<'a>],
    /// The registers that choose a surface at run time.
    pub surface_indices: &'a [Reg],
    /// The leaves of the entry function's parameters, each with its parameter's position.
    pub arguments: &'a [(u32, Leaf)],
    /// The type of each leaf of the entry function's result.
    pub results: &'a [Type],
    /// The size of the register file.
    pub rows: u32,
    /// Whether GenX's reading of poison holds: it stays in its bytes, and may stand for undef.
    pub genx: bool,
    /// Whether there is float arithmetic that Intel's compiler takes liberties with.
    pub has_float_liberties: bool,
}

impl<'a> Program<'a> {
    /// The calls that are not modelled.
    pub fn unknown_calls(&self) -> impl Iterator<Item = &'a External<'a>> + use<'a> {
        self.code.iter().filter_map(|primitive| match primitive {
            Primitive::External(call) if call.kind != ExternalKind::Output => Some(*call),
            _ => None,
        })
    }

    /// Whether there are any.
    pub fn has_unknown_calls(&self) -> bool {
        self.unknown_calls().next().is_some()
    }

    /// The index in [`Self::code`] of a label.
    #[inline]
    pub fn position(&self, label: Label) -> usize {
        self.labels[label.0 as usize] as usize
    }
}
