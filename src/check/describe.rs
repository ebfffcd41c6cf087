//! Putting what was found into words.

use lanediff_simulator::exec::{Halt, PAGE_BYTES, Simulator, World};
use lanediff_simulator::lower::{Fault, Program};
use lanediff_simulator::text::FunctionText;

use super::duel::{Duel, Flaw};
use super::lanes::{self, in_words};
use super::observe::{Finished, Observation, Output};
use super::place::object_at;
use super::{Difference, Input, Kind, LaneRow};
use crate::ir::Value;

/// The instruction behind a position in the code.
pub(super) fn place(program: &Program<'_>, position: usize) -> String {
    let origin = program.origins[position];
    let routine = &program.routines[origin.routine as usize];
    let Some(inst) = origin.inst else { return format!("on entry to @{}", routine.name) };
    let text = FunctionText::new(Some(program.module), routine.function).inst(inst).to_string();
    if origin.routine == 0 {
        format!("at `{text}`")
    } else {
        format!("at `{text}` in @{}", routine.name)
    }
}

/// Why a run did not return.
pub(super) fn halt(program: &Program<'_>, halt: Halt<'_>, position: usize) -> String {
    let place = place(program, position);
    match halt {
        Halt::Fault(Fault::Undefined, reason) => format!("undefined behaviour {place}: {reason}"),
        Halt::Fault(Fault::Illegal, reason) => {
            format!("a rule of the hardware is broken {place}: {reason}")
        }
        Halt::Fault(Fault::NotModelled, what) => format!("{what} is not modelled, {place}"),
        Halt::Undetermined => {
            format!("what happens {place} depends on a choice of undef, NaN or stack address")
        }
        Halt::OutOfSteps => format!("out of steps or call depth {place}"),
    }
}

/// The blocks that no input reached.
pub(super) fn unreached(simulator: &Simulator<'_>, side: &str) -> Option<String> {
    const MOST: usize = 8;
    let program = simulator.program();
    let missed: Vec<_> =
        program.blocks.iter().zip(simulator.reached()).filter(|(_, reached)| !**reached).collect();
    let names = missed.iter().take(MOST).map(|&(&(routine, block), _)| {
        let own = &program.routines[routine as usize];
        let name = FunctionText::new(None, own.function).value(block).to_string();
        if routine == 0 { name } else { format!("{name} of @{}", own.name) }
    });
    let more = if missed.len() > MOST {
        format!(" and {} more", missed.len() - MOST)
    } else {
        String::new()
    };
    (!missed.is_empty())
        .then(|| format!("never reached {side}: {}{more}", names.collect::<Vec<_>>().join(", ")))
}

/// The flaw that the last runs of a duel show.
pub(super) fn difference(duel: &Duel<'_>, flaw: Flaw<'_>, world: &World) -> Difference {
    let (reason, lanes) = match flaw {
        Flaw::Stopped(_, position, reason) => {
            (format!("{reason}, {}", place(duel.after.program(), position)), Vec::new())
        }
        Flaw::Output(kind, output) => {
            wrong_output(duel.observation().expect("both returned"), kind, output, world)
        }
    };
    let program = duel.before.program();
    let input = Input::of(world, &[program, duel.after.program()]);
    let text = FunctionText::new(None, program.routines[0].function);
    let arguments = (0..)
        .zip(&input.arguments)
        .map(|(index, lanes)| format!("{} = {lanes}", text.value(Value::Arg(index))));
    let input_lines = arguments.chain(input.memory_lines()).collect();
    Difference { kind: flaw.kind(), reason, input: Some(input), input_lines, lanes, diagram: None }
}

fn wrong_output(
    observation: Observation<'_, '_>,
    kind: Kind,
    output: Output,
    world: &World,
) -> (String, Vec<LaneRow>) {
    let Observation { before, after, .. } = observation;
    let call = |side: Finished<'_, '_>, index| {
        side.effects().nth(index).map_or("no more calls".into(), |event| {
            format!("the call {}", place(side.simulator.program(), event.position))
        })
    };
    let (what, rows) = match output {
        Output::Call(index) => {
            let (old, new) = (call(before, index), call(after, index));
            return (
                format!(
                    "after {index} calls with effects, where before makes {old}, after makes {new}"
                ),
                Vec::new(),
            );
        }
        Output::Result(_) if before.returned.len() == 1 => {
            ("the returned value".into(), value_rows(observation, output, world))
        }
        Output::Result(leaf) => {
            (format!("member {leaf} of the returned value"), value_rows(observation, output, world))
        }
        Output::Argument { call: index, leaf } => (
            format!("argument {} of {}", leaf + 1, call(before, index)),
            value_rows(observation, output, world),
        ),
        Output::Memory(address) => memory_rows(observation, address, world),
    };
    let verb = if kind == Kind::NewUndefined { "is no longer defined" } else { "differs" };
    let wrong = rows.iter().filter(|row| row.wrong).count();
    let count =
        if rows.len() > 1 { format!(" in {wrong} of {} lanes", rows.len()) } else { String::new() };
    (format!("{what} {verb}{count}"), rows)
}

fn value_rows(observation: Observation<'_, '_>, output: Output, world: &World) -> Vec<LaneRow> {
    let both = observation.before.value(output).zip(observation.after.value(output));
    let ((old, reg, ty), (new, ..)) = both.expect("a value");
    let texts = lanes::texts(old, reg, ty, world).zip(lanes::texts(new, reg, ty, world));
    let rows = texts.enumerate().map(|(lane, (before, after))| LaneRow {
        place: lane.to_string(),
        before: before.to_string(),
        after: after.to_string(),
        wrong: observation
            .refinement
            .lane(old, new, ty, in_words(reg).lane_bytes(), lane)
            .fault()
            .is_some(),
    });
    rows.collect()
}

/// The dwords of a page that either side stored to.
fn memory_rows(
    observation: Observation<'_, '_>,
    address: u64,
    world: &World,
) -> (String, Vec<LaneRow>) {
    let Observation { before, after, refinement } = observation;
    let global = before.global(address).or(after.global(address));
    let (name, origin) = object_at(address, global, world).expect("memory that outlives the call");
    let pages = [before, after].map(|side| side.simulator.memory().page(address));
    let written = pages.iter().flatten().fold(0, |written, page| written | page.written);
    let images = observation.pages(address, world);
    let [old, new] = [images[0].planes(), images[1].planes()];
    let rows = (0..PAGE_BYTES / 4).map(|dword| {
        let text = |cell: lanediff_simulator::exec::Cell| {
            if cell.is_poison() { "poison".into() } else { lanes::hexadecimal(cell, 32) }
        };
        let row = LaneRow {
            place: format!("{:+}", (address + 4 * dword as u64).wrapping_sub(origin) as i64),
            before: text(old.cell(dword, 4)),
            after: text(new.cell(dword, 4)),
            wrong: (4 * dword..4 * dword + 4)
                .any(|at| refinement.byte(old, new, at).fault().is_some()),
        };
        (row.wrong || written >> (4 * dword) & 15 != 0).then_some(row)
    });
    (format!("what {name} holds at the end"), rows.flatten().collect())
}
