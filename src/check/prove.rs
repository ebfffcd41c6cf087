//! From agreement on some inputs to a proof for all, or to an input that the search missed.

use bumpalo::Bump;
use lanediff_simulator::exec::World;
use lanediff_simulator::lower::{Reading, Rules, Setting, Symbols, lower};
use lanediff_simulator::machine::MachineRules;
use lanediff_simulator::symbolic::{Conclusion, Prover, Task, has_loops};

use super::{CheckOptions, Checker, FunctionOutcome, Input, ProofAttempt, Verdict};
use crate::ir::Module;

const PLAIN_BUFFERS: &str = "the proof assumes that buffers lie apart, and reach at most 1 MiB either way from their pointers";
const FIRST_ELEMENTS: &str = ", where an element can be read";

/// What proofs reuse. The concrete check has its own, since it replays their counterexamples.
#[derive(Default)]
pub(super) struct Workbench {
    arena: Bump,
    symbols: Symbols,
    prover: Prover,
}

impl Checker {
    /// The outcome of a function once a proof has been tried, if one is asked for and may succeed.
    pub(super) fn prove(
        &mut self,
        mut outcome: FunctionOutcome,
        modules: [&Module; 2],
        genx: bool,
        options: &CheckOptions,
    ) -> FunctionOutcome {
        let is_wanted = outcome.verdict == Verdict::Agrees && options.input.is_none();
        let Some(timeout) = options.prove.filter(|_| is_wanted) else { return outcome };
        let mut workbench = self.workbench.take().unwrap_or_default();
        let Workbench { arena, symbols, prover } = &mut *workbench;
        arena.reset();
        symbols.clear();
        // A proof must cover all that *after* may do, and not just one way to execute it.
        let [before, after] =
            [(0, MachineRules::empty()), (1, options.rules.machine)].map(|(side, machine)| {
                let rules = Rules { machine, ..options.rules };
                let setting =
                    Setting { module: modules[side], rules, reading: Reading::Permissive, genx };
                lower(arena, setting, &outcome.name, symbols).expect("a function that has been run")
            });
        let (programs, mut refutation) = ([&before, &after], None);
        let first_element_is_readable =
            options.rules.machine.contains(MachineRules::INACTIVE_READS);
        let mut confirms = |world: World| {
            let replay =
                CheckOptions { input: Some(Input::of(&world, &programs)), ..options.clone() };
            let replayed = self.function(modules, &outcome.name, genx, &replay);
            refutation = matches!(replayed.verdict, Verdict::Differs(_)).then_some(replayed);
            refutation.is_some()
        };
        let conclusion =
            prover.prove(Task { programs, timeout, first_element_is_readable }, &mut confirms);
        let mut attempt =
            ProofAttempt { has_loops: programs.into_iter().any(has_loops), obstacle: None };
        match conclusion {
            Conclusion::Proved { assumes_plain_buffers } => {
                // The notes so far are on what the search left out.
                outcome.notes.clear();
                let more = if first_element_is_readable { FIRST_ELEMENTS } else { "" };
                outcome
                    .notes
                    .extend(assumes_plain_buffers.then(|| format!("{PLAIN_BUFFERS}{more}")));
                outcome.verdict = Verdict::Proved;
            }
            Conclusion::Refuted => {
                let replayed = refutation.expect("a confirmed input");
                outcome = FunctionOutcome { inputs: outcome.inputs + 1, ..replayed };
            }
            Conclusion::Stopped(reason) => attempt.obstacle = Some(reason),
        }
        self.workbench = Some(workbench);
        FunctionOutcome { proof: Some(attempt), ..outcome }
    }
}
