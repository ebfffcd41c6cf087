//! Running one function on one input.

use bumpalo::Bump;
use lanediff_simulator::exec::{
    Cell, Choices, Fill, Halt, Observer, PAGE_BYTES, Registers, RunOptions, Simulator, World, Zeros,
};
use lanediff_simulator::lower::{Fault, Program, Reading, Rules, Setting, Symbols, lower};

use super::duel::FILLS;
use super::observe::Finished;
use super::place::object_at;
use super::{Input, InputError, Lanes, describe, lanes};
use crate::ir::{Module, Type};

/// Is shown the program, the position of each primitive executed, and the registers after it.
pub type Tracer<'t> = &'t mut dyn for<'a> FnMut(&Program<'a>, usize, &Registers<'a>);

/// What a run gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Execution {
    /// The returned value, unless the function returns nothing.
    pub result: Option<Lanes>,
    /// Each call with effects, output markers included, and its arguments.
    pub calls: Vec<(String, Vec<Lanes>)>,
    /// What it left in buffers, surfaces and globals.
    pub memory: Vec<Stored>,
    /// The instructions that it executed.
    pub steps: u64,
}

/// Consecutive bytes that a run stored.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Stored {
    /// Such as `buf0`, `surface1` or `@table`.
    pub object: String,
    /// Where in it they start.
    pub offset: i64,
    /// In hexadecimal, with `?` for each digit that is not defined.
    pub bytes: String,
}

/// Why a run gave nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RunError {
    /// The input is not one for this function.
    #[error(transparent)]
    Input(#[from] InputError),
    /// It has undefined behaviour, or breaks a rule of the hardware.
    #[error("{0}")]
    Fault(String),
    /// It reached something that is not modelled, or ran out of steps.
    #[error("{0}")]
    Inconclusive(String),
}

/// Runs a definition of a verified module, for at most `steps` instructions.
pub fn run(
    module: &Module,
    function: &str,
    input: &Input,
    rules: Rules,
    steps: Option<u64>,
    tracer: Option<Tracer<'_>>,
) -> Result<Execution, RunError> {
    let arena = Bump::new();
    let setting = Setting { module, rules, reading: Reading::Literal, genx: module.is_genx() };
    let lowered = lower(&arena, setting, function, &mut Symbols::default());
    let program = lowered.map_err(|what| RunError::Inconclusive(what.to_string()))?;
    let mut world = World::default();
    input.fill(&mut world, &[&program])?;

    let options = |fill| RunOptions {
        choices: Choices::One(fill),
        steps: steps.unwrap_or(u64::MAX),
        placement: 0,
    };
    let mut simulator = Simulator::new(&arena, program);
    let mut observer =
        tracer.map(|tracer| move |position, registers: &_| tracer(&program, position, registers));
    let observer = observer.as_mut().map(|observer| observer as Observer<'_, '_>);
    let first = simulator.run(&mut world, &mut Zeros, options(Fill::Zeros), observer);
    let failure = |halt, position| match halt {
        Halt::Fault(Fault::Undefined | Fault::Illegal, _) => {
            RunError::Fault(describe::halt(&program, halt, position))
        }
        _ => RunError::Inconclusive(describe::halt(&program, halt, position)),
    };
    let returned = first.end.map_err(|halt| failure(halt, first.position))?;
    let execution = execution(Finished { simulator: &simulator, returned }, &world, first.steps);

    if let Some(doubt) = first.doubt {
        for &fill in &FILLS[1..] {
            // Getting as far as the doubt is all that is needed.
            let options = RunOptions { steps: first.steps, ..options(fill) };
            if simulator
                .run(&mut world, &mut Zeros, options, None)
                .doubt
                .is_some_and(|other| other.contradicts(doubt))
            {
                return Err(failure(Halt::Fault(Fault::Undefined, doubt.reason), doubt.position));
            }
        }
    }
    Ok(execution)
}

fn execution(finished: Finished<'_, '_>, world: &World, steps: u64) -> Execution {
    let Finished { simulator, returned } = finished;
    let program = simulator.program();
    let leaves = returned.iter().zip(program.results);
    let result = leaves
        .flat_map(|(&reg, &ty)| lanes::texts(simulator.registers().get(reg), reg, ty, world))
        .collect();
    let calls = finished.effects().map(|event| {
        let arguments = simulator.arguments_of(event).zip(event.call.arguments);
        let arguments = arguments.map(|(planes, &(reg, ty))| {
            Lanes::of(ty, lanes::texts(planes, reg, ty, world).collect())
        });
        (event.call.name.to_owned(), arguments.collect())
    });
    let ty = program.routines[0].function.result;
    Execution {
        result: (ty != Type::VOID).then(|| Lanes::of(ty, result)),
        calls: calls.collect(),
        memory: stored(finished, world),
        steps,
    }
}

fn stored(finished: Finished<'_, '_>, world: &World) -> Vec<Stored> {
    let mut pages: Vec<_> = finished.simulator.memory().pages().iter().collect();
    pages.sort_unstable_by_key(|page| page.address);
    let mut stretches = Vec::<Stored>::new();
    for page in pages.into_iter().filter(|page| page.written != 0) {
        let Some((object, origin)) = object_at(page.address, finished.global(page.address), world)
        else {
            continue;
        };
        for at in (0..PAGE_BYTES).filter(|at| page.written >> at & 1 != 0) {
            let offset = (page.address + at as u64).wrapping_sub(origin) as i64;
            let cell = page.planes().cell(at, 1);
            let cell = if cell.is_poison() { Cell { unknown: 0xff, ..cell } } else { cell };
            let digits = lanes::hexadecimal(cell, 8).split_off("0x".len());
            match stretches.last_mut() {
                Some(last)
                    if last.object == object
                        && last.offset + last.bytes.len() as i64 / 2 == offset =>
                {
                    last.bytes.push_str(&digits);
                }
                _ => stretches.push(Stored { object: object.clone(), offset, bytes: digits }),
            }
        }
    }
    stretches
}
