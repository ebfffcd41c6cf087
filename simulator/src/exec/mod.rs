//! Runs a lowered [`Program`] on concrete inputs.
//!
//! Everything lives in the arena that the simulator is given, and is reused from run to run. A
//! fault of the program is an ordinary result: see [`Halt`].

mod access;
mod calls;
mod cell;
mod choices;
mod fast;
pub(crate) mod lane;
mod lanewise;
mod memory;
mod moves;
mod registers;
mod world;

use bumpalo::Bump;
use bumpalo::collections::Vec;

pub use calls::Event;
pub use cell::{Cell, Marks, Planes};
pub use choices::{Choices, Fill, scramble};
pub use lane::{is_nan, nan_unknown_bits, signed, to_f64};
pub use memory::{Memory, Page};
pub use registers::Registers;
pub use world::{Buffer, Demand, PAGE_BYTES, Seed, Supplier, World, Zeros};

use crate::lower::{Fault, LaneMap, Primitive, Program, Reg};
use access::Outside;
use fast::Step;

/// Why a run ended without returning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt<'a> {
    /// A fault, and what it was.
    Fault(Fault, &'a str),
    /// Under [`Choices::Every`]: what happens next depends on a choice.
    Undetermined,
    /// It used up its steps, or its call depth.
    OutOfSteps,
}

/// How to run.
#[derive(Clone, Copy, Debug)]
pub struct RunOptions {
    /// How to treat what the program leaves open.
    pub choices: Choices,
    /// The most IR instructions to execute.
    pub steps: u64,
    /// Decides where stack objects lie.
    pub placement: u64,
}

/// The first place where an execution was steered by what seemed to be undef. If another
/// [`Fill`] has a different value there, it really was, and that is undefined behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubt<'a> {
    /// The position in the code.
    pub position: usize,
    /// The lane.
    pub lane: usize,
    /// The value that it had.
    pub value: u64,
    /// What is wrong if it is undef.
    pub reason: &'a str,
}

impl Doubt<'_> {
    /// Whether two executions were steered differently at one place.
    pub fn contradicts(self, other: Self) -> bool {
        (self.position, self.lane) == (other.position, other.lane) && self.value != other.value
    }
}

/// How a run went. Its results stay in the [`Simulator`] until the next.
#[derive(Clone, Copy, Debug)]
pub struct Run<'a> {
    /// The registers that were returned, or why none were.
    pub end: Result<&'a [Reg], Halt<'a>>,
    /// The position in the code at which it ended.
    pub position: usize,
    /// The IR instructions that it executed.
    pub steps: u64,
    /// Whether a choice may have steered it, so that another [`Fill`] could end otherwise.
    pub steered: bool,
    /// Whether it computed with the payload of a NaN, which no [`Fill`] varies.
    pub read_nan_payload: bool,
    /// See [`Doubt`].
    pub doubt: Option<Doubt<'a>>,
}

/// Is called after each primitive, with its position in the code.
pub type Observer<'o, 'a> = &'o mut dyn FnMut(usize, &Registers<'a>);

/// A program, ready to run on one input after another.
pub struct Simulator<'a> {
    program: &'a Program<'a>,
    steps: &'a [Step<'a>],
    sprints: u64,
    registers: Registers<'a>,
    memory: Memory<'a>,
    reached: &'a mut [bool],
    /// Room for the largest indirect lane map.
    scratch: &'a mut [i32],
    frames: Vec<'a, calls::Frame<'a>>,
    /// For each routine, how many calls of it are under way.
    active: &'a mut [u32],
    /// Registers set aside by recursive calls.
    saved: Vec<'a, u8>,
    events: Vec<'a, Event<'a>>,
    /// The arguments of `events`.
    record: Vec<'a, u8>,

    // The state of the current run.
    choices: Choices,
    placement: u64,
    position: usize,
    fuel: u64,
    effects: u64,
    steered: bool,
    frozen: bool,
    read_nan_payload: bool,
    doubt: Option<Doubt<'a>>,
}

impl<'a> Simulator<'a> {
    /// Prepares a program.
    pub fn new(arena: &'a Bump, program: Program<'a>) -> Self {
        let mut largest_map = 0;
        let steps = arena.alloc_slice_fill_iter(program.code.iter().map(|primitive| {
            if let Primitive::Read { map, .. } | Primitive::Write { map, .. } = primitive
                && let LaneMap::Indirect(map) = map
            {
                largest_map = largest_map.max(map.lanes.len());
            }
            Step::new(arena, primitive, &program)
        }));
        let mut registers = Registers::new(arena, program.rows);
        for &(reg, literal) in program.literals {
            registers.load_literal(reg, literal, Choices::Every);
        }
        Self {
            memory: Memory::new(arena, &program),
            program: arena.alloc(program),
            steps,
            sprints: 0,
            registers,
            reached: arena.alloc_slice_fill_copy(program.blocks.len(), false),
            scratch: arena.alloc_slice_fill_copy(largest_map, 0),
            frames: Vec::new_in(arena),
            active: arena.alloc_slice_fill_copy(program.routines.len(), 0),
            saved: Vec::new_in(arena),
            events: Vec::new_in(arena),
            record: Vec::new_in(arena),
            choices: Choices::Every,
            placement: 0,
            position: 0,
            fuel: 0,
            effects: 0,
            steered: false,
            frozen: false,
            read_nan_payload: false,
            doubt: None,
        }
    }

    /// What it runs.
    pub fn program(&self) -> &'a Program<'a> {
        self.program
    }

    /// The registers, as the last run left them.
    pub fn registers(&self) -> &Registers<'a> {
        &self.registers
    }

    /// The memory, as the last run left it.
    pub fn memory(&self) -> &Memory<'a> {
        &self.memory
    }

    /// For each of [`Program::blocks`], whether any run has entered it.
    pub fn reached(&self) -> &[bool] {
        self.reached
    }

    /// Runs the program on an input, which `supplier` completes where it has to.
    pub fn run(
        &mut self,
        world: &mut World,
        supplier: &mut dyn Supplier,
        options: RunOptions,
        mut observer: Option<Observer<'_, 'a>>,
    ) -> Run<'a> {
        self.reset(world, options);
        let (code, outside) = (self.program.code, &mut Outside { world, supplier });
        let mut next = self.program.position(self.program.start);
        let end = loop {
            if !self.steps[next].is_general() && observer.is_none() {
                self.sprints += 1;
                next = fast::sprint(
                    self.steps,
                    self.sprints,
                    &mut self.registers,
                    self.reached,
                    &mut self.fuel,
                    next,
                );
            }
            self.position = next;
            let flow = self.execute(&code[next], outside);
            if let (Some(observer), Ok(_)) = (&mut observer, &flow) {
                observer(self.position, &self.registers);
            }
            match (flow, &code[next]) {
                (Ok(Some(position)), _) => next = position,
                (Ok(None), Primitive::Return(values)) => break Ok(*values),
                (Ok(None), _) => unreachable!("only a return ends a run"),
                (Err(halt), _) => break Err(halt),
            }
        };
        let Self { position, steered, read_nan_payload, doubt, .. } = *self;
        Run { end, position, steps: options.steps - self.fuel, steered, read_nan_payload, doubt }
    }

    fn reset(&mut self, world: &World, options: RunOptions) {
        if options.choices.undef(0) != self.choices.undef(0) {
            for &(reg, literal) in self.program.literals {
                if self.registers.is_dirty(reg) {
                    self.registers.load_literal(reg, literal, options.choices);
                }
            }
        }
        let mut bytes = &world.arguments[..];
        for (_, leaf) in self.program.arguments {
            let own = bytes.split_off(..leaf.reg.bytes()).expect("an input for this program");
            self.registers.wipe(leaf.reg);
            self.registers.planes[0][registers::span(leaf.reg)].copy_from_slice(own);
        }
        self.memory.clear();
        self.frames.clear();
        self.saved.clear();
        self.events.clear();
        self.record.clear();
        self.active.fill(0);
        self.active[0] = 1;
        (self.choices, self.placement, self.fuel) =
            (options.choices, options.placement, options.steps);
        (self.effects, self.doubt) = (0, None);
        (self.steered, self.frozen, self.read_nan_payload) = (false, false, false);
    }

    /// A lane on which the course of the run depends.
    #[inline]
    fn steer(&mut self, reg: Reg, lane: usize, reason: &'a str) -> Result<u64, Halt<'a>> {
        let cell = self.registers.lane(reg, lane);
        if cell.is_known() { Ok(cell.bits) } else { self.steer_by_undefined(reg, lane, reason) }
    }

    #[cold]
    fn steer_by_undefined(
        &mut self,
        reg: Reg,
        lane: usize,
        reason: &'a str,
    ) -> Result<u64, Halt<'a>> {
        let cell = self.registers.lane(reg, lane);
        if cell.is_poison() {
            return Err(Halt::Fault(Fault::Undefined, reason));
        }
        if self.choices == Choices::Every {
            return Err(Halt::Undetermined);
        }
        self.steered = true;
        if !self.frozen {
            self.doubt.get_or_insert(Doubt {
                position: self.position,
                lane,
                value: cell.bits,
                reason,
            });
        }
        Ok(cell.bits)
    }

    fn require_defined(&mut self, value: Reg, reason: &'a str) -> Result<(), Halt<'a>> {
        let value = if value.bits > 64 { value.viewed_as(64) } else { value };
        for lane in 0..if self.registers.is_dirty(value) { value.lanes as usize } else { 0 } {
            // Which NaN it is was a choice, but it is not undef.
            if self.registers.lane(value, lane).marks != Marks::NAN {
                self.steer(value, lane, reason)?;
            }
        }
        Ok(())
    }

    /// Executes the primitive at `self.position`. Returns where to go on; none at the end.
    #[inline]
    fn execute(
        &mut self,
        primitive: &'a Primitive<'a>,
        outside: &mut Outside<'_>,
    ) -> Result<Option<usize>, Halt<'a>> {
        let program = self.program;
        let go = |label| Ok(Some(program.position(label)));
        match *primitive {
            Primitive::Lanewise { op, flags, dst, args } => self.lanewise(op, flags, dst, args)?,
            Primitive::Copy { dst, src } => self.registers.copy(dst, src),
            Primitive::Read { dst, src, map } => {
                self.with_map(map, src, |this, map| this.read(dst, src, map))?;
            }
            Primitive::Shuffle { dst, sources, map } => self.shuffle(dst, sources, map)?,
            Primitive::Write { dst, old, new, map, mask } => {
                self.with_map(map, old, |this, map| this.write(dst, old, new, map, mask.copied()))?;
            }
            Primitive::Repack { dst, src } => self.repack(dst, src),
            Primitive::Allocate { dst, count, size, align } => {
                self.allocate(dst, count, size, align)?;
            }
            Primitive::InBounds { dst, base, moved } => {
                self.in_bounds(outside.world, dst, base, moved);
            }
            Primitive::Load { dst, address, mask, align, element } => {
                self.load(outside, dst, address, mask, align, element)?;
            }
            Primitive::Store { src, address, mask, align } => {
                self.store(outside.world, src, address, mask, align)?;
            }
            Primitive::CopyBytes { to, from, len } => {
                self.transfer(outside, to, from, len, false)?;
            }
            Primitive::FillBytes { to, byte, len } => {
                self.transfer(outside, to, byte, len, true)?;
            }
            Primitive::Dereferenceable { address, len } => {
                self.dereferenceable(outside.world, address, len)?;
            }
            Primitive::Initialize { address, src } => {
                self.initialize(outside.world, address, src)?;
            }
            Primitive::Require { condition, fault, reason } => {
                for lane in 0..condition.lanes as usize {
                    if self.steer(condition, lane, reason)? == 0 {
                        return Err(Halt::Fault(fault, reason));
                    }
                }
            }
            Primitive::RequireDefined { value, reason } => self.require_defined(value, reason)?,
            Primitive::Stop { fault, reason } => return Err(Halt::Fault(fault, reason)),
            Primitive::Enter { index, steps, .. } => {
                self.fuel = self.fuel.checked_sub(steps.into()).ok_or(Halt::OutOfSteps)?;
                self.reached[index as usize] = true;
            }
            Primitive::Jump(label) => return go(label),
            Primitive::Branch { condition, if_true, if_false } => {
                let taken = self.steer(condition, 0, "a branch depends on undef or poison")? != 0;
                return go(if taken { if_true } else { if_false });
            }
            Primitive::Switch { value, cases, default } => {
                let value = self.steer(value, 0, "a switch depends on undef or poison")?;
                return go(cases
                    .binary_search_by_key(&value, |case| case.0)
                    .map_or(default, |case| cases[case].1));
            }
            Primitive::Call { callee, arguments, results } => {
                return self.call(*callee, arguments, results).map(Some);
            }
            Primitive::External(call) => self.external(outside.world, call)?,
            Primitive::Return(values) => return Ok(self.leave(values)),
        }
        Ok(Some(self.position + 1))
    }
}
