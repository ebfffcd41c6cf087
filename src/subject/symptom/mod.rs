//! What a failure looks like from outside, which is all that there is to group failures by.

mod shape;

use std::collections::BTreeSet;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

pub(crate) use shape::{Region, Role, Shape, shape, traits};

use super::Trial;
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
    /// The rule that illegal output breaks, without names, types and numbers.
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

    /// The symptom of a trial, if it failed.
    pub fn of(trial: &Trial) -> Option<Self> {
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
        // What a verifier says of invalid IR depends on the bystander that it meets first.
        Some(Self {
            place: fault.place.clone().filter(|_| difference.kind == Kind::Crash),
            complaint: (difference.kind == Kind::Illegal).then(|| plain_words(&difference.reason)),
            ..Self::bare(&fault.pass, difference.kind)
        })
    }

    /// Whether the same pass fails in the same way. A reduction keeps this much fixed.
    pub fn is_like(&self, other: &Self) -> bool {
        (&self.pass, self.kind, &self.place, &self.complaint)
            == (&other.pass, other.kind, &other.place, &other.complaint)
    }

    /// Whether the cause of this failure, which is minimized, could be the cause of another: it
    /// crashes at the same place, or fires the same rules or, where none fires, has the same shape.
    pub fn explains(&self, other: &Self) -> bool {
        // Wrong code shows as one or another of these, by the luck of the input.
        let family = |it: &Self| match it.kind {
            Kind::NewUndefined | Kind::NewUb => Kind::WrongValue,
            kind => kind,
        };
        let has_marks = match (self.rules.is_empty(), &self.place) {
            (false, None) => self.rules.is_subset(&other.rules),
            // One rule can crash in many ways, but wrong IR crashes wherever it is next used.
            (false, Some(_)) => false,
            (true, None) => self.marks().all(|mark| other.operations.contains(mark)),
            (true, Some(_)) => {
                self.operations.len() > 1 && self.operations.is_subset(&other.operations)
            }
        };
        (&self.pass, family(self), &self.complaint)
            == (&other.pass, family(other), &other.complaint)
            && (has_marks || (self.place.is_some() && self.place == other.place))
    }

    /// Whether one of two minimized failures [explains](Self::explains) the other.
    pub fn same_cause(&self, other: &Self) -> bool {
        self.explains(other) || other.explains(self)
    }

    /// What [`Self::explains`] looks for in another failure, besides a place. A hazard that has
    /// survived minimizing says more than the operations around it.
    pub(crate) fn marks(&self) -> impl Iterator<Item = &String> {
        let all = if self.rules.is_empty() { &self.operations } else { &self.rules };
        let is_hazard = |mark: &&String| mark.starts_with(shape::HAZARD);
        let has_hazard = all.iter().any(|mark| is_hazard(&mark));
        all.iter().filter(move |mark| !has_hazard || is_hazard(mark))
    }

    /// A key for the cause of a minimized failure, the same on any machine and in any run.
    pub fn cause(&self) -> String {
        self.key(self.marks().filter(|_| self.place.is_none()))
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

/// The first line of a reason, less what it quotes, names or counts.
fn plain_words(message: &str) -> String {
    let unquoted = message.lines().next().unwrap_or_default().split('`').step_by(2);
    // A broken promise ends in the instruction, without quotes.
    let words = unquoted.flat_map(str::split_whitespace).take_while(|&word| word != "=");
    let words = words.map(|word| word.trim_end_matches([',', '.', ':', ';']));
    let is_plain = |word: &&str| word.chars().all(|c| c.is_alphabetic() || "'-".contains(c));
    words.filter(|word| !word.is_empty()).filter(is_plain).collect::<Vec<_>>().join(" ")
}
