//! The report of `lanediff trace`.

use std::fmt;

use serde_json::{Value, json};

use super::{Overall, counted};
use crate::check::trace::{Guilt, Step, Trace};
use crate::check::{FunctionOutcome, NEVER_DEFINED, Verdict};

/// With more steps than this to list, those that agree are only counted.
const MOST_ROWS: usize = 60;

/// The verdict on each step of a log, and the first that is wrong.
pub struct TraceReport<'t>(pub &'t Trace);

/// The first of a step's functions with the worst verdict.
fn worst(step: &Step) -> Option<&FunctionOutcome> {
    step.functions.iter().rev().max_by_key(|function| Overall::of(&function.verdict))
}

fn verdict(step: &Step) -> Option<Overall> {
    worst(step).map(|function| Overall::of(&function.verdict))
}

fn reason(function: &FunctionOutcome) -> Option<&str> {
    match &function.verdict {
        Verdict::Differs(difference) => Some(&difference.reason),
        Verdict::Inconclusive(reason) => Some(reason),
        _ => function.unproved_because().map(String::as_str),
    }
}

impl TraceReport<'_> {
    /// The worst verdict.
    pub fn overall(&self) -> Overall {
        let verdicts = self.0.outcomes().map(|function| Overall::of(&function.verdict));
        let guilty = self.0.guilt.as_ref().map(|_| Overall::Differs);
        verdicts.chain(guilty).max().unwrap_or(Overall::Inconclusive)
    }

    /// What is wrong with a function before any pass has changed it.
    fn undefined(&self) -> Option<String> {
        let mut met = foldhash::HashSet::default();
        self.0.outcomes().filter(|function| met.insert(&function.name)).find_map(|function| {
            let why = reason(function)?.strip_prefix(NEVER_DEFINED)?;
            why.starts_with("undefined").then(|| format!("@{}: {why}", function.name))
        })
    }

    /// The object that `--json` prints.
    pub fn json(&self) -> Value {
        let trace = self.0;
        let function = |function: &FunctionOutcome| {
            json!({
                "name": function.name.as_str(),
                "verdict": Overall::of(&function.verdict),
                "reason": reason(function),
                "inputs": function.inputs,
                "notes": function.notes,
            })
        };
        let pass = |step: &Step| {
            json!({
                "name": step.name(),
                "changed": step.changed,
                "verdict": verdict(step),
                "file": *step.place.file,
                "line": step.place.line,
                "functions": step.functions.iter().map(function).collect::<Vec<_>>(),
                "notes": step.notes,
            })
        };
        let difference = |guilt: &Guilt| {
            json!({
                "passes": guilt.steps,
                "function": guilt.function.name.as_str(),
                "kind": guilt.difference().kind,
                "reason": guilt.difference().reason,
                "input": guilt.difference().input,
                "lanes": guilt.difference().lanes,
            })
        };
        json!({
            "verdict": self.overall(),
            "first_bad_pass": trace.first_bad_pass(),
            "difference": trace.guilt.as_ref().map(difference),
            "undefined": self.undefined(),
            "passes": trace.steps.iter().map(pass).collect::<Vec<_>>(),
            "notes": trace.notes,
        })
    }

    fn write_steps(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps = (1..).zip(&self.0.steps);
        let mut rows: Vec<_> = steps
            .filter(|(_, step)| !step.functions.is_empty() || !step.notes.is_empty())
            .collect();
        if rows.len() > MOST_ROWS {
            rows.retain(|(_, step)| verdict(step) >= Some(Overall::Inconclusive));
        }
        let width = rows.iter().map(|(_, step)| step.name().len().min(40)).max().unwrap_or(0);
        for (number, step) in rows {
            let said = worst(step).map(|function| {
                let name = Some(&function.name).filter(|name| !name.is_empty());
                let name = name.map_or_default(|name| format!("@{name}: "));
                match (&function.verdict, step.functions.len()) {
                    (Verdict::Differs(difference), _) => {
                        format!("{name}differs: {}", difference.kind)
                    }
                    (Verdict::Inconclusive(reason), _) => format!("{name}inconclusive: {reason}"),
                    (Verdict::Proved, 1) => format!("{name}proved"),
                    (Verdict::Proved, count) => format!("{count} functions are proved"),
                    (_, 1) => {
                        format!("{name}agrees on {}", counted(function.inputs.into(), "input"))
                    }
                    (_, count) => format!("{count} functions agree"),
                }
            });
            // Blocks that no input reaches are mostly the same from step to step.
            let notes = worst(step).into_iter().flat_map(|function| &function.notes);
            let notes = notes.filter(|note| !note.starts_with("never reached"));
            let unproved = worst(step).and_then(FunctionOutcome::unproved_because);
            let unproved = unproved.map(|reason| format!("not proved: {reason}"));
            let parts: Vec<_> =
                said.iter().chain(&unproved).chain(&step.notes).chain(notes).cloned().collect();
            writeln!(f, "{number:>5}  {:width$}  {}", step.name(), parts.join("; "))?;
        }
        Ok(())
    }

    fn write_totals(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changed = || self.0.steps.iter().filter(|step| step.changed);
        let undecided = changed().filter(|step| verdict(step) == Some(Overall::Inconclusive));
        let (steps, undecided) = (counted(self.0.steps.len() as u64, "step"), undecided.count());
        let changed = changed().count();
        writeln!(
            f,
            "{steps}, of which {changed} changed a function: {} decided, {undecided} not",
            { changed - undecided }
        )?;
        let last = self.0.outcomes().last().into_iter().flat_map(|function| &function.notes);
        let unreached = last.filter(|note| note.starts_with("never reached after"));
        self.0.notes.iter().chain(unreached).try_for_each(|note| writeln!(f, "note: {note}"))
    }

    fn write_guilt(&self, f: &mut fmt::Formatter<'_>, guilt: &Guilt) -> fmt::Result {
        let last = &self.0.steps[*guilt.steps.last().expect("a step")];
        match (self.0.first_bad_pass(), guilt.steps.len()) {
            (Some(pass), _) => write!(f, "first bad pass: {pass}")?,
            (None, 1) => write!(f, "the first bad pass is one that the log has no dump of")?,
            (None, _) => write!(f, "the first bad pass is one of {}", self.0.names(&guilt.steps))?,
        }
        writeln!(f, " ({})", last.place)?;
        if !guilt.function.name.is_empty() {
            write!(f, "@{}: ", guilt.function.name)?;
        }
        writeln!(f, "differs: {}", guilt.difference().kind)?;
        guilt.difference().to_string().lines().try_for_each(|line| writeln!(f, "  {line}"))?;
        guilt.function.notes.iter().try_for_each(|note| writeln!(f, "  note: {note}"))?;
        if self.0.first_bad_pass().is_none() {
            writeln!(f, "To single it out, dump the whole module after every pass.")?;
        }
        Ok(())
    }
}

impl fmt::Display for TraceReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_steps(f)?;
        self.write_totals(f)?;
        if let Some(why) = self.undefined() {
            writeln!(f, "\nthe kernel itself is undefined: {why}")?;
        }
        writeln!(f)?;
        let untouched = self.0.untouched.iter().find_map(reason);
        match (&self.0.guilt, self.overall()) {
            (Some(guilt), _) => self.write_guilt(f, guilt),
            (None, Overall::Inconclusive) if self.0.outcomes().next().is_none() => {
                writeln!(f, "inconclusive: the log shows no function both before and after a pass")
            }
            (None, Overall::Inconclusive) => {
                let why = untouched.unwrap_or("not every step is decided");
                writeln!(f, "inconclusive: no pass is blamed, but {why}")
            }
            (None, Overall::Proved) => writeln!(f, "proved: no pass changes behaviour"),
            (None, _) => writeln!(f, "agrees: no pass changes behaviour on the inputs tried"),
        }
    }
}
