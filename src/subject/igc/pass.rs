//! One of Intel's passes as a step of a subject.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::IgcOptions;
use super::client::{Death, Reply, Worker};
use super::wire::{Greeting, Phase, Request, STACK_DEPTH};
use crate::check::CheckOptions;
use crate::check::trace::counterpart;
use crate::ir::{Module, Target};
use crate::subject::outside::{Compiler, read_output, time_limit};
use crate::subject::stop::Output;
use crate::subject::{Job, Stop, SubjectError, place};
use crate::text::{self, Dialect};

/// What to do without a library that is known.
pub(super) const ADVICE: &str = "--igc runs IGC 1.0.12504 (Debian 12: apt-get install libigc1 \
    intel-opencl-icd) and 1.0.17537 (conda-forge's intel-graphics-compiler, named with --igc-lib). \
    Test any other build through its own opt: --external 'COMMAND' --as PASS";

const LEAST_TIME: Duration = Duration::from_millis(250);

/// What each pass is tried on first.
const PROBE: &str = "target triple = \"genx64-unknown-unknown\"\ndefine void @probe() { ret void }";

/// An installed IGC, and the workers that have it loaded.
struct Library {
    options: IgcOptions,
    greeting: Greeting,
    idle: Mutex<Vec<Worker>>,
}

struct IgcPass {
    name: String,
    library: Arc<Library>,
}

/// Starts a worker, and tries each pass in it.
pub(crate) fn start(options: &IgcOptions) -> Result<Vec<Arc<dyn Compiler>>, SubjectError> {
    let mut options = options.clone();
    if let Some(folder) = &mut options.library {
        if !folder.join("libigc.so.1").is_file() {
            return Err(SubjectError(format!("{} has no libigc.so.1. {ADVICE}", folder.display())));
        }
        // A finding is replayed from another folder.
        *folder = std::path::absolute(&folder).map_err(|error| SubjectError(error.to_string()))?;
    }
    let (worker, greeting) = Worker::start(&options)?;
    let library = Arc::new(Library { options, greeting, idle: Mutex::new(vec![worker]) });
    let probe = text::parse(PROBE).expect("a valid module");
    let tried = |name: &str| {
        let pass = IgcPass { name: name.trim().into(), library: Arc::clone(&library) };
        match pass.compile((&probe, &CheckOptions::default())).status {
            Ok(_) => Ok(Arc::new(pass) as Arc<dyn Compiler>),
            Err(stop) => Err(SubjectError(format!(
                "{name} cannot run outside Intel's pipeline, even on an empty function ({stop}); \
                 try --igc-pipeline"
            ))),
        }
    };
    library.options.passes.split(',').map(tried).collect()
}

impl IgcPass {
    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<Worker>> {
        self.library.idle.lock().expect("nothing panics under this lock")
    }

    /// Compiles a kernel in an idle worker or a new one, and in another if that is lost.
    fn ask(&self, job: Job<'_>, alone: bool) -> Result<Output, SubjectError> {
        let (kernel, target) = (job.0, job.1.rules.target);
        self.supports(target)?;
        let input = kernel.display(Dialect::Typed).to_string();
        let time = time_limit(self.library.options.timeout, LEAST_TIME, input.len());
        let request = Request {
            pass: &self.name,
            target: target.name,
            microseconds: time.as_micros() as u64,
        };
        let ask = || {
            let start = || Worker::start(&self.library.options).map(|(worker, _)| worker);
            let idle = self.idle().pop();
            let mut worker = idle.map_or_else(start, Ok)?;
            let reply = worker.ask(&request, &input, alone);
            if reply.is_ok() {
                self.idle().push(worker);
            }
            reply.map_err(|error| SubjectError(format!("lost the process that hosts IGC: {error}")))
        };
        let reply = ask().or_else(|_| ask())?;
        Ok(Output { alone: reply.alone, ..self.understand(kernel, reply, time) })
    }

    fn understand(&self, kernel: &Module, reply: Reply, time: Duration) -> Output {
        let name = &self.name;
        match reply {
            Reply { broken: Some(complaint), output, .. } => {
                let reason = format!("LLVM's verifier says: {}", complaint.trim_end());
                let printed = output.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
                Output { printed, ..Stop::invalid(name, reason, &complaint).into() }
            }
            Reply { output: Some(bytes), .. } => read_output(name, kernel, Dialect::Typed, &bytes),
            Reply { death: Some(death), .. } => cause_of(name, &death, time).into(),
            Reply { refusal, .. } => Stop::refused(name, refusal.unwrap_or_default()).into(),
        }
    }
}

fn cause_of(pass: &str, death: &Death, time: Duration) -> Stop {
    let ending = place::ending(death.status);
    match death.phase {
        Phase::Reading => Stop::refused(pass, format!("LLVM 14 ends with {ending} on reading it")),
        Phase::Finishing => {
            let rule =
                "the output is so broken that LLVM crashes on verifying, printing or freeing it";
            Stop::invalid(pass, rule.into(), rule)
        }
        Phase::Running if place::signal(death.status) == Some(libc::SIGPROF) => {
            Stop::hang(pass, format!("it did not end within {time:.1?} of processor time"))
        }
        Phase::Running => {
            let place = place::last_words(&death.log).unwrap_or_else(|| match &death.stack[..] {
                // Where an endless recursion meets the end of the stack is chance.
                &[depth, ref frames @ ..]
                    if depth as usize == STACK_DEPTH && !frames.is_empty() =>
                {
                    let lowest = frames[frames.len() / 2..].iter().min().unwrap_or(&0);
                    format!("a stack overflow through libigc+{lowest:#x}")
                }
                [_, innermost, ..] => format!("{ending} at libigc+{innermost:#x}"),
                _ => ending,
            });
            let frames = death.stack.iter().skip(1).take(8).map(|it| format!(" {it:#x}"));
            let frames: String = frames.collect();
            let reason =
                format!("{place}\nthe stack, as offsets in libigc:{frames}\n{}", death.log);
            Stop::crash(pass, reason.trim_end().into(), Some(place))
        }
    }
}

impl Compiler for IgcPass {
    fn name(&self) -> &str {
        &self.name
    }

    fn acts_as(&self) -> Option<&str> {
        self.library.options.acts_as.as_deref().or(counterpart(&self.name))
    }

    fn words(&self, names: &str) -> Vec<String> {
        let IgcOptions { library, acts_as, .. } = &self.library.options;
        let mut words = vec!["--igc".into(), names.into()];
        words.extend(library.as_ref().map(|folder| format!("--igc-lib={}", folder.display())));
        words.extend(acts_as.as_ref().map(|pass| format!("--as={pass}")));
        words
    }

    fn words_as_baseline(&self) -> Vec<String> {
        let library = &self.library.greeting.library;
        vec![format!("--baseline-igc={}", library.parent().unwrap_or(library).display())]
    }

    fn timeout(&self) -> Option<Duration> {
        self.library.options.timeout
    }

    fn fingerprint(&self) -> String {
        self.library.greeting.version.clone()
    }

    fn supports(&self, target: &Target) -> Result<(), SubjectError> {
        let Greeting { version, targets, .. } = &self.library.greeting;
        if targets.iter().any(|it| it == target.name) {
            return Ok(());
        }
        let (name, known) = (target.name, targets.join(", "));
        Err(SubjectError(format!(
            "IGC {version} does not know the target {name}; it knows: {known}"
        )))
    }

    fn compile(&self, job: Job<'_>) -> Output {
        self.ask(job, true).unwrap_or_else(|error| Stop::from(error).into())
    }

    fn compile_many(&self, jobs: &[Job<'_>]) -> Vec<Output> {
        let outputs = jobs.iter().map(|&job| self.ask(job, false));
        outputs.map(|output| output.unwrap_or_else(|error| Stop::from(error).into())).collect()
    }
}
