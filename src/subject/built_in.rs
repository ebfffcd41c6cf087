//! Running a pass in this process.

use super::panics::{Panic, catch};
use super::stop::{Change, Output, Stop};
use super::unchanged::same_surroundings;
use crate::check::CheckOptions;
use crate::ir::{Module, verify};
use crate::passes::{Pass, PassContext, Remark, Runaway};

/// How often one rule may fire in a run: more than even a quadratic pass needs.
fn rule_budget(module: &Module) -> u64 {
    let size = module.instruction_count() as u64;
    50_000 + size * (1000 + size)
}

/// Runs a pass on `module`, a copy of `before`. It leaves in `fired` how often each rule did.
pub(super) fn run(
    pass: &dyn Pass,
    (before, mut module): (&Module, Module),
    options: &CheckOptions,
    fired: &mut Vec<u64>,
    remarks: &mut Vec<Remark>,
) -> Output {
    let (name, budget) = (pass.name(), rule_budget(before));
    fired.clear();
    fired.resize(pass.rules().len(), u64::MAX - budget);
    let (target, ispc) = (options.rules.target, options.rules.ispc);
    let mut context = PassContext { target, ispc, remarks, fired };
    let ran = catch(|| pass.run(&mut module, &mut context));
    for count in fired {
        *count = count.saturating_sub(u64::MAX - budget);
    }

    let unwound = |panic: Panic| match panic.payload.downcast_ref() {
        Some(&Runaway(rule)) => {
            let rule = pass.rules()[rule];
            Stop::hang(name, format!("rule `{rule}` fired {budget} times without end"))
        }
        None => Stop::crash(name, panic.to_string(), panic.place),
    };
    match ran {
        // A pass that unwound left its module half edited.
        Err(panic) => unwound(panic).into(),
        Ok(Err(refusal)) => Stop::Refused { pass: name.into(), refusal }.into(),
        Ok(Ok(())) => {
            let status = inspect(name, before, &module);
            Output { status, module: Some(module), printed: None, alone: true }
        }
    }
}

fn inspect(pass: &str, before: &Module, after: &Module) -> Result<Change, Stop> {
    let inspected = catch(|| match before.same_code(after) {
        true if same_surroundings(before, after) => Ok(Change::Nothing),
        true => verify(after).map(|()| Change::Surroundings),
        false => verify(after).map(|()| Change::Code),
    });
    // A handle of another function, for one, is out of bounds before it is invalid.
    let unreadable = |panic| {
        let rule = "the output cannot be read";
        Stop::invalid(pass, format!("{rule}: lanediff {panic}"), rule)
    };
    inspected
        .map_err(unreadable)?
        .map_err(|error| Stop::invalid(pass, error.to_string(), &error.message))
}
