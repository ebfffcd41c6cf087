//! Between terms and concrete inputs: a solver's values as a [`World`], and what terms come to
//! in one.

use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::Prover;
use super::lane::Lane;
use super::memory::Change;
use super::run::Plan;
use super::term::{Op, Plane, Term, Terms, Unknown, Valuation};
use crate::exec::{Cell, Marks, PAGE_BYTES, World};
use crate::lower::{Program, Window, Zone};

/// What is made of the pointers in a solution, which are mostly not addresses of buffers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pointers {
    /// Each gets a buffer.
    Apart,
    /// Those that are near each other share one.
    Together,
    /// Likewise, but null stays null.
    MaybeNull,
}

/// Inputs that may do what a solution does.
pub(super) fn worlds<'w>(
    terms: &'w Terms,
    program: &'w Program<'_>,
    model: &'w Valuation,
    allows_null: bool,
) -> impl Iterator<Item = World> + 'w {
    let has_pointers = program.arguments.iter().any(|(_, leaf)| leaf.ty.is_pointer());
    let ways = [Pointers::Apart, Pointers::Together, Pointers::MaybeNull];
    ways.into_iter()
        .take(if has_pointers { 2 + usize::from(allows_null) } else { 1 })
        .map(move |way| world(terms, program, model, way))
}

fn world(terms: &Terms, program: &Program<'_>, model: &Valuation, way: Pointers) -> World {
    let mut unknowns: Vec<(Term, u64)> =
        model.0.iter().map(|(&term, &value)| (term, value)).collect();
    unknowns.sort_unstable();
    let given = unknowns.iter().filter_map(|&(term, value)| match terms.op(term) {
        Op::Unknown(Unknown::Argument { offset, .. }) => Some((offset as usize, value)),
        _ => None,
    });
    let given: HashMap<usize, u64> = given.collect();
    let (mut world, mut placed) =
        (World { sets_globals: true, ..World::default() }, Vec::<(u64, u64)>::new());
    for (_, leaf) in program.arguments {
        for _ in 0..leaf.reg.lanes {
            let wanted = given.get(&world.arguments.len()).copied();
            let mut value = wanted.unwrap_or(0);
            if leaf.ty.is_pointer() && !(way == Pointers::MaybeNull && wanted == Some(0)) {
                let is_near =
                    |it: &&(u64, u64)| way != Pointers::Apart && it.0.abs_diff(value) < 1 << 16;
                value = if let Some(&(old, new)) =
                    placed.iter().find(is_near).filter(|_| wanted.is_some())
                {
                    new.wrapping_add(value.wrapping_sub(old))
                } else {
                    let address = world.add_buffer(leaf.reg.bits, value % 4096).unwrap_or(0);
                    placed.extend(wanted.map(|old| (old, address)));
                    address
                };
            }
            world.arguments.extend_from_slice(&value.to_le_bytes()[..leaf.reg.lane_bytes()]);
        }
    }
    // Each byte that was read keeps its value, wherever its address has now moved to.
    let mut moved = Valuation::default();
    for &(term, value) in &unknowns {
        if let (Op::Unknown(Unknown::Memory(Plane::Value)), &[address]) =
            (terms.op(term), terms.args(term))
        {
            let address = moved.evaluate(terms, address, |_, term, unknown, _| {
                placement(program, &world, unknown, terms.width(term))
                    .or(model.0.get(&term).copied())
                    .unwrap_or(0)
            });
            if Window::of(address).is_some() {
                world.seed(address, &[value as u8]);
            }
        }
    }
    world
}

/// The value in a world of an argument, or of an object's address.
fn placement(program: &Program<'_>, world: &World, unknown: Unknown, width: u32) -> Option<u64> {
    match unknown {
        Unknown::Argument { offset, .. } => {
            let bytes = world.arguments[offset as usize..].iter().take(8).rev();
            Some(bytes.fold(0, |high, &byte| high << 8 | u64::from(byte)))
        }
        Unknown::Address { object, on_stack, .. } => {
            let zone = if on_stack { Zone::Stack } else { Zone::Symbol };
            let window = Window { zone, index: object };
            // The surfaces are too large to start in the middle of their window.
            let mut globals = program.globals.iter().map(|global| global.address);
            globals
                .find(|&it| width == 64 && it > u32::MAX.into() && Window::of(it) == Some(window))
                .or(window.origin(width))
        }
        _ => None,
    }
}

/// What a program's terms come to on one input, with a `freeze` keeping what value it is given.
/// It lets the prover be checked against the concrete executor.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prediction {
    /// Whether the run is free of undefined behaviour, as far as the prover knows.
    pub is_defined: bool,
    /// The lanes of each leaf of the result.
    pub returned: Vec<Vec<Cell>>,
    /// The lanes of the arguments of each call with effects, in order.
    pub calls: Vec<Vec<Cell>>,
    /// The address and final content of each byte that outlives the call and is stored to.
    pub stored: Vec<(u64, Cell)>,
}

impl Prover {
    /// Runs a program on terms, and then fills them with an input in which all memory that the
    /// program reads is decided. None if the prover does not handle it in time.
    pub fn predict(
        &mut self,
        program: &Program<'_>,
        world: &World,
        timeout: Duration,
    ) -> Option<Prediction> {
        self.forget();
        self.decider.forget_assumptions();
        self.decider.budget.deadline = Instant::now().checked_add(timeout);
        let run = self.run(Plan { is_retry: true, ..Plan::default() }, [program; 2], None).ok()?;
        let mut filler = Filler { program, world, values: Valuation::default() };
        let terms = &mut self.terms;
        let mut prediction = Prediction {
            is_defined: self.decider.assumptions().all(|claim| filler.value(terms, claim) != 0),
            ..Prediction::default()
        };
        let Some(exit) = run.exit.filter(|_| prediction.is_defined) else {
            return Some(prediction);
        };
        prediction.returned = exit.returned.iter().map(|leaf| filler.cells(terms, leaf)).collect();
        for event in &run.events {
            if filler.value(terms, event.guard) != 0 {
                prediction.calls.push(filler.cells(terms, &event.arguments));
            }
        }
        for entry in &run.memory.shared {
            if let Change::Store(place, _) = entry.change
                && filler.value(terms, entry.guard) != 0
            {
                let lane = run.memory.load(terms, &run.memory.shared, entry.guard, place);
                let (bytes, address) =
                    (terms.regroup(&[lane], place.size as u32, 8), place.address(terms));
                prediction
                    .stored
                    .extend((filler.value(terms, address)..).zip(filler.cells(terms, &bytes)));
            }
        }
        Some(prediction)
    }
}

struct Filler<'w> {
    program: &'w Program<'w>,
    world: &'w World,
    values: Valuation,
}

impl Filler<'_> {
    fn value(&mut self, terms: &Terms, term: Term) -> u64 {
        let Self { program, world, .. } = *self;
        self.values.evaluate(terms, term, |_, term, unknown, args| match unknown {
            Unknown::Memory(Plane::Value) => {
                let page = world.seeds.get(&(args[0] / PAGE_BYTES as u64));
                page.map_or(0, |page| page.bytes[args[0] as usize % PAGE_BYTES].into())
            }
            Unknown::SameObject => {
                let holds = |it: &crate::exec::Buffer| {
                    args.iter().all(|at| (it.extent.start..=it.extent.end).contains(at))
                };
                world.buffers.iter().any(holds).into()
            }
            _ => placement(program, world, unknown, terms.width(term)).unwrap_or(0),
        })
    }

    fn cells(&mut self, terms: &Terms, lanes: &[Lane]) -> Vec<Cell> {
        let cell = |lane: &Lane| {
            let [bits, unknown, poison] = lane.planes().map(|plane| self.value(terms, plane));
            Cell { bits, unknown, marks: if poison == 0 { Marks::empty() } else { Marks::POISON } }
        };
        lanes.iter().map(cell).collect()
    }
}
