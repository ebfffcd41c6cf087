//! What a failure looks like from outside, which is all that there is to group failures by.

mod shape;

use std::collections::BTreeSet;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

pub(crate) use shape::{Region, Role, Shape, shape, traits};

use super::{Runner, Trial};
use crate::check::Kind;

/// The marks of a failure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symptom {
    /// The pass that is wrong.
    pub pass: String,
    /// How it is wrong.
    pub kind: Kind,
    /// Where it crashed.
    pub place: Option<String>,
    /// The rule that invalid or illegal output breaks, without names, types and numbers.
    pub complaint: Option<String>,
    /// The rules of that pass that fired.
    pub rules: BTreeSet<String>,
    /// The shape of what it was given: the operations, their traits, and which feeds which.
    pub operations: BTreeSet<String>,
}

impl Symptom {
    /// A failure of which no more is known.
    pub(crate) fn bare(pass: &str, kind: Kind) -> Self {
        let (rules, operations) = Default::default();
        Self { pass: pass.into(), kind, place: None, complaint: None, rules, operations }
    }

    /// The symptom of the trial that `runner` ran last, if that failed.
    pub fn of(trial: &Trial, _: &Runner<'_>) -> Option<Self> {
        let fault = trial.fault.as_deref()?;
        Some(Self {
            rules: fault.rules.iter().map(|&rule| rule.to_owned()).collect(),
            operations: shape(&fault.before),
            ..Self::outline(trial)?
        })
    }

    /// As much of a trial's symptom as [`Self::is_like`] compares.
    pub(crate) fn outline(trial: &Trial) -> Option<Self> {
        let (fault, (_, difference)) = trial.fault.as_deref().zip(trial.difference())?;
        let breaks_a_rule = matches!(difference.kind, Kind::InvalidIr | Kind::Illegal);
        Some(Self {
            place: fault.place.clone().filter(|_| !breaks_a_rule),
            complaint: breaks_a_rule.then(|| plain_words(&difference.reason)),
            ..Self::bare(&fault.pass, difference.kind)
        })
    }

    /// Whether the same pass fails in the same way. A reduction keeps this much fixed.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.pass, self.kind, &self.place, &self.complaint)
            == (&other.pass, other.kind, &other.place, &other.complaint)
    }

    /// Whether the cause of this failure, which is minimized, could be the cause of another: it
    /// crashes at the same place, or else fires the same rules, or else has the same shape.
    pub fn explains(&self, other: &Self) -> bool {
        self.is_like(other)
            && match self.place {
                Some(_) => true,
                None if self.rules.is_empty() => self.operations.is_subset(&other.operations),
                None => self.rules.is_subset(&other.rules),
            }
    }

    /// Whether one of two minimized failures [explains](Self::explains) the other.
    pub fn same_cause(&self, other: &Self) -> bool {
        self.explains(other) || other.explains(self)
    }

    /// What [`Self::explains`] looks for in a failure that is like this one.
    pub(crate) fn marks(&self) -> impl Iterator<Item = &String> {
        let marks = if self.rules.is_empty() { &self.operations } else { &self.rules };
        marks.iter().filter(|_| self.place.is_none())
    }

    /// A key for the cause of a minimized failure, the same on any machine and in any run.
    pub fn cause(&self) -> String {
        self.key(self.marks())
    }

    /// Sixteen hexadecimal digits for the way of failing and these marks.
    pub(crate) fn key<'a>(&self, marks: impl IntoIterator<Item = &'a String>) -> String {
        let mut hasher = FnvHasher::default();
        let mut line = |text: &str| [text, "\n"].map(|it| hasher.write(it.as_bytes()));
        line(&self.pass);
        line(&self.kind.to_string());
        line(self.place.as_ref().or(self.complaint.as_ref()).map_or("", String::as_str));
        marks.into_iter().for_each(|mark| _ = line(mark));
        format!("{:016x}", hasher.finish())
    }
}

/// The first line of a message, less what it quotes, names or counts.
fn plain_words(message: &str) -> String {
    let unquoted = message.lines().next().unwrap_or_default().split('`').step_by(2);
    // A broken promise ends in the instruction, without quotes.
    let words = unquoted.flat_map(str::split_whitespace).take_while(|&word| word != "=");
    let words = words.map(|word| word.trim_end_matches([',', '.', ':', ';']));
    let is_plain = |word: &&str| word.chars().all(|c| c.is_alphabetic() || "'-".contains(c));
    words.filter(|word| !word.is_empty()).filter(is_plain).collect::<Vec<_>>().join(" ")
}
