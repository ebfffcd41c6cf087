//! `run --trace`: each instruction as it runs, the bytes that it reads and writes, and the masks.
//!
//! A value is drawn a general register to a line, each lane in hexadecimal. Dots are bytes that the
//! instruction leaves alone, `u` is undef and `p` is poison. A predicate is drawn lane 0 first.

use std::fmt::Write as _;
use std::io::{self, Write};

use lanediff_simulator::exec::{Cell, Registers};
use lanediff_simulator::lower::{Channels, LaneMap, Origin, Primitive, Program, Reg};
use lanediff_simulator::text::FunctionText;

use crate::check::element;
use crate::ir::{Inst, Intrinsic, Module, Op, Target, Value};

/// The lanes of one register that an access touches.
struct Touch {
    row: u32,
    lanes: Vec<bool>,
}

/// Prints a run. Give it each executed primitive, then [`finish`](Self::finish) it.
pub struct RunTrace<'a, W> {
    module: &'a Module,
    register_bytes: usize,
    /// For each routine of the program.
    texts: Vec<FunctionText<'a>>,
    out: W,
    written: io::Result<()>,
    /// The first instruction of the current block that is not yet printed.
    next: Origin,
    /// The lanes that this instruction picks out of a larger vector, if it does.
    touch: Option<Touch>,
    /// The position of each call that is under way.
    calls: Vec<usize>,
    /// The masks as last printed.
    channels: String,
}

impl<'a, W: Write> RunTrace<'a, W> {
    /// Starts the trace of one run.
    pub fn new(module: &'a Module, target: &Target, out: W) -> Self {
        Self {
            module,
            register_bytes: target.grf_bytes as usize,
            texts: Vec::new(),
            out,
            written: Ok(()),
            next: Origin::default(),
            touch: None,
            calls: Vec::new(),
            channels: String::new(),
        }
    }

    /// Notes that the primitive at `position` has run.
    pub fn observe(&mut self, program: &Program<'_>, position: usize, registers: &Registers<'_>) {
        let module = self.module;
        let unnamed = program.routines[self.texts.len()..].iter();
        self.texts
            .extend(unnamed.map(|it| FunctionText::new(Some(module), &module.functions[it.name])));
        if self.written.is_ok() {
            self.written = self.step(program, position, registers);
        }
    }

    /// Ends the trace, with the instruction that stopped the run if one did.
    pub fn finish(mut self) -> io::Result<()> {
        std::mem::replace(&mut self.written, Ok(()))?;
        if let Some(inst) = self.next.inst {
            self.heading(inst)?;
            writeln!(self.out, "      stops here")?;
        }
        self.out.flush()
    }

    fn step(
        &mut self,
        program: &Program<'_>,
        mut position: usize,
        registers: &Registers<'_>,
    ) -> io::Result<()> {
        let origin = program.origins[position];
        let routine = &program.routines[origin.routine as usize];
        let op = origin.inst.map(|inst| routine.function.op(inst));
        match program.code[position] {
            Primitive::Enter { block, .. } => {
                self.next = origin;
                let name = self.texts[origin.routine as usize].value(block);
                writeln!(self.out, "@{} {name}:", routine.name)?;
            }
            Primitive::Read { src, dst, map } if op.is_some_and(picks_lanes) => {
                self.touch = Some(Touch::of(src, dst.lanes, map, None, registers));
            }
            Primitive::Write { dst, new, map, mask, .. } if op.is_some_and(places_lanes) => {
                self.touch = Some(Touch::of(dst, new.lanes, map, mask.copied(), registers));
            }
            Primitive::Call { .. } => {
                self.calls.push(position);
                return self.next.inst.take().map_or(Ok(()), |call| self.heading(call));
            }
            Primitive::Return(_) => {
                self.next.inst.take().map_or(Ok(()), |ret| self.heading(ret))?;
                let Some(call) = self.calls.pop() else { return Ok(()) };
                (position, self.next) = (call, program.origins[call]);
                let caller = program.routines[self.next.routine as usize].name;
                writeln!(self.out, "@{caller}, on return:")?;
            }
            Primitive::Jump(_) | Primitive::Branch { .. } | Primitive::Switch { .. }
                if op.is_some_and(Op::is_terminator) =>
            {
                return self
                    .next
                    .inst
                    .take()
                    .map_or(Ok(()), |last| self.instruction(program, last, registers));
            }
            _ => {}
        }
        // Whatever precedes the next primitive's instruction is done, or needs no primitive.
        let upcoming = program.origins.get(position + 1).and_then(|origin| origin.inst);
        let function = program.routines[self.next.routine as usize].function;
        while let Some(inst) = self.next.inst.filter(|&inst| Some(inst) != upcoming) {
            self.instruction(program, inst, registers)?;
            self.next.inst = function.next_inst(inst);
        }
        Ok(())
    }

    fn heading(&mut self, inst: Inst) -> io::Result<()> {
        writeln!(self.out, "  {}", self.texts[self.next.routine as usize].inst(inst))
    }

    fn instruction(
        &mut self,
        program: &Program<'_>,
        inst: Inst,
        registers: &Registers<'_>,
    ) -> io::Result<()> {
        self.heading(inst)?;
        let routine = &program.routines[self.next.routine as usize];
        let (function, touch) = (routine.function, self.touch.take());
        let op = function.op(inst);
        // A phi's inputs are gone by now, and the old value of a write is not read but kept.
        let read = match op {
            Op::Phi | Op::ExtractValue => &[],
            _ => &function.operands(inst)[usize::from(places_lanes(op))..],
        };
        let reads = read.iter().enumerate().filter(|&(index, it)| !read[..index].contains(it));
        let accesses = reads.map(|(_, &value)| ("reads", value)).chain([("writes", inst.into())]);
        for (verb, value) in accesses {
            let leaves = routine.registers(value);
            for (index, &reg) in leaves.iter().enumerate() {
                let mut name = self.name(value);
                if leaves.len() > 1 {
                    _ = write!(name, "#{index}");
                }
                let is_parent = places_lanes(op) == (verb == "writes");
                let touch =
                    touch.as_ref().filter(|it| is_parent && it.covers(reg, verb == "writes"));
                for (start, line) in draw(reg, touch, registers, self.register_bytes) {
                    writeln!(self.out, "      {verb:<6} {name:<10} {start:<5} {line}")?;
                }
            }
        }
        routine.channels.map_or(Ok(()), |channels| self.channels(channels, registers))
    }

    fn name(&self, value: Value) -> String {
        self.texts[self.next.routine as usize].value(value).to_string()
    }

    /// Prints the hardware's masks, if they have changed.
    fn channels(&mut self, channels: Channels<'_>, registers: &Registers<'_>) -> io::Result<()> {
        let mut line = format!("EM {}", flags(channels.enabled, None, registers));
        for &(join, waiting) in channels.waiting {
            let waiting = flags(waiting, None, registers);
            if waiting.contains('1') {
                _ = write!(line, "; {waiting} wait at {}", self.name(join.into()));
            }
        }
        if line != self.channels {
            writeln!(self.out, "      {line}")?;
            self.channels = line;
        }
        Ok(())
    }
}

fn picks_lanes(op: Op) -> bool {
    matches!(op, Op::ExtractElement | Op::Intrinsic(Intrinsic::RdRegion | Intrinsic::RdPredRegion))
}

fn places_lanes(op: Op) -> bool {
    use Intrinsic::{WrConstRegion, WrPredPredRegion, WrPredRegion, WrRegion};
    matches!(
        op,
        Op::InsertElement
            | Op::Intrinsic(WrRegion | WrConstRegion | WrPredRegion | WrPredPredRegion)
    )
}

impl Touch {
    fn of(
        parent: Reg,
        count: u32,
        map: LaneMap<'_>,
        mask: Option<Reg>,
        registers: &Registers<'_>,
    ) -> Self {
        // A register of one lane serves every lane.
        let bits = |reg: Reg, lane: usize| registers.lane(reg, lane % reg.lanes as usize).bits;
        let mut lanes = vec![false; parent.lanes as usize];
        for lane in (0..count as usize).filter(|&it| mask.is_none_or(|mask| bits(mask, it) != 0)) {
            if let Some(element) = element(map, parent, lane, registers) {
                lanes[element] = true;
            }
        }
        Self { row: parent.row, lanes }
    }

    /// Whether this describes `reg`. A write's result is its parent wherever it was copied to.
    fn covers(&self, reg: Reg, is_result: bool) -> bool {
        (is_result || self.row == reg.row) && self.lanes.len() == reg.lanes as usize
    }
}

/// Each general register of a value that is touched: its first byte, and its lanes.
fn draw(
    reg: Reg,
    touch: Option<&Touch>,
    registers: &Registers<'_>,
    register_bytes: usize,
) -> Vec<(String, String)> {
    if reg.bits == 1 {
        return vec![("flags".into(), flags(reg, touch, registers))];
    }
    let (size, bytes) = (reg.lane_bytes(), registers.get(reg));
    let is_touched = |lane: usize| touch.is_none_or(|touch| touch.lanes[lane]);
    let lane_text = |lane: usize| -> String {
        let byte_text =
            |byte| if is_touched(lane) { hex(bytes.cell(byte, 1)) } else { "..".into() };
        (lane * size..(lane + 1) * size).rev().map(byte_text).collect()
    };
    let lanes: Vec<_> = (0..reg.lanes as usize).collect();
    (lanes.chunks((register_bytes / size).max(1)))
        .filter(|row| row.iter().any(|&lane| is_touched(lane)))
        .map(|row| {
            let texts: Vec<_> = row.iter().map(|&lane| lane_text(lane)).collect();
            (format!("+{}", row[0] * size), texts.join(" "))
        })
        .collect()
}

fn hex(byte: Cell) -> String {
    match byte {
        _ if byte.is_poison() => "pp".into(),
        _ if byte.unknown == 0xff && byte.marks.is_empty() => "uu".into(),
        _ => format!("{:02x}", byte.bits),
    }
}

fn flags(reg: Reg, touch: Option<&Touch>, registers: &Registers<'_>) -> String {
    let mut text = String::new();
    for lane in 0..reg.lanes as usize {
        if lane > 0 && lane % 8 == 0 {
            text.push(' ');
        }
        text.push(match registers.lane(reg, lane) {
            _ if touch.is_some_and(|touch| !touch.lanes[lane]) => '.',
            cell if cell.is_poison() => 'p',
            cell if !cell.is_known() => 'u',
            cell => char::from(b'0' + cell.bits as u8),
        });
    }
    text
}
