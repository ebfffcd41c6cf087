//! Checking under a contract, without blaming *after* for what *before* breaks as well.
//!
//! Every rule is on at first, so a case that agrees pays for one check and no more. Only a
//! difference leads to asking which rules *before* itself obeys.

use lanediff_simulator::machine::{
    Immediate, MachineRules, RegionAccess, is_constant_load, is_legal_size,
};

use super::{Breach, Contract};
use crate::check::{
    CheckOptions, Checker, Difference, FunctionOutcome, Input, Kind, Outcome, Rules, Verdict,
};
use crate::ir::{Function, Inst, Module, Op, Target, Use};

impl Contract {
    /// Compares two verified modules under the rules that bind, and checks the pass's promise.
    /// The machine rules in `options` are ignored.
    pub fn check(
        self,
        checker: &mut Checker,
        before: &Module,
        after: &Module,
        options: &CheckOptions,
    ) -> Outcome {
        let mut outcome = checker.check(before, after, &under(options, self.rules()));
        for function in outcome.functions.iter_mut().filter(|_| !self.kept.is_empty()) {
            if let Verdict::Differs(difference) = &function.verdict {
                let function_only = Some(function.name.clone());
                let options = &CheckOptions { function: function_only, ..options.clone() };
                let mut inquiry = Inquiry { contract: self, checker, before, after, options };
                if let Some(fairer) = inquiry.reconsider(difference.input.as_ref()) {
                    *function =
                        FunctionOutcome { inputs: fairer.inputs.max(function.inputs), ..fairer };
                }
            }
        }
        if !outcome.differs()
            && let Some(breach) = self.breach(before, after, options.rules.target)
            && options.function.as_ref().is_none_or(|only| *only == breach.function)
        {
            record(&mut outcome, &breach);
        }
        outcome
    }
}

fn under(options: &CheckOptions, machine: MachineRules) -> CheckOptions {
    CheckOptions { rules: Rules { machine, ..options.rules }, ..options.clone() }
}

fn record(outcome: &mut Outcome, breach: &Breach) {
    let verdict = Verdict::Differs(Box::new(Difference::new(Kind::Illegal, breach.to_string())));
    match outcome.functions.iter_mut().find(|function| function.name == breach.function) {
        Some(function) => function.verdict = verdict,
        None => outcome.functions.push(FunctionOutcome::new(&breach.function, verdict)),
    }
}

/// A second look at one function that differs.
struct Inquiry<'a> {
    contract: Contract,
    checker: &'a mut Checker,
    before: &'a Module,
    after: &'a Module,
    options: &'a CheckOptions,
}

impl Inquiry<'_> {
    /// The outcome without the rules that cannot be held against *after*, if there are any.
    fn reconsider(&mut self, witness: Option<&Input>) -> Option<FunctionOutcome> {
        let Contract { promised, kept, .. } = self.contract;
        let replay = CheckOptions { input: witness.cloned(), ..self.options.clone() };
        let mut plain = self.checker.check(self.before, self.after, &under(&replay, promised));
        if plain.differs() {
            return plain.functions.pop();
        }

        let not_reached = kept & not_yet_established(self.before, self.options.rules.target);
        let broken_on_a_run = (kept - not_reached).iter().filter(|&rule| {
            [&replay, self.options].into_iter().any(|options| {
                self.checker.check(self.before, self.before, &under(options, rule)).differs()
            })
        });
        let lifted = not_reached | broken_on_a_run.collect();
        if lifted.is_empty() {
            return None;
        }
        let options = under(self.options, self.contract.rules() - lifted);
        let mut outcome = self.checker.check(self.before, self.after, &options).functions.pop()?;
        for (name, rule) in lifted.iter_names() {
            if self.checker.check(self.before, self.after, &under(&replay, rule)).differs() {
                let name = name.to_lowercase().replace('_', " ");
                let note = format!("the machine rule on {name} is lifted: before does not meet it");
                outcome.notes.push(note);
            }
        }
        Some(outcome)
    }
}

/// The rules of later stages of compilation that a module has plainly not been through.
pub fn not_yet_established(module: &Module, target: &Target) -> MachineRules {
    let (mut rules, mut has_loads) = (MachineRules::empty(), false);
    for (_, function) in module.definitions() {
        for user in function.all_insts() {
            if !is_legalized(module, function, user, target) {
                rules |= MachineRules::REGIONS;
            }
            for at in (0..function.operands(user).len()).map(|index| Use { user, index }) {
                let is_load = is_constant_load(function, at);
                has_loads |= is_load;
                if let Some(Err(_)) = Immediate::of(function, at, &module.layout, target) {
                    rules |=
                        if is_load { MachineRules::IMMEDIATES } else { MachineRules::OPERANDS };
                }
            }
        }
    }
    if has_loads { rules } else { rules | MachineRules::OPERANDS }
}

/// Whether an instruction's size and shape are those of one hardware instruction.
fn is_legalized(module: &Module, function: &Function, inst: Inst, target: &Target) -> bool {
    if let Some(access) = RegionAccess::of(function, inst, &module.layout) {
        return access.legal_offsets(target).is_ok();
    }
    let ty = function.type_of(inst);
    !matches!(function.op(inst), Op::Binary(_) | Op::FNeg | Op::Select)
        || is_legal_size(ty, &module.layout, target)
}
