//! SIMD control flow: nests of `if`, `else`, loops, `break`, `continue` and calls, written with
//! gotos and joins as a front end would, and disturbed as LLVM's optimizers do.

mod actions;
mod constructs;
mod quirks;
mod sites;

use smallvec::SmallVec;

use self::quirks::{Habits, Quirk};
use self::sites::Label;
use super::generator::Generator;
use super::profile::{Recipe, Step, step};
use super::{arithmetic, calls, control};
use crate::ir::{Inst, Intrinsic, Type, Value};

pub const STEPS: &[Step] = &[step(3, sized_region)];

/// Code for the early pass, which may need any repair or be beyond it.
pub const RECIPE: Recipe = Recipe {
    steps: &[&[step(30, any_region)], arithmetic::STEPS, control::STEPS, calls::STEPS],
    body: |g| kernel(g, any_region),
    ..Recipe::GENX
};

/// The same at execution sizes alone. Intel's pass does not look for gotos of any other width.
pub const SIZED_RECIPE: Recipe = Recipe {
    steps: &[&[step(30, sized_region)], arithmetic::STEPS, control::STEPS, calls::STEPS],
    body: |g| kernel(g, sized_region),
    ..Recipe::GENX
};

/// Only code that conforms once it is tidied, which is all that the late pass accepts.
pub const LATE_RECIPE: Recipe = Recipe {
    steps: &[&[step(30, conformant_region)], arithmetic::STEPS, control::STEPS, calls::STEPS],
    body: |g| kernel(g, conformant_region),
    ..Recipe::GENX
};

const CHANNELS: u32 = 32;

/// How deep constructs nest. It counts branches, loops and helpers around the region too.
const MAX_DEPTH: u32 = 5;

/// Only a region this near the start may have the whole module lowered, or every big one would be.
const DOOM_LIMIT: usize = 64;

// The variables of a region: what its phis carry.
/// The execution mask.
const EM: usize = 0;
/// Vectors that are assigned under the mask.
const DATA: [usize; 2] = [1, 2];
/// A mask of some earlier time, kept as data.
const SAVED: usize = 3;
/// An `i32` that carries stray results to an output.
const NOTE: usize = 4;
/// The resume mask of the outermost open join. Those of the others follow.
const FIRST_RM: usize = 5;

type Variables = SmallVec<Value, 10>;

fn mask_type() -> Type {
    Type::I1.vector(CHANNELS)
}

fn kernel(g: &mut Generator<'_>, region: fn(&mut Generator<'_>)) {
    region(g);
    g.fill(g.options.size.saturating_sub(g.written()));
}

fn any_region(g: &mut Generator<'_>) {
    disturbed_region(g, &[1, 3, 12, 24]);
}

fn sized_region(g: &mut Generator<'_>) {
    disturbed_region(g, &[1]);
}

fn disturbed_region(g: &mut Generator<'_>, odd_widths: &[u32]) {
    // A region inside another wrongly takes all channels to be on.
    if g.may_nest() && (!g.under_mask || g.draw.percent(10)) {
        let is_near_start = g.written() < DOOM_LIMIT;
        let habits = Habits::any(&mut g.draw, is_near_start);
        region(g, habits, odd_widths);
    }
}

fn conformant_region(g: &mut Generator<'_>) {
    if g.may_nest() && !g.under_mask {
        let habits = Habits::conformant(&mut g.draw);
        region(g, habits, &[]);
    }
}

/// Divergent code that starts, and should end, with all channels on.
fn region(g: &mut Generator<'_>, habits: Habits, odd_widths: &[u32]) {
    let odd = habits.shows(Quirk::OddWidth, &mut g.draw);
    let width = g.draw.pick(if odd { odd_widths } else { &[8, 16, 32, 4, 2, 8, 16, 32] });
    let types = [g.int_element(), g.element()].map(|element| element.vector(width));
    let data = [g.variable(types[0]), g.operand(types[1])];
    let end = g.options.size + g.draw.pick(&[0, 0, 12, 40]);
    let outer = std::mem::replace(&mut g.under_mask, true);
    let mut writer = Writer::new(g, habits, data, end);
    writer.variables[EM] = writer.constant_mask(mask_type(), -1);
    writer.construct();
    if writer.g.draw.percent(30) {
        writer.statement();
    }
    let results = writer.finish(false);
    g.under_mask = outer;
    for slot in DATA {
        g.keep_observed(g.val(results[slot], true));
    }
}

/// Writes one region, or the part of one that is in a helper.
struct Writer<'g, 'a> {
    g: &'g mut Generator<'a>,
    habits: Habits,
    /// The lanes of its data.
    width: u32,
    variables: Variables,
    /// The joins still to come, outermost first.
    labels: Vec<Label>,
    /// The labels that `break` and `continue` would wait at.
    exits: SmallVec<usize, 2>,
    /// An integer vector that dominates the region.
    invariant: Value,
    /// The size of the module at which nesting stops.
    end: usize,
    /// The size of the pool at the start.
    pool_mark: usize,
    /// Instructions to erase at the end if nothing has used them.
    optional: Vec<Inst>,
}

impl<'g, 'a> Writer<'g, 'a> {
    fn new(g: &'g mut Generator<'a>, habits: Habits, data: [Value; 2], end: usize) -> Self {
        let none = Value::Zero(mask_type());
        Self {
            habits,
            width: g.type_of(data[0]).lanes(),
            variables: SmallVec::from(&[none, data[0], data[1], none, Value::i32(0)]),
            labels: Vec::new(),
            exits: SmallVec::new(),
            invariant: data[0],
            end,
            pool_mark: g.pool.results.len(),
            optional: Vec::new(),
            g,
        }
    }

    fn shows(&mut self, quirk: Quirk) -> bool {
        self.habits.shows(quirk, &mut self.g.draw)
    }

    fn optional(&mut self, value: Value) -> Value {
        self.optional.extend(value.as_inst());
        value
    }

    /// All ones or all zeros, perhaps loaded as the `constants` pass would.
    fn constant_mask(&mut self, ty: Type, lanes: i64) -> Value {
        let constant = self.g.int(ty, lanes);
        if !self.shows(Quirk::LoadedConstant) {
            return constant;
        }
        let loaded = self.g.prologue().intrinsic(Intrinsic::Constant, ty, &[constant]);
        self.optional(loaded)
    }

    /// Outputs the stray results, drops what was not needed, and gives the variables.
    fn finish(self, mask_is_needed: bool) -> Variables {
        let Self { g, variables, optional, pool_mark, .. } = self;
        for slot in [SAVED, NOTE] {
            if !variables[slot].is_constant() {
                g.output(variables[slot]);
            }
        }
        g.drain_pool(pool_mark);
        let needed = &variables[usize::from(!mask_is_needed)..SAVED];
        for inst in optional.into_iter().rev() {
            if !g.function.is_used(inst) && !needed.contains(&inst.into()) {
                g.function.erase(inst);
            }
        }
        variables
    }
}
