//! What a failure looks like from outside, which is all that there is to group failures by.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Runner, Trial};
use crate::check::Kind;
use crate::ir::{Function, Inst, Op};

/// The marks of a failure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symptom {
    /// The pass that is wrong.
    pub pass: String,
    /// How it is wrong.
    pub kind: Kind,
    /// The source location of a panic.
    pub place: Option<String>,
    /// The rules of that pass that fired.
    pub rules: BTreeSet<String>,
    /// The operations in what it was given.
    pub operations: BTreeSet<String>,
}

impl Symptom {
    /// The symptom of the trial that `runner` ran last, if that failed.
    pub fn of(trial: &Trial, runner: &Runner<'_>) -> Option<Self> {
        let (fault, (_, difference)) = trial.fault.as_deref().zip(trial.difference())?;
        let operations = (fault.before.functions.values())
            .flat_map(|function| function.all_insts().filter_map(|inst| operation(function, inst)));
        Some(Self {
            pass: fault.pass.clone(),
            kind: difference.kind,
            place: fault.place.clone(),
            rules: runner.fired_in(fault.step).map(str::to_owned).collect(),
            operations: operations.collect(),
        })
    }

    /// Whether the same pass fails in the same way.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.pass, self.kind, &self.place) == (&other.pass, other.kind, &other.place)
    }

    /// Whether the cause of this failure, which is minimized, could be the cause of another: it
    /// panics at the same place, or else fires the same rules, or else has the same operations.
    pub fn explains(&self, other: &Self) -> bool {
        self.is_like(other)
            && match self.place {
                Some(_) => true,
                None if self.rules.is_empty() => self.operations.is_subset(&other.operations),
                None => self.rules.is_subset(&other.rules),
            }
    }
}

/// What an instruction does, whatever its types. Every kernel returns, so `ret` tells nothing.
fn operation(function: &Function, inst: Inst) -> Option<String> {
    Some(match function.op(inst) {
        Op::Ret => return None,
        Op::Call => {
            let parts = function.callee_name(inst).map_or("call", |name| name).split('.');
            let untyped = parts.map(|part| part.split(|c: char| c.is_ascii_digit()).next());
            untyped.flatten().filter(|part| part.len() > 1).collect::<Vec<_>>().join(".")
        }
        Op::Binary(op) => op.keyword().to_owned(),
        Op::Cast(op) => op.keyword().to_owned(),
        Op::ICmp(predicate) => format!("icmp {}", predicate.keyword()),
        Op::FCmp(predicate) => format!("fcmp {}", predicate.keyword()),
        Op::Intrinsic(intrinsic) => format!("{intrinsic:?}").to_lowercase(),
        op => format!("{op:?}").split([' ', '(']).next()?.to_lowercase(),
    })
}
