//! A campaign's counts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Proofs;
use crate::ir::{Intrinsic, Module, Op};
use crate::subject::{Standing, Trial};

/// Counts of cases, and of what happened in them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    /// Cases run.
    pub cases: u64,
    /// Cases with at least one input on which the kernel was defined.
    pub compared: u64,
    /// Cases that the subject rewrote.
    pub changed: u64,
    /// Cases without a verdict.
    pub inconclusive: u64,
    /// Cases in which a pass was wrong.
    pub failed: u64,
    /// Cases that the baseline gets wrong, and the subject right.
    pub fixed: u64,
    /// Cases that both the baseline and the subject get wrong.
    pub inherited: u64,
    /// Defined inputs over all cases.
    pub defined_inputs: u64,
    /// Instructions over all kernels.
    pub instructions: u64,
    /// How often each of [`crate::subject::Subject::rules`] fired.
    pub fired: Vec<u64>,
    /// In how many kernels each intrinsic or builtin stands, by its name without types. A GenX
    /// intrinsic that passes rewrite goes by its stem.
    pub intrinsics: BTreeMap<String, u64>,
    /// Why cases were inconclusive, with the numbers in each reason blanked.
    pub reasons: BTreeMap<String, Occurrences>,
    /// What came of proofs, if any were tried.
    pub proofs: Proofs,
}

/// How often something happened, and where first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occurrences {
    /// In how many cases.
    pub count: u64,
    /// The lowest of their numbers.
    pub first_case: u64,
}

impl Totals {
    /// Reasons quote instructions, so there is no end to them.
    const MOST_REASONS: usize = 500;

    /// The mean size of a kernel.
    pub fn mean_instructions(&self) -> f64 {
        self.instructions as f64 / self.cases.max(1) as f64
    }

    pub(super) fn count(&mut self, case: u64, kernel: &Module, trial: &Trial, fired: &[u64]) {
        let inputs = trial.defined_inputs();
        self.cases += 1;
        self.compared += u64::from(inputs > 0);
        self.changed += u64::from(trial.changed);
        self.defined_inputs += inputs;
        self.instructions += kernel.instruction_count() as u64;
        self.count_intrinsics(kernel);
        self.add_fired(fired);
        self.proofs.count(case, &trial.outcome);
        if trial.fault.is_some() {
            self.failed += 1;
        } else if let Some(standing) = trial.baseline {
            self.fixed += u64::from(standing == Standing::Fixed);
            self.inherited += u64::from(standing == Standing::Inherited);
        } else if let Some(reason) = trial.inconclusive() {
            self.inconclusive += 1;
            tally(
                &mut self.reasons,
                blank_numbers(reason),
                Occurrences { count: 1, first_case: case },
            );
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.cases += other.cases;
        self.compared += other.compared;
        self.changed += other.changed;
        self.inconclusive += other.inconclusive;
        self.failed += other.failed;
        self.fixed += other.fixed;
        self.inherited += other.inherited;
        self.defined_inputs += other.defined_inputs;
        self.instructions += other.instructions;
        self.add_fired(&other.fired);
        self.proofs.add(other.proofs);
        for (name, count) in other.intrinsics {
            *self.intrinsics.entry(name).or_default() += count;
        }
        other.reasons.into_iter().for_each(|(reason, seen)| tally(&mut self.reasons, reason, seen));
    }

    fn count_intrinsics(&mut self, kernel: &Module) {
        let mut names = SmallVec::<&str, 16>::new();
        for (name, function) in &kernel.functions {
            let declared = function.is_declaration().then(|| Intrinsic::without_types(name));
            let called = function.all_insts().filter_map(|inst| match function.op(inst) {
                Op::Intrinsic(intrinsic) => Some(intrinsic.stem(function.type_of(inst))),
                _ => None,
            });
            for name in called.chain(declared) {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
        }
        for name in names {
            match self.intrinsics.get_mut(name) {
                Some(count) => *count += 1,
                None => _ = self.intrinsics.insert(name.into(), 1),
            }
        }
    }

    fn add_fired(&mut self, fired: &[u64]) {
        self.fired.resize(self.fired.len().max(fired.len()), 0);
        self.fired.iter_mut().zip(fired).for_each(|(total, count)| *total += count);
    }
}

/// Counts a reason among others.
pub(super) fn tally(
    reasons: &mut BTreeMap<String, Occurrences>,
    reason: String,
    seen: Occurrences,
) {
    if let Some(known) = reasons.get_mut(&reason) {
        known.count += seen.count;
        known.first_case = known.first_case.min(seen.first_case);
    } else if reasons.len() < Totals::MOST_REASONS {
        reasons.insert(reason, seen);
    }
}

/// The first line of a reason, with `N` for each number in what it quotes, but for those that
/// start a part of a name, as in `llvm.genx.3d.load`.
fn blank_numbers(reason: &str) -> String {
    let (mut blanked, mut is_quoted, mut last) = (String::with_capacity(reason.len()), false, ' ');
    for character in reason.chars().take_while(|&it| it != '\n') {
        is_quoted ^= character == '`';
        if !is_quoted || !character.is_ascii_digit() || last == '.' {
            blanked.push(character);
        } else if !last.is_ascii_digit() {
            blanked.push('N');
        }
        last = character;
    }
    blanked
}
