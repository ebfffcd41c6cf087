//! Which machine rules and which promise bind a pass's output.
//!
//! A rule is *promised* by the pass that establishes it, and binds that pass whatever it is
//! given. Later passes need only *keep* it: it binds them where their input obeys it.

use lanediff_simulator::machine::MachineRules;

use super::{Breach, Promise, collapse, constants, memops, simdcf, simplify};
use crate::ir::{Module, Target};

/// What a pass does to the rules.
struct Terms {
    pass: &'static str,
    promise: Promise,
    establishes: MachineRules,
    /// The rules that it may rightly break, since a later pass would establish them again.
    undoes: MachineRules,
}

const NONE: MachineRules = MachineRules::empty();
const CONSTANTS: MachineRules = MachineRules::IMMEDIATES.union(MachineRules::OPERANDS);
/// What holds from the front end on, so that every pass must keep it.
const FROM_THE_START: MachineRules = MachineRules::REGISTERS.union(MachineRules::FUSION);

const TERMS: &[Terms] = &[
    // It folds loaded constants back into their users, and merges regions into any shape.
    Terms {
        pass: "collapse",
        promise: collapse::check,
        establishes: NONE,
        undoes: CONSTANTS.union(MachineRules::REGIONS),
    },
    // It assembles a big constant from writes that are legalized afterwards.
    Terms {
        pass: "constants",
        promise: constants::check,
        establishes: CONSTANTS,
        undoes: MachineRules::REGIONS,
    },
    // Intel's loads most constants, but folds some back, and leaves others to later passes.
    Terms {
        pass: "post-legalization",
        promise: |_, _, _| Ok(()),
        establishes: NONE,
        undoes: CONSTANTS.union(MachineRules::REGIONS),
    },
    // Lowered gotos and joins are written with constant operands.
    Terms {
        pass: "simdcf",
        promise: simdcf::check_early,
        establishes: MachineRules::MASKS,
        undoes: MachineRules::OPERANDS,
    },
    // A select of any size becomes one write, with the operands that it had.
    Terms {
        pass: "simdcf-late",
        promise: simdcf::check_late,
        establishes: MachineRules::MASKS,
        undoes: CONSTANTS.union(MachineRules::REGIONS),
    },
    // It makes new constant offsets.
    Terms {
        pass: "memops",
        promise: memops::check,
        establishes: MachineRules::INACTIVE_READS,
        undoes: MachineRules::OPERANDS,
    },
    // It recasts and splits the constant inputs of phis.
    Terms {
        pass: "simplify",
        promise: simplify::check,
        establishes: NONE,
        undoes: MachineRules::OPERANDS,
    },
];

/// What *after* owes beyond refining *before*. The default is nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contract {
    /// The rules that bind whatever *before* does.
    pub(super) promised: MachineRules,
    /// The rules that bind unless *before* breaks them.
    pub(super) kept: MachineRules,
    promise: Option<Promise>,
}

impl Contract {
    /// For `--machine` alone: every rule that *before* obeys.
    pub fn machine() -> Self {
        Self { kept: MachineRules::all(), ..Self::default() }
    }

    /// The contract of a pass whose input was under this one. A pass of another name keeps every
    /// rule and promises nothing.
    pub fn after(self, pass: &str) -> Self {
        let inherited = self.rules() | FROM_THE_START;
        let Some(terms) = TERMS.iter().find(|terms| terms.pass == pass) else {
            return Self { kept: inherited, ..Self::default() };
        };
        // No pass can make a software gather's base readable if its input's was not.
        let promised = terms.establishes - MachineRules::INACTIVE_READS;
        let kept = ((inherited - terms.undoes) | terms.establishes) - promised;
        Self { promised, kept, promise: Some(terms.promise) }
    }

    /// As [`Self::after`], for another compiler's version of the pass. It is held to the
    /// hardware's rules, but not to how far our own pass optimizes.
    pub fn after_external(self, pass: &str) -> Self {
        Self { promise: None, ..self.after(pass) }
    }

    /// Every rule that may bind.
    pub fn rules(self) -> MachineRules {
        self.promised | self.kept
    }

    /// The first instruction of *after* that breaks the pass's own promise. Nothing is run.
    pub fn breach(self, before: &Module, after: &Module, target: &Target) -> Option<Breach> {
        self.promise?(before, after, target).err()
    }
}
