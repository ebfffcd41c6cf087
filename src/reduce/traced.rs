//! The guilty step of a log, as a finding. No pass is at hand to run, so it is not reduced beyond
//! the function and what that reaches.

use super::Finding;
use crate::check::trace::Trace;
use crate::check::{CheckOptions, Checker};
use crate::ir::{IspcOptions, Module};
use crate::subject::Symptom;

impl Finding {
    /// The first difference of a trace, if it has one. It replays as a pair of files.
    pub fn of_trace(trace: &Trace, options: &CheckOptions) -> Option<Self> {
        let guilt = trace.guilt.as_ref()?;
        let (difference, name, rules) = (guilt.difference(), &guilt.function.name, options.rules);
        let replay = CheckOptions {
            function: Some(name.clone()),
            input: difference.input.clone(),
            ..options.clone()
        };
        let agrees_off_machine =
            |after: &Module| !Checker::default().check(&guilt.before, after, &replay).differs();
        let needs_machine =
            difference.input.is_some() && guilt.after.as_ref().is_ok_and(agrees_off_machine);
        let mut words = vec!["after.ll".into(), "--target".into(), rules.target.name.into()];
        words.extend(
            (rules.ispc != IspcOptions::default()).then(|| format!("--ispc={}", rules.ispc)),
        );
        words.extend(needs_machine.then(|| "--machine".into()));
        words.extend(options.strict_fp.then(|| "--strict-fp".into()));
        let (before, instructions) = (guilt.before.to_string(), guilt.before.instruction_count());
        Some(Self {
            symptom: Symptom::bare(&trace.names(&guilt.steps), difference.kind),
            reason: difference.reason.clone(),
            detail: difference.to_string(),
            function: Some(name.to_string()).filter(|name| !name.is_empty()),
            input: difference.input.clone(),
            diagram: difference.diagram.clone(),
            after: Some(guilt.after.as_ref().map_or_else(String::clone, Module::to_string)),
            original: before.clone(),
            before,
            instructions,
            original_instructions: instructions,
            options: words,
        })
    }
}
