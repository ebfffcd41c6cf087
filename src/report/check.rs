//! The report of `lanediff check`.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

use super::counted;
use crate::check::{FunctionOutcome, Outcome, Verdict};

/// The verdict over several functions or files. The worst counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Overall {
    /// All are proved.
    Proved,
    /// All agree.
    Agrees,
    /// None differs, but not all were decided, or there were none.
    Inconclusive,
    /// One differs.
    Differs,
    /// A file could not be checked.
    Error,
}

impl Overall {
    pub(super) fn of(verdict: &Verdict) -> Self {
        match verdict {
            Verdict::Proved => Self::Proved,
            Verdict::Agrees => Self::Agrees,
            Verdict::Inconclusive(_) => Self::Inconclusive,
            Verdict::Differs(_) => Self::Differs,
        }
    }

    /// The code with which a command exits.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Proved | Self::Agrees => 0,
            Self::Differs => 1,
            Self::Error => 2,
            Self::Inconclusive => 3,
        }
    }
}

/// The verdicts on the functions of some files.
#[derive(Debug, Default)]
pub struct CheckReport {
    rows: Vec<Row>,
    errors: Vec<Value>,
}

#[derive(Debug)]
struct Row {
    file: String,
    /// The first pass that is wrong.
    pass: Option<String>,
    function: FunctionOutcome,
}

impl CheckReport {
    /// Adds a file's outcome, and the pass that is to blame if it differs.
    pub fn add(&mut self, file: &str, pass: Option<&str>, mut outcome: Outcome) {
        if outcome.functions.is_empty() {
            outcome = Outcome::undecided("the module defines no function");
        }
        for function in outcome.functions {
            let differs = Overall::of(&function.verdict) == Overall::Differs;
            let pass = pass.filter(|_| differs).map(str::to_owned);
            self.rows.push(Row { file: file.to_owned(), pass, function });
        }
    }

    /// Notes a file that could not be checked.
    pub fn add_error(&mut self, file: &str, error: &str) {
        self.errors.push(json!({ "file": file, "error": error }));
    }

    /// The worst verdict.
    pub fn overall(&self) -> Overall {
        let verdicts = self.rows.iter().map(|row| Overall::of(&row.function.verdict));
        let errors = self.errors.iter().map(|_| Overall::Error);
        verdicts.chain(errors).max().unwrap_or(Overall::Inconclusive)
    }

    /// The object that `--json` prints.
    pub fn json(&self) -> Value {
        let functions: Vec<Value> = self.rows.iter().map(Row::json).collect();
        let first_bad_pass = self.rows.iter().find_map(|row| row.pass.as_deref());
        json!({
            "verdict": self.overall(),
            "first_bad_pass": first_bad_pass,
            "functions": functions,
            "errors": self.errors,
        })
    }
}

impl Row {
    fn json(&self) -> Value {
        let FunctionOutcome { name, verdict, inputs, notes, .. } = &self.function;
        let (reason, difference) = match verdict {
            Verdict::Proved | Verdict::Agrees => (self.function.unproved_because(), None),
            Verdict::Inconclusive(reason) => (Some(reason), None),
            Verdict::Differs(difference) => (Some(&difference.reason), Some(difference)),
        };
        json!({
            "file": self.file,
            "name": name.as_str(),
            "verdict": Overall::of(verdict),
            "kind": difference.map(|it| it.kind),
            "pass": self.pass,
            "reason": reason,
            "inputs": inputs,
            "input": difference.map(|it| &it.input),
            "notes": notes.iter().map(ToString::to_string).collect::<Vec<_>>(),
        })
    }
}

impl fmt::Display for CheckReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let many_files =
            !self.errors.is_empty() || self.rows.iter().any(|row| row.file != self.rows[0].file);
        for Row { file, pass, function } in &self.rows {
            if many_files || function.name.is_empty() {
                write!(f, "{file}: ")?;
            }
            if !function.name.is_empty() {
                write!(f, "@{}: ", function.name)?;
            }
            match &function.verdict {
                Verdict::Proved => writeln!(f, "proved")?,
                Verdict::Agrees => {
                    writeln!(f, "agrees on {}", counted(function.inputs.into(), "input"))?;
                    if let Some(reason) = function.unproved_because() {
                        writeln!(f, "  not proved: {reason}")?;
                    }
                }
                Verdict::Inconclusive(reason) => writeln!(f, "inconclusive: {reason}")?,
                Verdict::Differs(difference) => {
                    let after = pass.as_ref().map_or_default(|it| format!(" after {it}"));
                    writeln!(f, "differs{after}: {}", difference.kind)?;
                    difference.to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
                }
            }
            function.notes.iter().try_for_each(|note| writeln!(f, "  note: {note}"))?;
        }
        Ok(())
    }
}
