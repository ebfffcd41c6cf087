//! The whole of Intel's compiler as a subject: `ocloc` dumps the kernel after every pass, and the
//! dumps are followed as `lanediff trace` follows a log.

mod kernel;
mod ocloc;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::outside::{Pipeline, unreadable};
use super::process::Ending;
use super::{Fault, HARNESS, Stop, Subject, SubjectError, Trial, catch, place};
use crate::check::trace::log::DumpFile;
use crate::check::trace::{Follower, Guilt, Trace};
use crate::check::{CheckOptions, Checker, Difference, Kind, Outcome, Verdict};
use crate::generate::Profile;
use crate::ir::{Module, Target};
use crate::text;
use kernel::Compiler;
use ocloc::{Compiled, Dumped, Ocloc};

const NAME: &str = "igc-pipeline";

/// How to run the whole of Intel's compiler.
#[derive(Clone, Debug, Default)]
pub struct PipelineOptions {
    /// More for `ocloc -options`, such as `-no-optimize`.
    pub flags: String,
    /// The folder of `libigc`, if it is not where the system looks.
    pub library: Option<PathBuf>,
    /// How long one kernel may take, if not the default.
    pub timeout: Option<Duration>,
}

impl Subject<'_> {
    /// The whole of Intel's compiler, by way of the `ocloc` on the path.
    pub fn igc_pipeline(options: &PipelineOptions) -> Result<Self, SubjectError> {
        Ok(Self::pipeline(Arc::new(Ocloc::find(options)?)))
    }
}

impl Pipeline for Ocloc {
    fn name(&self) -> &str {
        NAME
    }

    fn words(&self) -> Vec<String> {
        let PipelineOptions { flags, library, timeout } = &self.options;
        let flags = if flags.is_empty() { String::new() } else { format!("={flags}") };
        let library = library.iter().map(|folder| format!("--igc-lib={}", folder.display()));
        let timeout = timeout.map(|time| format!("--timeout={}ms", time.as_millis()));
        [format!("--{NAME}{flags}")].into_iter().chain(library).chain(timeout).collect()
    }

    fn fingerprint(&self) -> String {
        self.fingerprint()
    }

    fn profile(&self) -> Profile {
        Profile::FrontEnd
    }

    fn supports(&self, target: &Target) -> Result<(), SubjectError> {
        let empty = text::parse("define void @kernel() {\n  ret void\n}").expect("a module");
        let failure = match self.run(&empty, target, Dumped::Around("GenXLowering")) {
            Ok(compiled) if !compiled.finished.succeeded() => compiled.finished.diagnostic(),
            Ok(compiled) if compiled.dumps.is_empty() => Some("it dumps no IR".into()),
            Ok(_) => return Ok(()),
            Err(Stop::Unavailable(error)) => return Err(error),
            Err(stop) => Some(stop.to_string()),
        };
        let (name, why) = (target.name, failure.map_or_default(|it| format!(": {it}")));
        Err(SubjectError(format!("this ocloc cannot compile an empty kernel for {name}{why}")))
    }

    fn test(
        &self,
        checker: &mut Checker,
        kernel: &Module,
        options: &CheckOptions,
        machine: bool,
    ) -> Result<Trial, Stop> {
        let suspect = options.suspect.as_deref().filter(|it| it.chars().all(char::is_alphanumeric));
        let dumped = suspect.map_or(Dumped::AfterEach, Dumped::Around);
        let compiled = self.run(kernel, options.rules.target, dumped)?;
        let trace = catch(|| follow(compiled.finished_dumps(), checker, options, machine));
        let trace = trace.map_err(|panic| {
            *checker = Checker::default();
            Stop::crash(HARNESS, format!("lanediff's own check {panic}"), panic.place)
        })??;
        let mut trial =
            Trial { changed: trace.steps.iter().any(|it| it.changed), ..Trial::default() };
        if let Some(guilt) = &trace.guilt {
            trial.outcome.functions.push(guilt.function.clone());
            trial.fault = Some(Box::new(fault(&trace, guilt)));
            return Ok(trial);
        }
        for step in trace.steps.iter().filter(|step| !step.functions.is_empty()) {
            let mut functions = step.functions.clone();
            for function in &mut functions {
                function.notes.retain(|note| !note.starts_with("never reached"));
                if let Verdict::Inconclusive(reason) = &mut function.verdict {
                    *reason = format!("{}: {reason}", step.name());
                }
            }
            trial.absorb(Outcome { functions });
        }
        trial.absorb(Outcome { functions: trace.untouched });
        match compiled.failure() {
            Some(Stop::Failed { pass, kind, reason, place }) => {
                let given = compiled.last_module().unwrap_or_else(|_| kernel.clone());
                let verdict = Verdict::Differs(Box::new(Difference::new(kind, reason)));
                trial.outcome = Outcome::of_module(kernel, verdict);
                trial.fault = Some(Box::new(Fault { place, ..Fault::new(0, pass, given) }));
            }
            Some(refusal) => return Err(refusal),
            None => {}
        }
        Ok(trial)
    }

    fn optimize(&self, kernel: &Module, options: &CheckOptions) -> Result<Module, Stop> {
        let compiled = self.run(kernel, options.rules.target, Dumped::AfterEach)?;
        compiled.failure().map_or_else(|| compiled.last_module(), Err)
    }
}

impl Ocloc {
    /// Compiles a module, whose functions are made kernels if it has none.
    fn run(&self, module: &Module, target: &Target, dumped: Dumped<'_>) -> Result<Compiled, Stop> {
        let refused = |unfit: kernel::Unfit| Stop::refused(NAME, unfit.to_string());
        let (module, compiler) = match kernel::compiler_for(module).map_err(refused)? {
            Some(compiler) => (Cow::Borrowed(module), compiler),
            None => (Cow::Owned(kernel::with_kernels(module).map_err(refused)?), Compiler::Vector),
        };
        let compiled = self.compile(&module, compiler, target, dumped)?;
        compiled.map_err(|why| Stop::refused(NAME, format!("LLVM 14 does not take it: {why}")))
    }
}

/// Follows dumps up to the first difference.
fn follow(
    dumps: &[DumpFile],
    checker: &mut Checker,
    options: &CheckOptions,
    machine: bool,
) -> Result<Trace, SubjectError> {
    let mut follower = Follower::new(checker, options, machine);
    for file in dumps {
        follower.read_file(file).map_err(|it| SubjectError(format!("cannot read a dump: {it}")))?;
        if follower.trace().guilt.is_some() {
            break;
        }
    }
    Ok(follower.finish())
}

fn fault(trace: &Trace, guilt: &Guilt) -> Fault {
    let Difference { kind, reason, .. } = guilt.difference();
    Fault {
        place: (*kind == Kind::InvalidIr).then(|| place::of_invalid(reason)),
        after: guilt.after.clone().ok(),
        printed: guilt.after.clone().err(),
        ..Fault::new(0, trace.names(&guilt.steps), guilt.before.clone())
    }
}

impl Compiled {
    /// The dumps of the passes that ended.
    fn finished_dumps(&self) -> &[DumpFile] {
        let is_written = |file: &DumpFile| file.path.metadata().is_ok_and(|it| it.len() > 0);
        &self.dumps[..self.dumps.iter().rposition(is_written).map_or(0, |last| last + 1)]
    }

    fn last_module(&self) -> Result<Module, Stop> {
        let last = self.finished_dumps().last();
        let last = last.ok_or_else(|| Stop::refused(NAME, "ocloc dumps no IR of it"))?;
        let bytes = std::fs::read(&last.path).map_err(|error| SubjectError(error.to_string()))?;
        text::read("after.ll", &bytes).map_err(|error| unreadable(&last.banner().pass, &error))
    }

    /// Why the compiler did not get to the end. An error message is its way of refusing a kernel,
    /// though it then aborts.
    fn failure(&self) -> Option<Stop> {
        let running = self.dumps.get(self.finished_dumps().len());
        let pass = running.map_or("ocloc".into(), |file| file.banner().pass);
        Some(match (self.finished.ending, self.finished.diagnostic()) {
            _ if self.finished.succeeded() => return None,
            (Ending::Late | Ending::Flooded, _) => {
                Stop::refused(&pass, "ocloc was stopped, since it stalled or printed without end")
            }
            (Ending::Exited(status), _) if place::ending(status) == "SIGXCPU" => {
                Stop::hang(&pass, "it does not end within the time limit".into())
            }
            (_, Some(line)) => Stop::refused(&pass, place::of_invalid(&line)),
            (Ending::Exited(status), None) => {
                let place = place::of_crash(status, &self.finished.stderr);
                Stop::crash(&pass, format!("ocloc ended with {place}"), Some(place))
            }
        })
    }
}
