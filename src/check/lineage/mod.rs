//! Where each lane of a wrong output came from, on both sides: the data of a lane diagram.
//!
//! The two runs that show a difference are repeated under an observer that follows every byte
//! through the primitives. So the diagram tells what the simulator did, not what a second reading
//! of the regions says it should have done.

mod follow;
mod naming;
mod slice;

use lanediff_simulator::exec::{Choices, Run, RunOptions, Simulator, World, Zeros};
use serde::{Deserialize, Serialize};

use follow::History;
pub(crate) use follow::element;
#[cfg(feature = "cli")]
pub(crate) use naming::operation_name;

use super::LaneRow;
use super::duel::{Duel, FILLS, Flaw};

/// A run that is longer has no diagram.
const MOST_STEPS: u64 = 100_000;

/// The way of one output's lanes through each side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagram {
    /// Through the kernel as it was.
    pub before: Lineage,
    /// Through what the pass made of it.
    pub after: Lineage,
}

/// The values that an output stems from on one side.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineage {
    /// Inputs first, then results in the order in which they were made. The last is the output.
    pub values: Vec<DrawnValue>,
    /// How many early results are left out.
    pub omitted: usize,
}

/// One value of a [`Lineage`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrawnValue {
    /// Such as `%3 = rdregion`.
    pub title: String,
    /// Its type and, for a region, its shape.
    pub detail: String,
    /// All its lanes or, if there are many, those that matter most.
    pub lanes: Vec<DrawnLane>,
}

/// One lane of a [`DrawnValue`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct DrawnLane {
    /// Its number or, in memory, its offset.
    pub place: String,
    /// Whether lanes are left out just before it.
    pub after_gap: bool,
    /// What it holds.
    pub value: String,
    /// The part of an input that it is a copy of, if it is one.
    pub source: Option<Source>,
    /// How it stems from the inputs, such as `add(a[3], 7)`.
    pub story: String,
    /// The lanes that it was made from: an index into the values, and one into that value's lanes.
    pub from: Vec<(usize, usize)>,
    /// Whether it was computed from those, rather than copied.
    pub computed: bool,
    /// Its bit of the mask or the condition, if one applied to it.
    pub mask: Option<bool>,
    /// What it has to do with the output.
    pub bearing: Bearing,
}

/// A part of an argument or of initial memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// A letter for an argument, or the name of a buffer or a global.
    pub input: String,
    /// `3` is element 3, `2:3` spans two, `3.1` starts at byte 1 of element 3, and `+8` is an
    /// offset in memory. The whole of a scalar has none.
    pub index: String,
}

/// What a lane has to do with the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Bearing {
    /// No lane that is drawn stems from it.
    #[default]
    Unused,
    /// Only lanes that agree stem from it.
    Right,
    /// It is a wrong lane, or one stems from it.
    Wrong,
}

impl Diagram {
    /// Each lane of the output, before and after.
    pub fn outputs(&self) -> impl Iterator<Item = (&DrawnLane, &DrawnLane)> {
        let [before, after] = [&self.before, &self.after]
            .map(|side| side.values.last().into_iter().flat_map(|output| &output.lanes));
        before.zip(after)
    }

    /// The diagram of the flaw that a duel has just shown, whose output is `rows`. There is none
    /// unless both sides return soon, and without recursion.
    pub(super) fn of(
        duel: &mut Duel<'_>,
        flaw: Flaw<'_>,
        world: &mut World,
        rows: &[LaneRow],
    ) -> Option<Self> {
        let Flaw::Output(_, output) = flaw else { return None };
        let (old, before) = follow(&mut duel.before, world, Choices::Every);
        let after = FILLS.into_iter().find_map(|fill| {
            let (new, after) = follow(&mut duel.after, world, Choices::One(fill));
            duel.last = Some([old, new]);
            duel.observation()?.compare(world).0.fault().map(|_| after)
        })?;
        Some(Self {
            before: before?.lineage(output, rows, |row| &row.before, world)?,
            after: after?.lineage(output, rows, |row| &row.after, world)?,
        })
    }
}

fn follow<'a>(
    simulator: &mut Simulator<'a>,
    world: &mut World,
    choices: Choices,
) -> (Run<'a>, Option<History<'a>>) {
    let mut history = Some(History::new(simulator.program()));
    let mut observer = |position, registers: &_| {
        history.take_if(|history| history.observe(position, registers).is_none());
    };
    let options = RunOptions { choices, steps: MOST_STEPS, placement: 0 };
    (simulator.run(world, &mut Zeros, options, Some(&mut observer)), history)
}
