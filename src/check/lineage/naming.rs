//! Words for the values of a history, and for where a lane came from.

use std::ops::Range;

use lanediff_simulator::exec::{Cell, World};
use lanediff_simulator::lower::Window;
use lanediff_simulator::text::FunctionText;

use super::Source;
use super::follow::{Byte, Flow, History, Maker};
use crate::check::LaneText;
use crate::check::place::object_at;
use crate::ir::{Function, Inst, Intrinsic, Op, Type, Value};

/// How many operations deep a story goes, and how many operands of each it names.
const DEPTH: usize = 3;
const OPERANDS: usize = 4;

/// Consecutive bytes of an input, a constant or a computed value.
type Piece = (usize, Range<u64>);

pub(super) struct Names<'h, 'a> {
    pub history: &'h History<'a>,
    pub world: &'h World,
}

impl Names<'_, '_> {
    /// The name of the object at an address, and the address from which its offsets count.
    pub fn object(&self, address: u64) -> (String, u64) {
        let (program, window) = (self.history.program, Window::of(address));
        let global = program.globals.iter().find(|it| Window::of(it.address) == window);
        object_at(address, global, self.world).unwrap_or_else(|| {
            let origin = window.and_then(|it| it.origin(program.module.layout.pointer_bits(0)));
            ("memory".into(), origin.unwrap_or(0))
        })
    }

    /// What a parameter goes by: its own name if all of them have short ones, or else a letter.
    fn letter(&self, position: u32) -> String {
        let function = self.history.program.routines[0].function;
        let name = |position| function.name_of(Value::Arg(position));
        let is_short = |it: &str| it.len() <= 2 && it.starts_with(char::is_alphabetic);
        match ('a'..='z').nth(position as usize) {
            _ if (0..function.params().len() as u32).map(name).all(is_short) => {
                name(position).into()
            }
            Some(letter) => letter.into(),
            None => format!("arg{position}"),
        }
    }

    fn instruction(&self, position: usize) -> Option<(&Function, Inst)> {
        let origin = self.history.program.origins[position];
        Some((self.history.program.routines[origin.routine as usize].function, origin.inst?))
    }

    /// The operation of the instruction behind a primitive.
    pub fn operation(&self, position: usize) -> String {
        self.instruction(position).map_or("entry".into(), |it| operation_name(it.0, it.1))
    }

    /// The title and the detail of a step.
    pub fn heading(&self, step: usize) -> (String, String) {
        let own = &self.history.steps[step];
        let entry = self.history.program.routines[0].function;
        match own.maker {
            Maker::Argument(position, ty) => {
                let name = FunctionText::new(None, entry).value(Value::Arg(position)).to_string();
                let letter = self.letter(position);
                let alias =
                    if name[1..] == letter { String::new() } else { format!(" = {letter}") };
                (name + &alias, ty.to_string())
            }
            Maker::Memory(ty) => {
                let first = own.lanes.keys().next().copied().unwrap_or_default();
                (self.object(first).0, format!("{} in memory", ty.element()))
            }
            Maker::Constant | Maker::Helper => ("constant".into(), String::new()),
            Maker::Instruction(position) => {
                let operation = self.operation(position);
                let result = self.instruction(position);
                let Some((function, inst)) = result.filter(|it| it.0.type_of(it.1) != Type::VOID)
                else {
                    return (operation, "to memory".into());
                };
                let text = FunctionText::new(None, function);
                let shape = region(function, inst, &text).unwrap_or_default();
                let title = format!("{} = {operation}", text.value(inst));
                (title, format!("{}{shape}", function.type_of(inst)))
            }
        }
    }

    /// What the lane that starts at a byte is called.
    pub fn place(&self, Byte { step, at }: Byte) -> String {
        let own = &self.history.steps[step];
        match own.maker {
            Maker::Memory(_) => format!("{:+}", at.wrapping_sub(self.object(at).1) as i64),
            _ => (at / own.shape.lane_bytes() as u64).to_string(),
        }
    }

    /// A lane of a step. A constant has no type of its own, and is read as `reader`.
    pub fn value(&self, step: usize, cell: Cell, reader: Type) -> String {
        let bits = self.history.steps[step].shape.bits;
        let ty = self.type_of(step).unwrap_or(reader);
        let fits = !ty.is_aggregate() && ty.float_kind().is_none_or(|it| it.bits() == bits);
        LaneText::of(cell, if fits { ty } else { Type::I64 }, bits, self.world).to_string()
    }

    pub fn type_of(&self, step: usize) -> Option<Type> {
        match self.history.steps[step].maker {
            Maker::Argument(_, ty) | Maker::Memory(ty) => Some(ty),
            Maker::Instruction(position) => self.instruction(position).map(|(f, it)| f.type_of(it)),
            Maker::Constant | Maker::Helper => None,
        }
        .filter(|&ty| ty != Type::VOID)
    }

    /// The first copy of each of these bytes, in runs.
    fn pieces(&self, bytes: &[Byte]) -> Vec<Piece> {
        let earlier = |&byte: &Byte| {
            let (first, (_, flow)) = self.history.lane(byte)?;
            flow.from.get((byte.at - first) as usize).filter(|_| !flow.computed).copied()
        };
        let roots = bytes.iter().filter_map(|&it| std::iter::successors(Some(it), earlier).last());
        let roots: Vec<Byte> = roots.collect();
        let runs = roots.chunk_by(|a, b| a.step == b.step && a.at + 1 == b.at);
        runs.map(|run| (run[0].step, run[0].at..run[0].at + run.len() as u64)).collect()
    }

    fn input(&self, (step, bytes): &Piece) -> Option<Source> {
        let own = &self.history.steps[*step];
        let size = own.shape.lane_bytes() as u64;
        let (first, last) = (bytes.start / size, (bytes.end - 1) / size);
        match own.maker {
            Maker::Argument(position, _) => {
                let index = match (bytes.start % size, bytes.end % size) {
                    (0, 0) if own.shape.lanes == 1 => String::new(),
                    (0, 0) if first == last => first.to_string(),
                    (0, 0) => format!("{first}:{last}"),
                    (byte, _) => format!("{first}.{byte}"),
                };
                Some(Source { input: self.letter(position), index })
            }
            Maker::Memory(_) => {
                let byte = Byte { step: *step, at: bytes.start };
                let is_defined = self.history.lane(byte)?.1.0.is_known();
                is_defined
                    .then(|| Source { input: self.object(byte.at).0, index: self.place(byte) })
            }
            _ => None,
        }
    }

    /// The part of an input that these bytes are a copy of.
    pub fn source(&self, bytes: &[Byte]) -> Option<Source> {
        let [piece] = &self.pieces(bytes)[..] else { return None };
        self.input(piece)
    }

    /// How these bytes, read as `reader`, stem from the inputs.
    pub fn story(&self, bytes: &[Byte], reader: Type) -> String {
        self.story_within(bytes, reader, DEPTH)
    }

    fn story_within(&self, bytes: &[Byte], reader: Type, depth: usize) -> String {
        let tell = |piece @ (step, bytes): &Piece| {
            if let Some(Source { input, index }) = self.input(piece) {
                return if index.is_empty() { input } else { format!("{input}[{index}]") };
            }
            let Some((first, (cell, flow))) =
                self.history.lane(Byte { step: *step, at: bytes.start })
            else {
                return "…".into();
            };
            let own = &self.history.steps[*step];
            let whole = match own.maker {
                Maker::Instruction(_) if flow.computed && depth == 0 => "…".into(),
                Maker::Instruction(position) if flow.computed => {
                    let reader = self.type_of(*step).unwrap_or(reader);
                    let operands = self.operands(flow, reader, depth - 1);
                    format!("{}({operands})", self.operation(position))
                }
                _ => self.value(*step, *cell, reader),
            };
            let is_whole = *bytes == (first..first + own.shape.lane_bytes() as u64);
            let part =
                format!("{} bytes from byte {}", bytes.end - bytes.start, bytes.start - first);
            if is_whole || !cell.is_known() { whole } else { format!("{part} of {whole}") }
        };
        self.pieces(bytes).iter().map(tell).collect::<Vec<_>>().join(" ++ ")
    }

    fn operands(&self, flow: &Flow, reader: Type, depth: usize) -> String {
        let lane = |byte: &Byte| self.history.lane(*byte).map(|it| (byte.step, it.0));
        let operands = flow.from.chunk_by(|a, b| a.at + 1 == b.at && lane(a) == lane(b));
        let told = operands.take(OPERANDS + 1).enumerate().map(|(index, bytes)| match index {
            OPERANDS => "…".into(),
            _ => self.story_within(bytes, reader, depth),
        });
        told.collect::<Vec<_>>().join(", ")
    }
}

/// What an instruction does, in a word or two.
pub(crate) fn operation_name(function: &Function, inst: Inst) -> String {
    match (function.op(inst), function.callee_name(inst)) {
        (Op::Intrinsic(intrinsic), _) => format!("{intrinsic:?}").to_lowercase(),
        (Op::ICmp(predicate), _) => format!("icmp {}", predicate.keyword()),
        (Op::FCmp(predicate), _) => format!("fcmp {}", predicate.keyword()),
        (_, Some(name)) => {
            let name = Intrinsic::without_types(name);
            let prefixes = [Intrinsic::PREFIX, "llvm.", "__pseudo_", "__"];
            prefixes.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name).into()
        }
        (op, None) => op.keyword().into(),
    }
}

/// A region as Gen assembly writes one: `<vertical stride;width,stride>`, and its byte offset.
fn region(function: &Function, inst: Inst, text: &FunctionText<'_>) -> Option<String> {
    let first = match function.op(inst) {
        Op::Intrinsic(Intrinsic::RdRegion) => 1,
        Op::Intrinsic(Intrinsic::WrRegion | Intrinsic::WrConstRegion) => 2,
        _ => return None,
    };
    let [down, width, across, offset] =
        [0, 1, 2, 3].map(|index| text.value(function.operand(inst, first + index)).to_string());
    // An offset for each row is a vector, whose types say nothing.
    let offset = offset.replace("i16 ", "").replace('<', "[").replace('>', "]").replace(' ', "");
    let offset = if offset.chars().count() > 12 { "…" } else { &offset };
    Some(format!(" +{offset}<{down};{width},{across}>"))
}
