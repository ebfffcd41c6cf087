//! Making the input of a failure plainer.

use lanediff_simulator::machine::MachineRules;

use crate::check::{CheckOptions, Checker, Input, Kind, LaneText, Lanes};
use crate::ir::Module;
use crate::subject::{Runner, Trial};

/// The most inputs that are tried.
const MOST_TRIES: usize = 512;

/// Tests a kernel and, if it fails on some input, again on the plainest found that fails alike.
pub(super) fn on_plainest(
    runner: &mut Runner<'_>,
    kernel: &Module,
    options: &CheckOptions,
) -> Trial {
    let trial = runner.test(kernel, options);
    let kind = |trial: &Trial| trial.difference().map(|(_, difference)| difference.kind);
    let plainer = plainest(&trial, options).map(|options| runner.test(kernel, &options));
    plainer.filter(|plainer| kind(plainer) == kind(&trial)).unwrap_or(trial)
}

/// Options that name a plainer input. The search needs the two kernels, but not the subject.
fn plainest(trial: &Trial, options: &CheckOptions) -> Option<CheckOptions> {
    let (fault, (function, difference)) = trial.fault.as_deref().zip(trial.difference())?;
    let (after, input) = (fault.after.as_ref()?, difference.input.as_ref()?);
    // Each try of an endless loop takes all its steps.
    (difference.kind != Kind::Hang).then_some(())?;
    let on = |input: &Input| CheckOptions {
        function: Some(function.name.clone()),
        input: Some(input.clone()),
        ..options.clone()
    };
    let mut checker = Checker::default();
    let mut shows = |input: &Input, machine| {
        let mut options = on(input);
        (options.rules.machine, options.diagram) = (machine, false);
        let outcome = checker.check(&fault.before, after, &options);
        outcome.difference().is_some_and(|it| it.kind == difference.kind)
    };
    let machine = [MachineRules::empty(), MachineRules::all()];
    let machine = machine.into_iter().find(|&machine| shows(input, machine))?;
    Some(on(&simplify(input.clone(), |input| shows(input, machine))))
}

fn simplify(mut input: Input, mut shows: impl FnMut(&Input) -> bool) -> Input {
    let mut tries = 0..MOST_TRIES;
    let mut attempt = |best: &mut Input, plainer: Input| {
        let kept = plainer == *best || (tries.next().is_some() && shows(&plainer));
        if kept {
            *best = plainer;
        }
        kept
    };
    let mut stretch = 0;
    while let Some(plainer) = input.without_stretch(stretch) {
        stretch += usize::from(!attempt(&mut input, plainer));
    }
    for argument in 0..input.arguments.len() {
        let count = lanes(&mut input, argument).len();
        // A whole argument reads best as zeros or, where its lanes must differ, counted up.
        let fillings: [fn(usize) -> i64; 2] = [|_| 0, |lane| lane as i64 + 1];
        let filled = fillings.into_iter().any(|filling| {
            let plainer = with(&input, argument, (0..count).map(|lane| (lane, filling(lane))));
            attempt(&mut input, plainer)
        });
        for lane in (0..count).filter(|_| !filled) {
            [0, 1, -1, 2].into_iter().any(|value| {
                let plainer = with(&input, argument, [(lane, value)]);
                attempt(&mut input, plainer)
            });
        }
    }
    input
}

fn lanes(input: &mut Input, argument: usize) -> &mut [LaneText] {
    match &mut input.arguments[argument] {
        Lanes::One(lane) => std::slice::from_mut(lane),
        Lanes::Many(lanes) => lanes,
    }
}

/// An input with some lanes of an argument changed. Pointers stay.
fn with(input: &Input, argument: usize, changes: impl IntoIterator<Item = (usize, i64)>) -> Input {
    let mut changed = input.clone();
    for (lane, value) in changes {
        let lane = &mut lanes(&mut changed, argument)[lane];
        if !matches!(lane, LaneText::Text(text) if !text.starts_with("0x")) {
            *lane = LaneText::Number(value.into());
        }
    }
    changed
}
