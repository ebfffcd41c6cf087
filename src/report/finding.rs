//! A finding for people to read.

use std::fmt;

use super::counted;
use crate::check::{Bearing, Diagram, DrawnLane};
use crate::reduce::Finding;

/// A finding in Markdown, which suits a terminal as well as a bug tracker.
pub struct FindingReport<'f>(pub &'f Finding);

/// Words as a shell must be given them.
pub(crate) fn shell_line<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    let quoted = words.into_iter().map(|word| shlex::try_quote(word).unwrap_or_default());
    quoted.collect::<Vec<_>>().join(" ")
}

/// More backticks than `text` has in a row, so that it cannot end its own quotation.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

/// Text within a line, which Markdown leaves as it is.
pub(super) fn code(text: &str) -> String {
    let (fence, pad) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", text.replace(char::is_control, " "))
}

fn block(f: &mut fmt::Formatter<'_>, language: &str, text: &str) -> fmt::Result {
    let fence = fence(text, 3);
    writeln!(f, "\n{fence}{language}\n{}\n{fence}", text.trim_matches('\n'))
}

/// The lanes worth a row, before and after: all of a short output, or else the first that are
/// wrong. Also whether more are wrong.
pub(super) fn told_lanes(diagram: &Diagram) -> (Vec<(&DrawnLane, &DrawnLane)>, bool) {
    const MOST: usize = 8;
    let is_short = diagram.outputs().count() <= MOST;
    let mut told = diagram.outputs().filter(|it| is_short || it.1.bearing == Bearing::Wrong);
    (told.by_ref().take(MOST).collect(), told.next().is_some())
}

impl FindingReport<'_> {
    /// What is wrong with which pass.
    pub fn title(&self) -> String {
        format!("{}: {}", self.0.symptom.pass, self.0.symptom.kind)
    }

    /// What is wrong, in one line.
    pub fn reason(&self) -> &str {
        self.0.reason.lines().next().unwrap_or_default()
    }

    /// The command that reproduces it in its folder.
    pub fn command(&self) -> String {
        let Finding { options, function, input, .. } = self.0;
        let mut words = vec!["lanediff", "check", "before.ll"];
        words.extend(options.iter().map(String::as_str));
        // With its `@`, no name can be taken for an option.
        let function = function.as_ref().map(|name| format!("@{name}"));
        if let (Some(function), Some(_)) = (&function, input) {
            words.extend(["--function", function, "--input", "input.json"]);
        }
        shell_line(words)
    }

    fn write_sources(f: &mut fmt::Formatter<'_>, diagram: &Diagram) -> fmt::Result {
        let (mut lanes, _) = told_lanes(diagram);
        lanes.retain(|it| it.1.bearing == Bearing::Wrong);
        writeln!(f, "\nWhere wrong lanes come from:\n\n| Lane | Before | After |\n|---|---|---|")?;
        lanes.into_iter().try_for_each(|(before, after)| {
            let [place, before, after] =
                [&before.place, &before.story, &after.story].map(|it| code(it).replace('|', "\\|"));
            writeln!(f, "| {place} | {before} | {after} |")
        })
    }
}

impl fmt::Display for FindingReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding { before, after, detail, symptom, input, diagram, .. } = self.0;
        writeln!(f, "# {}: {}", code(&symptom.pass), symptom.kind)?;
        block(f, "text", detail)?;
        diagram.iter().try_for_each(|diagram| Self::write_sources(f, diagram))?;
        if !symptom.rules.is_empty() {
            let rules: Vec<_> = symptom.rules.iter().map(|rule| code(rule)).collect();
            writeln!(f, "\nRules fired: {}.", rules.join(", "))?;
        }
        let (size, original) = (self.0.instructions as u64, self.0.original_instructions);
        writeln!(f, "\n`before.ll`, {} reduced from {original}:", counted(size, "instruction"))?;
        block(f, "llvm", before)?;
        if let Some(after) = after {
            writeln!(f, "\n`after.ll`, what the pass made of it:")?;
            block(f, "llvm", after)?;
        }
        if let Some(input) = input {
            writeln!(f, "\n`input.json`:")?;
            block(f, "json", &serde_json::json!(input).to_string())?;
        }
        writeln!(f, "\nTo reproduce it from these files:")?;
        block(f, "sh", &self.command())
    }
}
