//! Comparing each new state of the program with the last, and holding the right steps to account.

use foldhash::HashMap;

use super::excerpt::{Names, excerpt, named_in, reached, reaching};
use super::interface::{Parameters, rebind};
use super::pair::{Pair, Terms};
use super::snapshot::{Change, Changes, Snapshot, Unreadable};
use super::unseen::Unseen;
use super::{Guilt, Place, Step, Trace, known};
use crate::check::promise::Contract;
use crate::check::{
    CheckOptions, Checker, Difference, FunctionOutcome, Kind, Verdict, entry_points,
};
use crate::ir::{Function, Name};

const GEN_ISA: &str = "GenISA calls are not modelled. Each is an unknown function of its \
    arguments, or an event if it has effects, and a step that changes them may be inconclusive";

pub(super) struct Comparer<'c> {
    checker: &'c mut Checker,
    given: CheckOptions,
    initial_contract: Contract,
    pub trace: Trace,
    /// Where the dump that is being read starts.
    pub place: Place,
    run: Compilation,
}

#[derive(Default)]
struct Compilation {
    snapshot: Snapshot,
    unseen: Unseen,
    contract: Contract,
    /// The options, which follow the kernel's name and its surfaces.
    options: CheckOptions,
    /// How many parameters each function of the first module had.
    explicit: HashMap<Name, usize>,
}

impl<'c> Comparer<'c> {
    pub fn new(checker: &'c mut Checker, options: &CheckOptions, machine: bool) -> Self {
        let initial_contract = if machine { Contract::machine() } else { Contract::default() };
        let (trace, place, run) = Default::default();
        let given = options.clone();
        let mut comparer = Self { checker, given, initial_contract, trace, place, run };
        comparer.restart();
        comparer
    }

    pub fn restart(&mut self) {
        let (contract, options) = (self.initial_contract, self.given.clone());
        self.run = Compilation { contract, options, ..Compilation::default() };
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.run.snapshot
    }

    pub fn defines(&self, name: &str) -> bool {
        self.run.snapshot.defines(name)
    }

    /// Notes that a pass has run on these functions. It is the step `open` if that has its name.
    pub fn begin_step(
        &mut self,
        pass: Option<String>,
        open: Option<usize>,
        scope: &[Option<Name>],
    ) -> usize {
        self.look_for_function();
        let steps = &mut self.trace.steps;
        let step = open.filter(|&open| steps[open].pass == pass).unwrap_or_else(|| {
            self.run.contract = known::contract(self.run.contract, pass.as_deref().unwrap_or(""));
            let (place, functions, notes) = Default::default();
            let (shown, contract) = (scope.is_empty(), self.run.contract);
            steps.push(Step { pass, place, shown, changed: false, functions, notes, contract });
            steps.len() - 1
        });
        steps[step].place = self.place.clone();
        for function in scope {
            self.run.unseen.add(step, function.as_ref());
        }
        step
    }

    /// The log says whether a step changed anything, but does not show all that it made.
    pub fn hear_of(&mut self, step: usize, changed: bool, scope: &[Option<Name>]) {
        let only = self.run.options.function.as_ref();
        let is_followed =
            only.is_none() || scope.iter().any(|it| it.is_none() || it.as_ref() == only);
        let record = &mut self.trace.steps[step];
        (record.changed, record.shown) = (changed && is_followed, !changed || !is_followed);
        for function in scope.iter().filter(|_| !changed) {
            self.run.unseen.remove(step, function.as_ref());
        }
    }

    /// The dump of a function, or else of the module, is the same as the last.
    pub fn same_again(&mut self, function: Option<&Name>, is_readable: bool) {
        let unseen = &mut self.run.unseen;
        let mut steps = function.map_or(unseen.all(), |name| unseen.suspects([name]));
        if !is_readable {
            steps.retain(|&step| self.trace.steps[step].functions.is_empty());
            for &step in &steps {
                unseen.remove(step, function);
            }
        } else if let Some(name) = function {
            unseen.saw_function(name, self.trace.steps.len());
        } else {
            *unseen = Unseen::default();
        }
        self.mark_shown(&steps);
    }

    fn mark_shown(&mut self, steps: &[usize]) {
        for &step in steps {
            let step = &mut self.trace.steps[step];
            step.shown = true;
            step.changed &= !step.functions.is_empty();
        }
    }

    /// The dump of a module, or of one function, tells nothing.
    pub fn cannot_read(&mut self, why: Unreadable, function: Option<&Name>, text: &str) {
        let (snapshot, only) = (&self.run.snapshot, self.run.options.function.as_ref());
        if function.zip(only).is_some_and(|(function, only)| function != only) {
            return;
        }
        let name = function.cloned().unwrap_or_default();
        let suspects = function.map_or(self.run.unseen.all(), |it| self.run.unseen.suspects([it]));
        match why {
            Unreadable::Invalid(reason) if function.is_none_or(|it| snapshot.defines(it)) => {
                let roots = function.map_or(snapshot.module.functions.keys().cloned().collect(), {
                    |name| Names::from_iter([name.clone()])
                });
                let before = excerpt(snapshot, &reached(&[&snapshot.module], roots));
                let difference = Box::new(Difference::new(Kind::InvalidIr, reason));
                let function = FunctionOutcome::new(&name, Verdict::Differs(difference));
                let steps = self.or_undumped(suspects);
                self.conclude(Guilt { steps, function, before, after: Err(text.into()) }, true);
            }
            Unreadable::Invalid(reason) | Unreadable::Garbled(reason) => {
                let needs_module = !snapshot.is_whole && reason.starts_with("unknown type");
                let advice = if needs_module { "; give the module with --start" } else { "" };
                let reason = format!("the dump cannot be read: {reason}{advice}");
                let steps = self.or_undumped(suspects.last().into_iter().copied().collect());
                let outcome = FunctionOutcome::new(&name, Verdict::Inconclusive(reason));
                self.trace.record(&steps, outcome, true);
            }
        }
    }

    /// Takes a function that was dumped alone.
    pub fn function(&mut self, name: &Name, function: Function) {
        let module = &self.run.snapshot.module;
        let Some(old) = module.functions.get(name).filter(|old| !old.is_declaration()) else {
            self.run.snapshot.put(name, function);
            return self.run.unseen.saw_function(name, self.trace.steps.len());
        };
        if let Some(change) = Change::between(old, &function) {
            let changes = Changes::from_iter([(name.clone(), change)]);
            let CheckOptions { function: only, input, .. } = &self.run.options;
            // A function pass must be right on the function alone, but an input is for its caller.
            let entries = match (only, input) {
                (None, None) => vec![name.clone()],
                _ => self.entries(&changes),
            };
            let pair = |entry: Name| {
                let roots = [&entry].into_iter().chain(named_in(&function)).cloned().collect();
                let before = excerpt(&self.run.snapshot, &reached(&[module], roots));
                let mut after = before.clone();
                after.functions.insert(name.clone(), function.clone());
                Pair { name: entry, before, after }
            };
            for pair in entries.into_iter().map(pair).collect::<Vec<_>>() {
                self.judge(pair, &changes, None);
            }
            self.run.snapshot.put(name, function);
        }
        self.same_again(Some(name), true);
    }

    /// Takes a whole module.
    pub fn module(&mut self, new: Snapshot) {
        if new.module.functions.keys().any(|name| name.starts_with("llvm.genx.GenISA")) {
            self.trace.note(GEN_ISA);
        }
        if !self.run.snapshot.is_whole {
            let arity = |(name, it): (&Name, &Function)| (name.clone(), it.params().len());
            self.run.explicit = new.module.definitions().map(arity).collect();
        }
        if !self.run.snapshot.module.functions.is_empty() {
            self.follow_renaming(&new);
            self.account_for_functions(&new);
            let changes = self.run.snapshot.changes(&new);
            for name in self.entries(&changes).into_iter().filter(|name| new.defines(name)) {
                let old = &self.run.snapshot;
                let names = reached(&[&old.module, &new.module], Names::from_iter([name.clone()]));
                // What an earlier dump of a function alone left out, this one shows.
                let context = if old.is_whole { old } else { &new };
                let (mut before, after) = (excerpt(context, &names), excerpt(&new, &names));
                if !old.is_whole {
                    before.functions.extend(excerpt(old, &names).functions);
                }
                self.judge(Pair { name, before, after }, &changes, Some(&new));
            }
            self.mark_shown(&self.run.unseen.all());
        }
        (self.run.snapshot, self.run.unseen) = (new, Unseen::default());
    }

    /// The functions to check when these symbols have changed.
    fn entries(&self, changes: &Changes) -> Vec<Name> {
        if changes.is_empty() {
            return Vec::new();
        }
        let affected = reaching(&self.run.snapshot.module, changes.keys().cloned().collect());
        self.followed().into_iter().filter(|name| affected.contains(name)).collect()
    }

    /// The functions whose behaviour matters. Intel's compilers import libraries, and change
    /// how a kernel calls its functions, so those count only through the kernel.
    fn followed(&self) -> Vec<Name> {
        let Compilation { snapshot, options, explicit, .. } = &self.run;
        if let Some(only) = &options.function {
            return Vec::from_iter(snapshot.defines(only).then(|| only.clone()));
        }
        let called = reached(&[&snapshot.module], snapshot.kernels.keys().cloned().collect());
        let matters = |name: &&Name| {
            snapshot.kernels.is_empty()
                || snapshot.kernels.contains_key(*name)
                || (explicit.contains_key(*name) && !called.contains(*name) && {
                    !snapshot.module.is_internal(&snapshot.module.functions[*name].header)
                })
        };
        entry_points(&snapshot.module).filter(matters).cloned().collect()
    }

    /// A kernel gets a new name if its own is not fit for the assembler.
    fn follow_renaming(&mut self, new: &Snapshot) {
        let Compilation { snapshot: old, options, explicit, unseen, .. } = &mut self.run;
        let gone: Vec<Name> = old.kernels.keys().filter(|it| !new.defines(it)).cloned().collect();
        for was in gone {
            let is_it = |(name, function): &(&Name, &Function)| {
                !old.defines(name)
                    && old.module.functions.get(&was).is_some_and(|it| it.same_code(function))
            };
            let Some((name, function)) = new.module.definitions().find(is_it) else { continue };
            old.module.functions.shift_remove(&was);
            old.put(name, function.clone());
            let bound = old.kernels.remove(&was).unwrap_or_default();
            old.kernels.insert(name.clone(), bound);
            explicit.extend(explicit.get(&was).map(|&count| (name.clone(), count)));
            if options.function.as_ref() == Some(&was) {
                options.function = Some(name.clone());
            }
            if let Some(&step) = unseen.all().last() {
                self.trace.steps[step].notes.push(format!("renames @{was} to @{name}"));
            }
        }
    }

    /// Reports the functions that have come or gone.
    fn account_for_functions(&mut self, new: &Snapshot) {
        let old = &self.run.snapshot;
        let lacking = |has: &Snapshot, lacks: &Snapshot| {
            let names = has.module.definitions().map(|(name, _)| name);
            names.filter(|name| !lacks.defines(name)).cloned().collect::<Vec<_>>()
        };
        let (removed, added) = (lacking(old, new), lacking(new, old));
        // Any pass may delete a function that each of its users has a copy of.
        let is_missed = |name: &Name| {
            let header = &old.module.functions[name].header;
            let linkages = ["linkonce", "linkonce_odr", "available_externally"];
            !new.defines(name)
                && !old.module.is_internal(header)
                && linkages.iter().all(|it| old.module.attribute(&header.leading, it).is_none())
        };
        let followed = if removed.is_empty() { Vec::new() } else { self.followed() };
        let missed: Vec<Name> = followed.into_iter().filter(is_missed).collect();
        let notes = [("removes", removed), ("adds", if old.is_whole { added } else { Vec::new() })];
        for (verb, names) in notes.iter().filter(|(_, names)| !names.is_empty()) {
            let steps = self.or_undumped(self.run.unseen.all().pop().into_iter().collect());
            let more = (names.len() > 1).then(|| format!(" and {} more", names.len() - 1));
            let names = format!("@{}{}", names[0], more.unwrap_or_default());
            self.trace.steps[steps[0]].notes.push(format!("{verb} {names}"));
        }
        for name in missed {
            let steps = self.or_undumped(self.run.unseen.suspects([&name]));
            let verdict = Verdict::Inconclusive("it is no longer defined".into());
            self.trace.record(&steps, FunctionOutcome::new(&name, verdict), true);
        }
    }

    /// These steps or, if no pass has a banner since the last dump, one for those without.
    fn or_undumped(&mut self, steps: Vec<usize>) -> Vec<usize> {
        if !steps.is_empty() {
            return steps;
        }
        let is_this = |step: &Step| step.pass.is_none() && step.place == self.place;
        let open = self.trace.steps.last().is_some_and(is_this).then(|| self.trace.steps.len() - 1);
        vec![self.begin_step(None, open, &[])]
    }

    /// Checks a function. `new` is the module that *after* is from, if one was dumped.
    fn judge(&mut self, mut pair: Pair, changes: &Changes, new: Option<&Snapshot>) {
        let is_inside = |name: &Name| pair.after.content_of(name).is_some();
        let inside: Vec<_> = changes.iter().filter(|(name, _)| is_inside(name)).collect();
        let is_code = inside.iter().any(|(_, change)| **change == Change::Code);
        let steps = self.or_undumped(self.run.unseen.suspects(inside.iter().map(|it| it.0)));

        let Compilation { snapshot: old, unseen, options, explicit, .. } = &mut self.run;
        let name = &pair.name;
        let bound = new.and_then(|new| new.kernels.get(name)).map_or(&[][..], |bound| bound);
        let parameters = old.kernels.get(name).map(|earlier| Parameters {
            explicit: explicit.get(name).copied().unwrap_or(usize::MAX),
            bound: if earlier.is_empty() { bound } else { &[] },
        });
        let convention = steps.iter().find_map(|&step| {
            let pass = self.trace.steps[step].name();
            Some(format!("{pass} {}", known::convention(pass)?))
        });
        let suits_callers = new.is_none()
            && unseen.any_is_wide(&steps)
            && pair.after.is_internal(&pair.after.functions[name].header);
        let callers = "it may have been changed to suit callers that the log does not show";
        if let Some((input, parameters)) = options.input.as_mut().zip(parameters) {
            rebind(input, parameters);
        }
        let terms = Terms {
            contract: match &steps[..] {
                &[only] if self.trace.steps[only].pass.is_some() => self.trace.steps[only].contract,
                _ => self.initial_contract,
            },
            options,
            parameters,
            is_whole: new.is_some(),
            shows_layout: old.is_whole || new.is_some(),
            globals_are_stale: if new.is_some() { !old.is_whole } else { unseen.has_wide() },
            excuse: convention.or(suits_callers.then(|| callers.into())),
        };
        let function = pair.judge(self.checker, terms);
        let Pair { mut before, mut after, .. } = pair;
        if self.trace.guilt.is_none() && matches!(function.verdict, Verdict::Differs(_)) {
            before.types.clone_from(&old.module.types);
            after.types.clone_from(&new.unwrap_or(&*old).module.types);
        }
        self.conclude(Guilt { steps, function, before, after: Ok(after) }, is_code);
    }

    /// Records a verdict, and keeps its evidence if it is the first difference.
    fn conclude(&mut self, case: Guilt, is_code: bool) {
        self.trace.record(&case.steps, case.function.clone(), is_code);
        if matches!(case.function.verdict, Verdict::Differs(_)) {
            self.trace.guilt.get_or_insert(case);
        }
    }

    fn look_for_function(&mut self) {
        self.trace.shows_function |=
            self.given.function.as_ref().is_some_and(|it| self.defines(it));
    }

    pub fn finish(mut self) -> Trace {
        self.look_for_function();
        let mut unseen = Vec::new();
        for (index, step) in self.trace.steps.iter_mut().enumerate() {
            if step.changed && step.functions.is_empty() {
                let reason = "no later dump shows the whole function; -print-module-scope would";
                let verdict = Verdict::Inconclusive(reason.into());
                step.functions.push(FunctionOutcome::new(&Name::default(), verdict));
            }
            unseen.extend((!step.shown && step.functions.is_empty()).then_some(index));
        }
        if !unseen.is_empty() {
            let names = self.trace.names(&unseen);
            self.trace.note(&format!("not checked, since the log shows only one side: {names}"));
        }
        if self.trace.outcomes().next().is_none() && self.trace.steps.iter().any(|it| it.shown) {
            self.trace.untouched =
                self.followed().into_iter().map(|it| self.run_alone(it)).collect();
        }
        self.trace
    }

    /// Checks a function against itself, which tells whether it is defined at all.
    fn run_alone(&mut self, name: Name) -> FunctionOutcome {
        let Compilation { snapshot, options, explicit, .. } = &self.run;
        let before =
            excerpt(snapshot, &reached(&[&snapshot.module], Names::from_iter([name.clone()])));
        let explicit = explicit.get(&name).filter(|_| snapshot.kernels.contains_key(&name));
        let terms = Terms {
            contract: Contract::default(),
            options,
            parameters: explicit.map(|&explicit| Parameters { explicit, bound: &[] }),
            is_whole: false,
            shows_layout: true,
            globals_are_stale: false,
            excuse: Some("no pass changes it".into()),
        };
        Pair { name, after: before.clone(), before }.judge(self.checker, terms)
    }
}
