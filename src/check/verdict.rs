//! What a check concludes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Input;
use super::entries::entry_points;
use crate::ir::{Module, Name};

/// The way in which *after* is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A defined lane has another value.
    WrongValue,
    /// A defined lane became undef or poison.
    NewUndefined,
    /// It has undefined behaviour where *before* has none.
    NewUb,
    /// It does not parse or verify.
    InvalidIr,
    /// It breaks a rule of the hardware, or the pass's own promise.
    Illegal,
    /// The pass crashed.
    Crash,
    /// The pass, or the code that it made, does not end.
    Hang,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One lane of an output, on both sides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LaneRow {
    /// The lane's number or, in memory, its offset.
    pub place: String,
    /// What *before* gives.
    pub before: String,
    /// What *after* gives.
    pub after: String,
    /// Whether that is wrong.
    pub wrong: bool,
}

/// How *after* differs. It prints as the reason, the input, and the lanes side by side.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// Its kind.
    pub kind: Kind,
    /// What is wrong, in one line.
    pub reason: String,
    /// An input that shows it, unless no run is needed to.
    pub input: Option<Input>,
    /// The input, a line for each argument and each stretch of memory.
    pub input_lines: Vec<String>,
    /// The output that differs.
    pub lanes: Vec<LaneRow>,
    /// Where those lanes came from, if that was asked for.
    pub diagram: Option<super::Diagram>,
}

impl Difference {
    /// A difference that needs no input.
    pub fn new(kind: Kind, reason: impl Into<String>) -> Self {
        Self {
            kind,
            reason: reason.into(),
            input: None,
            input_lines: Vec::new(),
            lanes: Vec::new(),
            diagram: None,
        }
    }

    fn write_lanes(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// A longer output is shown by its wrong lanes alone.
        const MOST_ROWS: usize = 16;
        let wanted = self.lanes.iter().filter(|row| row.wrong || self.lanes.len() <= MOST_ROWS);
        let (place, before, after) = ("lane".into(), "before".into(), "after".into());
        let heading = LaneRow { place, before, after, wrong: false };
        let rows: Vec<_> = [&heading].into_iter().chain(wanted.clone().take(MOST_ROWS)).collect();
        let width =
            |text: fn(&LaneRow) -> &str| rows.iter().map(|row| text(row).len()).max().unwrap_or(0);
        let [p, b, a] =
            [width(|row| &row.place), width(|row| &row.before), width(|row| &row.after)];
        for LaneRow { place, before, after, wrong } in &rows {
            write!(
                f,
                "\n  {place:>p$}  {before:>b$}  {after:>a$}{}",
                if *wrong { "  <- differs" } else { "" }
            )?;
        }
        match wanted.count().saturating_sub(MOST_ROWS) {
            0 => Ok(()),
            more => write!(f, "\n  and {more} more"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        if !self.input_lines.is_empty() {
            write!(f, "\ninput:\n  {}", self.input_lines.join("\n  "))?;
        }
        if !self.lanes.is_empty() {
            f.write_str("\noutput:")?;
            self.write_lanes(f)?;
        }
        Ok(())
    }
}

/// What became of one function.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// *After* refines *before* on every input.
    Proved,
    /// Both sides ran, with no difference on at least one input on which *before* is defined.
    Agrees,
    /// They differ.
    Differs(Box<Difference>),
    /// Nothing can be said, for this reason.
    Inconclusive(String),
}

/// The verdict on one function.
#[derive(Clone, Debug, PartialEq)]
pub struct FunctionOutcome {
    /// The function; empty if the verdict is on a module without any.
    pub name: Name,
    /// The verdict.
    pub verdict: Verdict,
    /// On how many inputs *before* was defined and the two were compared.
    pub inputs: u32,
    /// What qualifies the verdict: blocks never reached, liberties taken.
    pub notes: Vec<String>,
    /// How the proof went, if one was tried.
    pub proof: Option<ProofAttempt>,
}

/// A proof that was tried.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProofAttempt {
    /// Whether either side has a loop.
    pub has_loops: bool,
    /// What stopped it, if anything did.
    pub obstacle: Option<String>,
}

impl FunctionOutcome {
    /// A verdict that was reached without comparing anything.
    pub fn new(name: &Name, verdict: Verdict) -> Self {
        Self { name: name.clone(), verdict, inputs: 0, notes: Vec::new(), proof: None }
    }

    /// What stopped its proof, if one was tried.
    pub fn unproved_because(&self) -> Option<&String> {
        self.proof.as_ref()?.obstacle.as_ref()
    }

    /// Takes in the verdict on a later step of the same function, so that the worse of them counts.
    pub fn followed_by(&mut self, verdict: Verdict, proof: Option<ProofAttempt>) {
        if let (Some(earlier), Some(later)) = (&mut self.proof, proof) {
            earlier.has_loops |= later.has_loops;
            earlier.obstacle = earlier.obstacle.take().or(later.obstacle);
        }
        if matches!(self.verdict, Verdict::Proved | Verdict::Agrees) && verdict != Verdict::Proved {
            self.verdict = verdict;
        }
    }
}

/// The verdicts on a module.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// One for each entry point.
    pub functions: Vec<FunctionOutcome>,
}

impl Outcome {
    /// A verdict on a module as a whole, under the name of its entry point if it has just one.
    pub fn of_module(module: &Module, verdict: Verdict) -> Self {
        let mut entries = entry_points(module);
        let only = entries.next().filter(|_| entries.next().is_none());
        Self { functions: vec![FunctionOutcome::new(only.unwrap_or(&Name::default()), verdict)] }
    }

    /// No verdict, for this reason.
    pub fn undecided(reason: &str) -> Self {
        Self {
            functions: vec![FunctionOutcome::new(
                &Name::default(),
                Verdict::Inconclusive(reason.into()),
            )],
        }
    }

    /// The first difference.
    pub fn difference(&self) -> Option<&Difference> {
        self.functions.iter().find_map(|function| match &function.verdict {
            Verdict::Differs(difference) => Some(&**difference),
            _ => None,
        })
    }

    /// Whether any function differs.
    pub fn differs(&self) -> bool {
        self.difference().is_some()
    }

    /// Whether there are functions, and all agree or are proved.
    pub fn agrees(&self) -> bool {
        !self.functions.is_empty()
            && self
                .functions
                .iter()
                .all(|function| matches!(function.verdict, Verdict::Agrees | Verdict::Proved))
    }
}
