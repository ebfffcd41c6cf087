//! Following every byte of a run from the input or the computation that made it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use lanediff_simulator::exec::{Cell, Registers};
use lanediff_simulator::lower::{
    Callee, ExternalKind, LaneMap, LaneOp, Primitive, Program, ROW_BYTES, Reg, Window,
};

use crate::check::lanes::in_words;
use crate::ir::Type;

/// How many bytes a run may write before it is given up.
const MOST_BYTES: usize = 1 << 20;

/// How many bytes a computed lane remembers that it was made from.
const MOST_OPERAND_BYTES: usize = 256;

/// A byte of a [`Step`]: its offset in the register or, in initial memory, its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Byte {
    pub step: usize,
    pub at: u64,
}

/// What made a value.
#[derive(Clone, Copy)]
pub(super) enum Maker {
    /// The caller, for the parameter at this position.
    Argument(u32, Type),
    /// The input: memory that was read as this type before it was written.
    Memory(Type),
    Constant,
    /// The primitive at this position, which gives its instruction's result.
    Instruction(usize),
    /// A primitive on the way to one, which later steps look through.
    Helper,
}

/// One value, as it was when it was made.
pub(super) struct Step {
    pub maker: Maker,
    pub shape: Reg,
    /// By their first byte.
    pub lanes: BTreeMap<u64, (Cell, Flow)>,
}

/// How one lane was made.
#[derive(Clone, Default)]
pub(super) struct Flow {
    /// The source of each byte if it was copied, and all that it depends on if it was computed.
    pub from: Vec<Byte>,
    pub computed: bool,
    pub mask: Option<bool>,
}

impl Flow {
    fn masked(self, mask: Option<bool>) -> Self {
        Self { mask, ..self }
    }
}

/// The type and the lanes of an argument.
type Leaf = (Type, Vec<Flow>);

/// The values of one run.
pub(super) struct History<'a> {
    pub program: &'a Program<'a>,
    pub steps: Vec<Step>,
    /// The first byte of each row of the register file.
    rows: HashMap<u32, Byte>,
    /// What has been stored; none for a byte that has no single source.
    memory: HashMap<u64, Option<Byte>>,
    /// The step that holds the initial content of each object.
    objects: Vec<(Option<Window>, usize)>,
    /// The routine of each call that is under way, and where its results go.
    calls: Vec<(u32, &'a [Reg])>,
    /// The lanes of each leaf that the entry function returned.
    pub returned: Vec<Vec<Flow>>,
    /// Each call with effects: its position, and each leaf of its arguments.
    pub effects: Vec<(usize, Vec<Leaf>)>,
    written: usize,
    position: Option<usize>,
}

/// The element of `parent` that a map gives a lane, after the access has run.
pub(crate) fn element(
    map: LaneMap<'_>,
    parent: Reg,
    lane: usize,
    registers: &Registers<'_>,
) -> Option<usize> {
    let element = match map {
        LaneMap::Run(first) => i64::from(first) + lane as i64,
        LaneMap::Listed(elements) => elements[lane].into(),
        LaneMap::Indexed(&index) => registers.lane(index, 0).bits as i64,
        LaneMap::Indirect(map) => {
            let offset = registers.lane(map.offsets, lane / map.width as usize).bits as i16;
            i64::from(offset) / parent.lane_bytes() as i64 + i64::from(map.lanes[lane])
        }
    };
    usize::try_from(element).ok().filter(|&it| it < parent.lanes as usize)
}

/// Whether a mask enables a lane; none if it is undef or poison there.
fn enables(mask: Reg, lane: usize, registers: &Registers<'_>) -> Option<bool> {
    let cell = registers.lane(mask, lane);
    cell.is_known().then_some(cell.bits != 0)
}

/// The address of a lane's first byte: its own if the access has a mask, or else in a block.
fn lane_address(
    (value, address, mask): (Reg, Reg, Option<&Reg>),
    lane: usize,
    registers: &Registers<'_>,
) -> u64 {
    match mask {
        Some(_) => registers.lane(address, lane).bits,
        None => registers.lane(address, 0).bits + (lane * value.lane_bytes()) as u64,
    }
}

impl<'a> History<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        let (steps, rows, memory, objects, calls, returned, effects) = Default::default();
        let (written, position) = (0, None);
        Self { program, steps, rows, memory, objects, calls, returned, effects, written, position }
    }

    /// Notes that the primitive at `position` has run. None if the run cannot be followed.
    pub fn observe(&mut self, position: usize, registers: &Registers<'_>) -> Option<()> {
        if self.position.replace(position).is_none() {
            let arguments = self.program.arguments.iter();
            let arguments = arguments.map(|(at, leaf)| (leaf.reg, Maker::Argument(*at, leaf.ty)));
            let constants = self.program.literals.iter().map(|(reg, _)| (*reg, Maker::Constant));
            for (reg, maker) in arguments.chain(constants) {
                let step = self.step(maker, reg, Vec::new(), registers);
                self.bind(reg, step);
            }
        }
        match self.program.code[position] {
            Primitive::Lanewise { op, dst, args, .. } => self.lanewise(op, dst, args, registers),
            Primitive::Copy { dst, src } => self.pass(&[src], &[dst], registers),
            Primitive::Read { dst, src, map } => self.fill(dst, registers, |this, lane| {
                element(map, src, lane, registers).map_or_default(|it| this.copy(src, it))
            }),
            Primitive::Shuffle { dst, sources, map } => self.fill(dst, registers, |this, lane| {
                let (at, count) = (map[lane] as usize, sources[0].lanes as usize);
                if at < count {
                    this.copy(sources[0], at)
                } else {
                    this.copy(sources[1], at - count)
                }
            }),
            Primitive::Write { dst, old, new, map, mask } => {
                let flows = self.written_over((old, new), map, mask, registers);
                self.assign(dst, flows, registers);
            }
            Primitive::InBounds { dst, moved, .. } => self.pass(&[moved], &[dst], registers),
            Primitive::Repack { dst, src } => self.fill(dst, registers, |this, lane| {
                let (first, width) = (lane * dst.bits as usize, src.bits as usize);
                let end = (first + dst.bits as usize).div_ceil(width).min(src.lanes as usize);
                this.computed((first / width..end).map(|lane| (src, lane)))
            }),
            Primitive::Allocate { dst, .. } => {
                self.fill(dst, registers, |this, _| this.computed([]));
            }
            Primitive::Load { dst, address, mask, element, .. } => {
                self.load((in_words(dst), address, mask), element, registers);
            }
            Primitive::Store { src, address, mask, .. } => {
                self.store((in_words(src), address, mask), registers);
            }
            Primitive::CopyBytes { to, len, .. } | Primitive::FillBytes { to, len, .. } => {
                let [to, len] = [to, len].map(|it| registers.lane(it, 0).bits);
                self.written = self.written.saturating_add(len as usize);
                self.memory.extend((to..to + len).take(MOST_BYTES).map(|at| (at, None)));
            }
            Primitive::Call { callee, arguments, results } => {
                // Recursion sets registers aside, unseen.
                let &Callee::Direct(routine @ 1..) = callee else { return None };
                self.calls.iter().all(|call| call.0 != routine).then_some(())?;
                self.calls.push((routine, results));
                self.pass(arguments, self.program.routines[routine as usize].params, registers);
            }
            Primitive::Return(values) => match self.calls.pop() {
                Some((_, results)) => self.pass(values, results, registers),
                None => self.returned = values.iter().map(|&it| self.copies(it)).collect(),
            },
            Primitive::External(call) => {
                if call.kind != ExternalKind::Pure {
                    self.written += call.arguments.iter().map(|it| it.0.bytes()).sum::<usize>();
                    let leaves =
                        call.arguments.iter().map(|it| (it.1, self.copies(it.0))).collect();
                    self.effects.push((position, leaves));
                }
                for &result in call.results {
                    self.fill(result, registers, |this, _| this.computed([]));
                }
            }
            Primitive::Dereferenceable { .. }
            | Primitive::Initialize { .. }
            | Primitive::Require { .. }
            | Primitive::RequireDefined { .. }
            | Primitive::Stop { .. }
            | Primitive::Enter { .. }
            | Primitive::Jump(_)
            | Primitive::Branch { .. }
            | Primitive::Switch { .. } => {}
        }
        (self.written <= MOST_BYTES).then_some(())
    }

    /// The first byte of the lane that holds a byte, and that lane.
    pub fn lane(&self, byte: Byte) -> Option<(u64, &(Cell, Flow))> {
        let (&first, lane) = self.steps[byte.step].lanes.range(..=byte.at).next_back()?;
        Some((first, lane))
    }

    /// What some bytes of memory hold by now. Those that were never stored have no source.
    pub fn stored(&self, address: u64, len: usize) -> Flow {
        let bytes = (address..).take(len).filter_map(|at| *self.memory.get(&at)?);
        let from: Vec<Byte> = bytes.collect();
        self.past_helpers(Flow { computed: from.len() < len, from, mask: None })
    }

    fn bytes(&self, reg: Reg, lane: usize) -> impl Iterator<Item = Byte> {
        let first = if reg.lanes == 1 { 0 } else { lane * reg.lane_bytes() };
        (first..first + reg.lane_bytes()).filter_map(move |at| {
            let row = self.rows.get(&(reg.row + (at / ROW_BYTES) as u32))?;
            Some(Byte { at: row.at + (at % ROW_BYTES) as u64, ..*row })
        })
    }

    fn copy(&self, reg: Reg, lane: usize) -> Flow {
        self.past_helpers(Flow { from: self.bytes(reg, lane).collect(), ..Flow::default() })
    }

    fn copies(&self, reg: Reg) -> Vec<Flow> {
        let reg = in_words(reg);
        (0..reg.lanes as usize).map(|lane| self.copy(reg, lane)).collect()
    }

    fn computed(&self, operands: impl IntoIterator<Item = (Reg, usize)>) -> Flow {
        let from = operands.into_iter().flat_map(|(reg, lane)| self.bytes(reg, lane)).collect();
        self.past_helpers(Flow { from, computed: true, mask: None })
    }

    /// A flow with each byte of a helper replaced by what that was made from.
    fn past_helpers(&self, flow: Flow) -> Flow {
        let mut past = Flow { from: Vec::new(), ..flow };
        for byte in flow.from {
            let is_helper = matches!(self.steps[byte.step].maker, Maker::Helper);
            let Some((first, (_, helper))) = self.lane(byte).filter(|_| is_helper) else {
                past.from.push(byte);
                continue;
            };
            past.mask = past.mask.or(helper.mask);
            match helper.from.get((byte.at - first) as usize) {
                Some(&source) if !helper.computed => past.from.push(source),
                _ => {
                    past.computed = true;
                    past.from.extend(helper.from.iter().filter(|_| byte.at == first));
                }
            }
        }
        past.from.truncate(MOST_OPERAND_BYTES);
        past
    }

    /// Records what a register holds now. Lanes past the last flow have no source.
    fn step(
        &mut self,
        maker: Maker,
        reg: Reg,
        flows: Vec<Flow>,
        registers: &Registers<'_>,
    ) -> usize {
        let shape = in_words(reg);
        let flows = flows.into_iter().chain(std::iter::repeat_with(Flow::default));
        let lanes = (0..shape.lanes as usize).zip(flows).map(|(lane, flow)| {
            ((lane * shape.lane_bytes()) as u64, (registers.lane(shape, lane), flow))
        });
        self.steps.push(Step { maker, shape, lanes: lanes.collect() });
        self.written += shape.bytes().max(ROW_BYTES);
        self.steps.len() - 1
    }

    fn bind(&mut self, reg: Reg, step: usize) {
        let start = |row: u32| Byte { step, at: u64::from(row) * ROW_BYTES as u64 };
        self.rows.extend((0..reg.rows()).map(|row| (reg.row + row, start(row))));
    }

    /// Records that the current primitive wrote `dst`.
    fn assign(&mut self, dst: Reg, flows: Vec<Flow>, registers: &Registers<'_>) {
        let position = self.position.expect("a primitive has run");
        let origin = self.program.origins[position];
        let routine = &self.program.routines[origin.routine as usize];
        let results = origin.inst.map_or(&[][..], |inst| routine.registers(inst.into()));
        let is_result = results.iter().any(|it| it.row == dst.row)
            && !matches!(self.program.code[position], Primitive::Call { .. });
        let maker = if is_result { Maker::Instruction(position) } else { Maker::Helper };
        let step = self.step(maker, dst, flows, registers);
        self.bind(dst, step);
    }

    fn fill(&mut self, dst: Reg, registers: &Registers<'_>, flow: impl Fn(&Self, usize) -> Flow) {
        // Nothing but a copy is followed in lanes that are wider than a word.
        let lanes = if dst.bits > 64 { 0 } else { dst.lanes as usize };
        let flows = (0..lanes).map(|lane| flow(self, lane)).collect();
        self.assign(dst, flows, registers);
    }

    /// Copies registers, all at once.
    fn pass(&mut self, from: &[Reg], to: &[Reg], registers: &Registers<'_>) {
        let copies =
            from.iter().zip(to).map(|(src, &dst)| self.copies(Reg { row: src.row, ..dst }));
        for (flows, &dst) in copies.collect::<Vec<_>>().into_iter().zip(to) {
            self.assign(dst, flows, registers);
        }
    }

    fn lanewise(&mut self, op: LaneOp, dst: Reg, args: [Reg; 3], registers: &Registers<'_>) {
        self.fill(dst, registers, |this, lane| {
            let chosen = (op == LaneOp::Select).then(|| enables(args[0], lane, registers));
            let keeps = matches!(op, LaneOp::Freeze | LaneOp::FCheck | LaneOp::Resize)
                && dst.bits == args[0].bits
                && registers.lane(dst, lane) == registers.lane(args[0], lane);
            match chosen.flatten() {
                Some(on) => this.copy(args[if on { 1 } else { 2 }], lane).masked(Some(on)),
                None if keeps => this.copy(args[0], lane),
                None => {
                    let operands = [args[0], args[if op.arity() == 2 { 2 } else { 1 }], args[2]];
                    this.computed(operands[..op.arity()].iter().map(|&it| (it, lane)))
                }
            }
        });
    }

    fn written_over(
        &self,
        (old, new): (Reg, Reg),
        map: LaneMap<'_>,
        mask: Option<&Reg>,
        registers: &Registers<'_>,
    ) -> Vec<Flow> {
        let mut flows = self.copies(old);
        for lane in 0..new.lanes as usize {
            let Some(at) = element(map, old, lane, registers) else { return Vec::new() };
            match mask.map(|&mask| enables(mask, lane, registers)) {
                Some(None) => flows[at] = self.computed([(new, lane), (old, at)]),
                Some(Some(false)) => flows[at].mask = flows[at].mask.or(Some(false)),
                bit => flows[at] = self.copy(new, lane).masked(bit.flatten()),
            }
        }
        flows
    }

    fn load(&mut self, access: (Reg, Reg, Option<&Reg>), ty: Type, registers: &Registers<'_>) {
        let (dst, _, mask) = access;
        let flows = (0..dst.lanes as usize).map(|lane| {
            let bit = mask.and_then(|&mask| enables(mask, lane, registers));
            if bit == Some(false) {
                return Flow::default().masked(bit);
            }
            let (address, size) = (lane_address(access, lane, registers), dst.lane_bytes());
            let bytes = address..address + size as u64;
            if bytes.clone().any(|at| self.memory.contains_key(&at)) {
                return self.stored(address, size).masked(bit);
            }
            let step = self.object(address, ty, dst);
            let initial = (registers.lane(dst, lane), Flow::default());
            self.steps[step].lanes.entry(address).or_insert(initial);
            Flow { from: bytes.map(|at| Byte { step, at }).collect(), computed: false, mask: bit }
        });
        let flows = flows.collect();
        self.assign(dst, flows, registers);
    }

    /// The step that holds the initial content of the object at an address.
    fn object(&mut self, address: u64, ty: Type, shape: Reg) -> usize {
        let window = Window::of(address);
        if let Some(it) = self.objects.iter().find(|it| it.0 == window) {
            return it.1;
        }
        self.objects.push((window, self.steps.len()));
        self.steps.push(Step { maker: Maker::Memory(ty), shape, lanes: BTreeMap::new() });
        self.steps.len() - 1
    }

    fn store(&mut self, access: (Reg, Reg, Option<&Reg>), registers: &Registers<'_>) {
        let (src, _, mask) = access;
        let bit = |lane| mask.and_then(|&mask| enables(mask, lane, registers));
        let flows = (0..).zip(self.copies(src)).map(|(lane, flow)| flow.masked(bit(lane)));
        // Only a mask makes a store worth drawing.
        let maker = mask.and(self.position).map_or(Maker::Helper, Maker::Instruction);
        let step = self.step(maker, src, flows.collect(), registers);
        for lane in (0..src.lanes as usize).filter(|&lane| bit(lane) != Some(false)) {
            let bytes = (lane * src.lane_bytes()..).take(src.lane_bytes());
            let bytes = bytes.map(|at| Some(Byte { step, at: at as u64 }));
            self.memory.extend((lane_address(access, lane, registers)..).zip(bytes));
        }
    }
}
