//! One function before and after a step, and the verdict on it.
//!
//! Where the log leaves something out, a difference counts only if no reading of the gap explains
//! it.

use super::dead::erase_dead_regions;
use super::excerpt::{declare_missing, symbols_within};
use super::interface::{Parameters, fitted, has_offset_pointers};
use super::standalone::{NOT_SHOWN, is_lost_bound};
use crate::check::promise::Contract;
use crate::check::{CheckOptions, Checker, Difference, FunctionOutcome, Kind, Verdict};
use crate::ir::{Attribute, Module, Name, Op, VerifyError, verify};

/// Data layouts that are tried besides LLVM's default, when the log shows none.
const LAYOUTS: [&str; 2] = ["e-i64:64-i128:128", "e-p:32:32-i64:64"];

/// Two excerpts that both define the function `name`.
#[derive(Clone)]
pub(super) struct Pair {
    pub name: Name,
    pub before: Module,
    pub after: Module,
}

/// What a verdict rests on, besides the pair.
pub(super) struct Terms<'a> {
    pub contract: Contract,
    pub options: &'a CheckOptions,
    /// None unless it is a kernel of Intel's compilers.
    pub parameters: Option<Parameters<'a>>,
    /// Whether *after* comes from the dump of a whole module.
    pub is_whole: bool,
    pub shows_layout: bool,
    /// Whether a pass whose work the log hides may have changed the global variables.
    pub globals_are_stale: bool,
    /// Why a difference would not be the step's fault.
    pub excuse: Option<String>,
}

impl Pair {
    /// Compares the sides, and leaves them as they were compared.
    pub fn judge(&mut self, checker: &mut Checker, terms: Terms<'_>) -> FunctionOutcome {
        let name = self.name.clone();
        let undecided = |reason| FunctionOutcome::new(&name, Verdict::Inconclusive(reason));
        declare_missing(&mut self.before);
        declare_missing(&mut self.after);
        if let Err(error) = verify(&self.before) {
            return undecided(format!(
                "what the pass was given is not valid: {}",
                one_line(&error)
            ));
        }
        match verify(&self.after) {
            Ok(()) => {}
            Err(error) if terms.is_whole || !names_a_symbol(&self.after, &error) => {
                let difference = Difference::new(Kind::InvalidIr, error.to_string());
                return FunctionOutcome::new(&name, Verdict::Differs(Box::new(difference)));
            }
            Err(error) => {
                return undecided(format!("it does not fit earlier dumps: {}", one_line(&error)));
            }
        }
        if terms.parameters.is_some() {
            let functions =
                self.before.functions.values_mut().chain(self.after.functions.values_mut());
            functions.for_each(erase_dead_regions);
        }
        let ordinary = Parameters { explicit: usize::MAX, bound: &[] };
        let parameters = terms.parameters.unwrap_or(ordinary);
        let arity = self.before.functions[&name].params().len();
        let new_input = self.match_interfaces(parameters);
        let function = &self.before.functions[&name];
        if function.params().len() != arity && verify(&self.before).is_err() {
            return undecided("it has new arguments, and is also called".into());
        }
        let input = terms.options.input.as_ref().map(|it| fitted(it, function, parameters));
        let options = CheckOptions { function: Some(name.clone()), input, ..terms.options.clone() };
        let mut check = |pair: &Self| {
            let mut outcome = terms.contract.check(checker, &pair.before, &pair.after, &options);
            outcome.functions.swap_remove(0)
        };
        let differs = |outcome: &FunctionOutcome| matches!(outcome.verdict, Verdict::Differs(_));
        let outcome = check(self);
        if !differs(&outcome) {
            return outcome;
        }
        let is_fault = matches!(&outcome.verdict, Verdict::Differs(it) if it.kind == Kind::NewUb);
        let offsets = (is_fault && terms.parameters.is_some() && has_offset_pointers(&self.after))
            .then(|| "its pointers are offsets into memory that the driver provides".into());
        let excuse =
            terms.excuse.or(new_input).or(offsets).or_else(|| self.gap(terms.globals_are_stale));
        let excuse = excuse.or_else(|| {
            let mut readings = self.other_readings(terms.shows_layout).into_iter();
            readings.find(|(_, pair)| !differs(&check(pair))).map(|(gap, _)| hidden(gap))
        });
        excuse.map_or(outcome, |excuse| undecided(format!("the sides differ, but {excuse}")))
    }

    /// Something that the log leaves out, and that has too many readings to try.
    fn gap(&self, globals_are_stale: bool) -> Option<String> {
        let notes = self.before.functions.values().flat_map(|function| {
            function.all_insts().filter_map(|inst| function.annotations(inst))
        });
        if let Some((kind, _)) = notes.flat_map(|it| &it.metadata).find(|it| is_lost_bound(it)) {
            return Some(hidden(&format!("what `!{kind}` holds")));
        }
        let unknown = [&self.before, &self.after].into_iter().find_map(|module| {
            let is_unknown = |name: &&Name| {
                module.globals.get(*name).is_some_and(|global| {
                    globals_are_stale || global.annotations.trailing.contains(&NOT_SHOWN.into())
                })
            };
            may_read(module).find(is_unknown)
        });
        unknown.map(|name| hidden(&format!("what `@{name}` holds")))
    }

    /// The pair as it may also be, each with the gap in the log that allows it.
    fn other_readings(&self, shows_layout: bool) -> Vec<(&'static str, Self)> {
        let mut without_effects = self.clone();
        let sides = [&mut without_effects.before, &mut without_effects.after];
        let guessed = sides.map(assume_no_effects).contains(&true);
        let calls = guessed.then_some(("the attributes of its calls", without_effects));
        let layouts = LAYOUTS.iter().filter(|_| !shows_layout).map(|layout| {
            let mut pair = self.clone();
            pair.before.layout = layout.parse().expect("a valid layout");
            pair.after.layout = pair.before.layout.clone();
            ("the data layout", pair)
        });
        calls.into_iter().chain(layouts).collect()
    }
}

fn hidden(what: &str) -> String {
    format!("the log does not show {what}; -print-module-scope would")
}

fn one_line(error: &VerifyError) -> String {
    error.to_string().replace("\n  ", ": ")
}

/// Whether an error may lie in another dump's view of a function or a variable.
fn names_a_symbol(module: &Module, error: &VerifyError) -> bool {
    module.functions.get(&error.symbol).zip(error.inst).is_none_or(|(function, inst)| {
        symbols_within(&function.constants, function.operands(inst)).next().is_some()
    })
}

/// The symbols that are used other than as the place of a store.
fn may_read(module: &Module) -> impl Iterator<Item = &Name> {
    let uses = module.functions.values().flat_map(|function| {
        function.all_insts().flat_map(move |inst| {
            let operands = function.operands(inst);
            let is_store = matches!(function.op(inst), Op::Store { .. });
            symbols_within(&function.constants, if is_store { &operands[..1] } else { operands })
        })
    });
    uses.map(|(name, _)| name)
}

/// Takes each call whose attributes are not shown to have no effects. Says whether there is one.
fn assume_no_effects(module: &mut Module) -> bool {
    let (lost, mut found) = (Attribute::from(NOT_SHOWN), false);
    let mut assume = |attributes: &mut Vec<Attribute>| {
        for attribute in attributes.iter_mut().filter(|it| **it == lost) {
            (*attribute, found) = ("readnone".into(), true);
        }
    };
    for function in module.functions.values_mut() {
        assume(&mut function.header.trailing);
        for inst in function.all_insts().collect::<Vec<_>>() {
            if function.annotations(inst).is_some() {
                assume(&mut function.annotations_mut(inst).trailing);
            }
        }
    }
    found
}
