//! Checking one function: from inputs tried to a verdict.

use bumpalo::Bump;
use lanediff_simulator::exec::{Halt, Simulator, World, Zeros};
use lanediff_simulator::lower::{
    Fault, GlobalObject, NotModelled, Program, Reading, Rules, Setting, Symbols, lower_with_globals,
};
use lanediff_simulator::machine::MachineRules;

use super::duel::{Duel, Flaw, Showing};
use super::search::Search;
use super::{CheckOptions, Checker, FunctionOutcome, Verdict, caveats, describe};
use crate::ir::{Intrinsic, Module, Name};

/// How many inputs' worth of steps one function may use in all.
const STEP_BUDGET: u64 = 100;
/// How many inputs may use up all their steps before the rest get fewer.
const LONG_RUNS: u32 = 2;
/// After how many such inputs, with none compared, the next gets the whole budget.
const LAST_CHANCE: u32 = 50;
/// Fewer inputs than this are not expected to reach every block.
const THOROUGH: u32 = 16;

/// How the reason starts when *before* itself is at fault. What stopped it follows.
pub const NEVER_DEFINED: &str = "no input was found on which before is defined; the first gave: ";

impl Checker {
    pub(super) fn function(
        &mut self,
        modules: [&Module; 2],
        name: &Name,
        genx: bool,
        options: &CheckOptions,
    ) -> FunctionOutcome {
        let (mut outcome, has_liberties) =
            self.under(Reading::Permissive, modules, name, genx, options);
        if matches!(outcome.verdict, Verdict::Differs(_)) && has_liberties && !options.strict_fp {
            (outcome, _) = self.under(Reading::FloatLiberties, modules, name, genx, options);
            if !matches!(outcome.verdict, Verdict::Differs(_)) {
                outcome.notes.push(
                    "float liberties were taken (a fused multiply-add, or a minimum or maximum for a compare and select); --strict-fp reports them".into(),
                );
            }
        }
        outcome
    }

    /// The verdict under one reading of *before*, and whether a more liberal one exists.
    fn under(
        &mut self,
        reading: Reading,
        [before, after]: [&Module; 2],
        name: &Name,
        genx: bool,
        options: &CheckOptions,
    ) -> (FunctionOutcome, bool) {
        self.arena.reset();
        let plain = Rules { machine: MachineRules::empty(), ..options.rules };
        let settings = [
            Setting { module: before, rules: plain, reading, genx },
            Setting { module: after, rules: options.rules, reading: Reading::Literal, genx },
        ];
        match prepare(&self.arena, &mut self.symbols, settings, name) {
            Ok([before, after]) => {
                let duel = Duel {
                    before: Simulator::new(&self.arena, before),
                    after: Simulator::new(&self.arena, after),
                    steps: options.steps,
                    first_element_is_readable: options
                        .rules
                        .machine
                        .contains(MachineRules::INACTIVE_READS),
                    spent: 0,
                    last: None,
                };
                let tally = Tally {
                    duel,
                    world: &mut self.world,
                    compared: 0,
                    skipped: None,
                    obstacle: None,
                };
                (tally.decide(name, options), before.has_float_liberties)
            }
            Err(reason) => (FunctionOutcome::new(name, Verdict::Inconclusive(reason)), false),
        }
    }
}

fn prepare<'a>(
    arena: &'a Bump,
    symbols: &mut Symbols,
    settings: [Setting<'a>; 2],
    name: &Name,
) -> Result<[Program<'a>; 2], String> {
    symbols.clear();
    let mut lower = |side: usize, unnamed: &[GlobalObject<'a>]| {
        lower_with_globals(arena, settings[side], name, symbols, unnamed)
            .map_err(|what: NotModelled<'_>| what.to_string())
    };
    let mut programs = [lower(0, &[])?, lower(1, &[])?];
    // Other code can see these, so a side that never names one still leaves its initializer there.
    for (own, other) in [(0, 1), (1, 0)] {
        let is_unnamed = |it: &GlobalObject<'_>| {
            it.open
                && settings[own].module.globals.contains_key(it.name)
                && programs[own].globals.iter().all(|named| named.name != it.name)
        };
        let unnamed: Vec<_> = programs[other].globals.iter().copied().filter(is_unnamed).collect();
        if !unnamed.is_empty() {
            programs[own] = lower(own, &unnamed)?;
        }
    }
    let interface = |program: Program<'a>| {
        let shape = move |ty: crate::ir::Type| (ty.lanes(), program.module.layout.lane_bits(ty));
        let arguments =
            program.arguments.iter().map(move |(position, leaf)| (Some(*position), shape(leaf.ty)));
        arguments.chain(program.results.iter().map(move |&ty| (None, shape(ty))))
    };
    if interface(programs[0]).eq(interface(programs[1])) {
        return Ok(programs);
    }
    let [old, new] = programs.map(|program| program.routines[0].function.signature());
    Err(format!("its type changed from `{old}` to `{new}`"))
}

/// What the inputs so far have shown.
struct Tally<'w, 'a> {
    duel: Duel<'a>,
    world: &'w mut World,
    compared: u32,
    /// Why the first input that was skipped was, and where.
    skipped: Option<(Halt<'a>, usize)>,
    /// What stands in the way of agreement, though it may not on every input.
    obstacle: Option<String>,
}

impl<'a> Tally<'_, 'a> {
    fn decide(mut self, name: &Name, options: &CheckOptions) -> FunctionOutcome {
        let programs = [self.duel.before.program(), self.duel.after.program()];
        let flaw = match &options.input {
            Some(input) => match input.fill(self.world, &programs) {
                Ok(()) => {
                    self.duel.steps = options.steps.saturating_mul(STEP_BUDGET);
                    let showing = self.duel.play(self.world, &mut Zeros);
                    self.count(showing)
                }
                Err(error) => {
                    return FunctionOutcome::new(name, Verdict::Inconclusive(error.to_string()));
                }
            },
            None => self.search(options),
        };
        let mut notes = Vec::new();
        let verdict = if let Some(flaw) = flaw {
            notes.extend(caveats::open_points(programs[0]));
            let mut difference = describe::difference(&self.duel, flaw, self.world);
            if options.diagram {
                let rows = &difference.lanes;
                difference.diagram = super::Diagram::of(&mut self.duel, flaw, self.world, rows);
            }
            Verdict::Differs(Box::new(difference))
        } else if let Some(reason) = self.obstacle {
            Verdict::Inconclusive(reason)
        } else if let (0, Some((halt, position))) = (self.compared, self.skipped) {
            let why = describe::halt(programs[0], halt, position);
            Verdict::Inconclusive(format!("{NEVER_DEFINED}{why}"))
        } else if self.compared == 0 {
            Verdict::Inconclusive("no input was tried".into())
        } else {
            if options.inputs >= THOROUGH && options.input.is_none() {
                notes.extend(describe::unreached(&self.duel.before, "before"));
                notes.extend(describe::unreached(&self.duel.after, "after"));
            }
            Verdict::Agrees
        };
        FunctionOutcome { name: name.clone(), verdict, inputs: self.compared, notes, proof: None }
    }

    fn count(&mut self, showing: Showing<'a>) -> Option<Flaw<'a>> {
        let not_modelled = |side: &Simulator<'_>, what, position| {
            describe::halt(side.program(), Halt::Fault(Fault::NotModelled, what), position)
        };
        let Duel { before, after, .. } = &self.duel;
        match showing {
            Showing::Same => self.compared += 1,
            Showing::Differs(flaw) => {
                self.compared += 1;
                return Some(flaw);
            }
            _ if self.obstacle.is_some() => {}
            Showing::Skipped(Halt::Fault(Fault::NotModelled, what), at) => {
                self.obstacle = Some(not_modelled(before, what, at));
            }
            Showing::Skipped(halt, position) => {
                self.skipped = self.skipped.or(Some((halt, position)));
            }
            Showing::NotModelled(what, at) => self.obstacle = Some(not_modelled(after, what, at)),
            Showing::RederivedId(id) => {
                self.obstacle = Some(format!(
                    "the sides differ, but after no longer reads `{id}`, and how one id derives from another is not modelled"
                ));
            }
            Showing::UnknownCall(name) => {
                let name = Intrinsic::without_types(name);
                self.obstacle = Some(format!(
                    "the sides differ, but so do their calls to `{name}`, which is not modelled"
                ));
            }
        }
        None
    }

    fn search(&mut self, options: &CheckOptions) -> Option<Flaw<'a>> {
        let programs = [self.duel.before.program(), self.duel.after.program()];
        let mut search = Search::new(programs, options.seed, !self.duel.first_element_is_readable);
        let budget = options.steps.saturating_mul(STEP_BUDGET);
        let has_one_input = programs
            .iter()
            .all(|it| it.arguments.is_empty() && it.globals.is_empty() && !it.has_unknown_calls());
        let (mut blocks_reached, mut cut_short) = (0, 0);
        for attempt in 0..options.inputs {
            // Inputs that run long mostly never end, so only the first few may. But if nothing is
            // short, one long run is worth more than many that are cut off.
            let last_chance = has_one_input || (self.compared == 0 && cut_short == LAST_CHANCE);
            self.duel.steps = match cut_short {
                _ if last_chance => budget,
                0..LONG_RUNS => options.steps,
                _ => options.steps / 50,
            };
            search.next_input(self.world);
            let showing = self.duel.play(self.world, &mut search);
            if let Some(flaw) = self.count(showing) {
                return Some(self.most_readable(flaw, &mut search));
            }
            cut_short += u32::from(matches!(showing, Showing::Skipped(Halt::OutOfSteps, _)));
            if self.duel.spent >= budget || has_one_input {
                break;
            }
            if attempt + 1 < options.inputs {
                let reached = [&self.duel.before, &self.duel.after]
                    .into_iter()
                    .flat_map(Simulator::reached)
                    .filter(|&&it| it)
                    .count();
                search.learn(
                    matches!(showing, Showing::Same),
                    std::mem::replace(&mut blocks_reached, reached) < reached,
                );
            }
        }
        None
    }

    /// The same kind of flaw on an input whose lanes are numbered, if one shows it.
    fn most_readable(&mut self, flaw: Flaw<'a>, search: &mut Search<'a>) -> Flaw<'a> {
        let found = self.world.clone();
        for keep_scalars in [false, true] {
            search.numbered_input(self.world, keep_scalars);
            match self.duel.play(self.world, search) {
                Showing::Differs(plainer) if plainer.kind() == flaw.kind() => return plainer,
                _ => {}
            }
        }
        *self.world = found;
        match self.duel.play(self.world, &mut Zeros) {
            Showing::Differs(again) => again,
            other => unreachable!("a difference must replay, but gave {other:?}"),
        }
    }
}
