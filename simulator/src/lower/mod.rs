//! What each instruction and intrinsic means, written once, as a few [`Primitive`]s.
//!
//! Lowering takes verified IR. What it does not know becomes a primitive that stops the run, so
//! it costs nothing unless it is reached.

mod address;
mod arithmetic;
mod atomic;
mod attributes;
mod bfloat;
mod call;
mod constant;
mod control;
mod emit;
mod genx;
mod instruction;
mod intrinsics;
mod ispc;
mod machine;
mod memory;
mod primitive;
mod program;
mod region;
mod surface;
mod value;
mod vector;

use bumpalo::Bump;
use bumpalo::collections::Vec;

pub use address::{Symbols, Window, Zone};
pub use intrinsics::{THREAD_IDS, ThreadId, intrinsics_manual, modelled_intrinsics};
pub use primitive::{
    Callee, External, ExternalKind, Fault, IndirectMap, Label, LaneMap, LaneOp, Primitive,
    ROW_BYTES, Reg,
};
pub use program::{Background, Channels, GlobalObject, Leaf, Literal, Origin, Program, Routine};
pub use surface::{SURFACE_BYTES, SURFACES};

use crate::ir::{Block, Constants, Function, IspcOptions, Module, Name, NameMap, Target};
use crate::machine::MachineRules;
use value::Regs;

/// The hardware and the options under which IR is read.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// The hardware.
    pub target: &'static Target,
    /// Which of its rules bind; none gives the plain SSA meaning.
    pub machine: MachineRules,
    /// ISPC's options, for a module that does not carry its own.
    pub ispc: IspcOptions,
}

impl Default for Rules {
    fn default() -> Self {
        Self { target: &Target::GEN9, machine: MachineRules::empty(), ispc: IspcOptions::default() }
    }
}

/// How to read IR where compilers disagree on what it allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// As one way to execute it.
    Literal,
    /// As all that LLVM may make of it.
    Permissive,
    /// As all that Intel's compiler may make of it, which also fuses float multiplies and turns
    /// compares and selects into minima and maxima.
    FloatLiberties,
}

/// Everything that lowering is told, besides the function.
#[derive(Clone, Copy, Debug)]
pub struct Setting<'a> {
    /// A verified module.
    pub module: &'a Module,
    /// The hardware and options.
    pub rules: Rules,
    /// How to read it.
    pub reading: Reading,
    /// Whether GenX's reading of poison holds; see [`Module::is_genx`].
    pub genx: bool,
}

/// Something that the simulator does not model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not modelled")]
pub struct NotModelled<'a>(pub &'a str);

type Lowered<'a, T> = Result<T, NotModelled<'a>>;

/// The state of lowering one program.
struct Lowerer<'a, 's> {
    arena: &'a Bump,
    module: &'a Module,
    rules: Rules,
    reading: Reading,
    genx: bool,
    symbols: &'s mut Symbols,

    code: Vec<'a, Primitive<'a>>,
    origins: Vec<'a, Origin>,
    labels: Vec<'a, u32>,
    routines: Vec<'a, Routine<'a>>,
    blocks: Vec<'a, (u32, Block)>,
    literals: Vec<'a, (Reg, Literal<'a>)>,
    symbol_literals: Vec<'a, (Reg, &'a Name, u64)>,
    globals: Vec<'a, GlobalObject<'a>>,
    surface_indices: Vec<'a, Reg>,
    /// For each function or global reached, its index in `routines` or `globals`.
    reached: NameMap<u32>,
    rows: u32,
    has_float_liberties: bool,
    machine: machine::Machine<'a>,

    // The function being lowered.
    function: &'a Function,
    constants: &'a Constants,
    origin: Origin,
    params: &'a [Regs<'a>],
    results: &'a mut [Option<Regs<'a>>],
    first_block_label: u32,
    /// Whether it has pointers into shared local memory, once that has been asked.
    has_shared_pointers: Option<bool>,
}

/// Lowers the definition `entry`, and all that it reaches, into `arena`.
pub fn lower<'a>(
    arena: &'a Bump,
    setting: Setting<'a>,
    entry: &str,
    symbols: &mut Symbols,
) -> Result<Program<'a>, NotModelled<'a>> {
    lower_with_globals(arena, setting, entry, symbols, &[])
}

/// As [`lower`], and also lays out and initializes these globals of another program, if the module
/// has them, though `entry` never names them.
pub fn lower_with_globals<'a>(
    arena: &'a Bump,
    setting: Setting<'a>,
    entry: &str,
    symbols: &mut Symbols,
    unnamed: &[GlobalObject<'a>],
) -> Result<Program<'a>, NotModelled<'a>> {
    let Setting { module, mut rules, reading, genx } = setting;
    rules.ispc = IspcOptions::of(module).unwrap_or(rules.ispc);
    let (name, function) = module.functions.get_key_value(entry).expect("a function of the module");
    if module.layout.is_big_endian() {
        return Err(NotModelled("a big-endian data layout"));
    }
    let expected = function.inst_count() * 3 / 2 + 8;
    let mut lowerer = Lowerer {
        arena,
        module,
        rules,
        reading,
        genx,
        symbols,
        code: Vec::with_capacity_in(expected, arena),
        origins: Vec::with_capacity_in(expected, arena),
        labels: Vec::with_capacity_in(16, arena),
        routines: Vec::new_in(arena),
        blocks: Vec::new_in(arena),
        literals: Vec::with_capacity_in(expected / 2, arena),
        symbol_literals: Vec::new_in(arena),
        globals: Vec::new_in(arena),
        surface_indices: Vec::new_in(arena),
        reached: NameMap::default(),
        rows: 0,
        has_float_liberties: false,
        machine: machine::Machine::default(),
        function,
        constants: &function.constants,
        origin: Origin::default(),
        params: &[],
        results: &mut [],
        first_block_label: 0,
        has_shared_pointers: None,
    };
    lowerer.start_machine();
    lowerer.add_routine(name, function);
    unnamed.iter().try_for_each(|global| lowerer.adopt_global(global))?;
    let start = lowerer.everything_reached()?;
    lowerer.finish(start)
}

impl<'a> Lowerer<'a, '_> {
    /// The index of a definition's routine; it is lowered later if it is new.
    fn routine(&mut self, name: &'a Name, function: &'a Function) -> u32 {
        // The entry is left out of `reached`, so that a lone function allocates nothing there.
        if std::ptr::eq(function, self.routines[0].function) {
            return 0;
        }
        self.reached.get(name).copied().unwrap_or_else(|| {
            self.reached.insert(name.clone(), self.routines.len() as u32);
            self.add_routine(name, function)
        })
    }

    fn add_routine(&mut self, name: &'a Name, function: &'a Function) -> u32 {
        let entry = self.label();
        self.routines.push(Routine {
            name,
            function,
            address: None,
            entry,
            params: &[],
            rows: 0..0,
            channels: None,
            bound_params: &[],
            results: &[],
        });
        self.routines.len() as u32 - 1
    }

    /// Functions reach globals and initializers reach functions, so the two lists take turns.
    fn everything_reached(&mut self) -> Lowered<'a, Label> {
        let (mut routines, mut globals) = (0, 0);
        let mut start = self.routines[0].entry;
        while routines < self.routines.len() || globals < self.globals.len() {
            if routines < self.routines.len() {
                self.function_body(routines as u32)?;
                routines += 1;
            } else {
                let rest = std::mem::replace(&mut start, self.label());
                self.place(start);
                self.initializer(globals)?;
                self.emit(Primitive::Jump(rest));
                globals += 1;
            }
        }
        Ok(start)
    }

    fn finish(self, start: Label) -> Lowered<'a, Program<'a>> {
        /// 256 MiB of values.
        const MAX_ROWS: u32 = 1 << 22;
        if self.rows > MAX_ROWS {
            return Err(NotModelled("a function with more than 256 MiB of values"));
        }
        let entry = &self.routines[0];
        let mut regs = entry.params.iter();
        let mut arguments = Vec::with_capacity_in(regs.len(), self.arena);
        for (position, param) in (0..).zip(entry.function.params()) {
            let leaves = self.leaf_types(param.ty)?.into_iter().zip(&mut regs);
            arguments.extend(leaves.map(|(ty, &reg)| (position, Leaf { reg, ty })));
        }
        let results = self.arena.alloc_slice_copy(&self.leaf_types(entry.function.result)?);
        Ok(Program {
            module: self.module,
            code: self.code.into_bump_slice(),
            origins: self.origins.into_bump_slice(),
            labels: self.labels.into_bump_slice(),
            start,
            routines: self.routines.into_bump_slice(),
            blocks: self.blocks.into_bump_slice(),
            literals: self.literals.into_bump_slice(),
            symbol_literals: self.symbol_literals.into_bump_slice(),
            globals: self.globals.into_bump_slice(),
            surface_indices: self.surface_indices.into_bump_slice(),
            arguments: arguments.into_bump_slice(),
            results,
            rows: self.rows,
            genx: self.genx,
            has_float_liberties: self.has_float_liberties,
        })
    }
}
