//! A finding for people to read.

use std::fmt;

use super::counted;
use crate::reduce::Finding;

/// A finding in Markdown, which suits a terminal as well as a bug tracker.
pub struct FindingReport<'f>(pub &'f Finding);

impl FindingReport<'_> {
    /// What is wrong with which pass.
    pub fn title(&self) -> String {
        format!("{}: {}", self.0.symptom.pass, self.0.symptom.kind)
    }

    /// The command that replays it in its folder.
    pub fn command(&self) -> String {
        let Finding { options, function, input, .. } = self.0;
        let mut words = vec!["lanediff", "check", "before.ll"];
        words.extend(options.iter().map(String::as_str));
        if let (Some(function), Some(_)) = (function, input) {
            words.extend(["--function", function, "--input", "input.json"]);
        }
        let quoted = words.into_iter().map(|word| shlex::try_quote(word).unwrap_or_default());
        quoted.collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for FindingReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Finding { before, after, detail, symptom, .. } = self.0;
        let (size, original) = (self.0.instructions as u64, self.0.original_instructions);
        writeln!(f, "# {}\n", self.title())?;
        writeln!(f, "Before ({}, reduced from {original}):\n", counted(size, "instruction"))?;
        writeln!(f, "```llvm\n{}\n```\n", before.trim())?;
        if let Some(after) = after {
            writeln!(f, "After {}:\n\n```llvm\n{}\n```\n", symptom.pass, after.trim())?;
        }
        writeln!(f, "```text\n{}\n```\n", detail.trim_end())?;
        if !symptom.rules.is_empty() {
            writeln!(f, "Rules fired: {}.\n", Vec::from_iter(symptom.rules.clone()).join(", "))?;
        }
        writeln!(f, "To replay it, in its folder:\n\n    {}", self.command())
    }
}
