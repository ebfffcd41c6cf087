//! The ways in which code strays from what a front end writes. Each region draws how often it
//! shows each.

use crate::generate::choices::Choices;

/// In groups, by what it takes to make the code conform again.
#[derive(Clone, Copy)]
pub enum Quirk {
    // Tidying, which both passes do.
    /// A mask is extracted again where it is used.
    Reextraction,
    /// A phi merges whole results of gotos or joins.
    StructPhi,
    /// Unrelated code, with or without side effects, stands beside a goto or a join.
    StrayCode,
    /// An empty block stands between a jump and its join.
    EdgeBlock,
    /// A branch is on the negated flag.
    InvertedBranch,
    /// A branch round nothing is gone.
    MissingBranch,
    /// A join is laid out before the code that leads to it.
    OddLayout,
    /// A constant mask is loaded into a register.
    LoadedConstant,
    /// The mask is extended, or combined by `and` and `or`.
    MaskLogic,
    /// A copy is taken with `get.em`.
    MaskCopy,
    /// An inner `if` is narrower than the code around it.
    NarrowIf,

    // Repairs, which only the early pass makes.
    /// The mask travels as an `i32`.
    Bitcasts,
    /// A branch round straight code is gone, and selects on its flag replace the phis.
    Linearized,
    /// The mask is stored, passed on, or used after it has changed.
    MaskAsData,
    /// A flag has more users than its branch.
    FlagAsData,
    /// A use of the new mask stands between a site and its branch.
    EagerUse,
    /// The front end's markers for unmasked code are left.
    Markers,

    // Lowering.
    /// One lane, or a number that no execution size has.
    OddWidth,
    /// A resume mask is output.
    ResumeAsData,
    /// A site is given a constant, older or computed mask.
    WrongMask,
    /// A jump passes the nearest join.
    FarJump,
    MissingJoin,
    /// A branching join's block has side effects, or code that needs its phis.
    CrowdedJoin,

    // Lowering the whole module.
    Unmask,
    StackCall,
}

const FIRST_REPAIRED: usize = Quirk::Bitcasts as usize;
const FIRST_LOWERED: usize = Quirk::OddWidth as usize;
const FIRST_LOWERING_ALL: usize = Quirk::Unmask as usize;
const COUNT: usize = Quirk::StackCall as usize + 1;

/// The chance, in percent, of each quirk.
#[derive(Clone, Copy)]
pub struct Habits([u8; COUNT]);

impl Habits {
    pub fn conformant(draw: &mut Choices<'_>) -> Self {
        Self::draw(draw, FIRST_REPAIRED)
    }

    pub fn any(draw: &mut Choices<'_>, may_lower_all: bool) -> Self {
        let all = if may_lower_all { COUNT } else { FIRST_LOWERING_ALL };
        let count = if draw.percent(35) { all } else { FIRST_LOWERED };
        Self::draw(draw, count)
    }

    fn draw(draw: &mut Choices<'_>, count: usize) -> Self {
        let mut chances = [0; COUNT];
        for (quirk, chance) in chances[..count].iter_mut().enumerate() {
            let is_fatal = quirk >= FIRST_LOWERED;
            *chance = draw.pick(if is_fatal { &[0, 0, 0, 30] } else { &[0, 0, 20, 60] });
        }
        Self(chances)
    }

    pub fn shows(self, quirk: Quirk, draw: &mut Choices<'_>) -> bool {
        let chance = self.0[quirk as usize];
        chance != 0 && draw.percent(chance.into())
    }
}
