//! Fuzz targets: the bytes of libFuzzer choose a target and a kernel.
//!
//! ```text
//! fuzz_target!(init: fuzzing::select(Subject::new(&[&MyPass])), |case: Case| case.run());
//! ```

use std::fmt;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::OnceLock;

use arbitrary::{Arbitrary, Unstructured};
use foldhash::quality::FixedState;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::campaign::Campaign;
use crate::check::CheckOptions;
use crate::generate::generate;
use crate::ir::{Module, Target};
use crate::reduce::Finding;
use crate::report::{FindingReport, Origin, write_finding};
use crate::subject::{Runner, Subject};

/// More bytes than a kernel of the default size reads.
const KERNEL_BYTES: usize = 4096;

/// The bytes that seed all that an input leaves open. A mutation past them changes one decision.
const SEED_BYTES: usize = 8;

const FINDINGS: &str = "lanediff-out/libfuzzer";

static SELECTED: OnceLock<Subject<'static>> = OnceLock::new();

/// Sets what this process's [`Case`]s test. Call it first thing in a fuzz target's `init`: it
/// starts the process again, with the libFuzzer options that suit it.
pub fn select(subject: Subject<'static>) {
    #[cfg(unix)]
    restart_without_entropic_schedule();
    assert!(SELECTED.set(subject).is_ok(), "a fuzz target has one subject");
}

/// Sets what this process's [`Case`]s test to built-in passes, listed as for `--pass`.
pub fn select_built_in(list: &str) {
    select(Subject::built_in(list).unwrap_or_else(|unknown| panic!("{unknown}")));
}

/// A kernel reaches thousands of features, and libFuzzer's default schedule spends most of the time
/// on keeping track of them. It takes options only from the command line, where the user's stand.
#[cfg(unix)]
fn restart_without_entropic_schedule() {
    use std::env::{args_os, current_exe};
    use std::os::unix::process::CommandExt;

    let is_chosen = args_os().any(|word| word.as_encoded_bytes().starts_with(b"-entropic="));
    if !is_chosen && let Ok(program) = current_exe() {
        // This returns only if it fails, which costs speed and nothing else.
        _ = std::process::Command::new(program).arg("-entropic=0").args(args_os().skip(1)).exec();
    }
}

fn selected() -> &'static Subject<'static> {
    SELECTED.get().expect("`select` is called in the fuzz target's `init`")
}

/// An input that a fuzzer has saved.
#[derive(Clone, Debug)]
pub struct Artifact {
    /// The name of its file.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// One input of a fuzzer. Its `Debug`, with which `cargo fuzz` ends, is the minimized finding.
pub struct Case<'a>(pub &'a [u8]);

impl<'a> Arbitrary<'a> for Case<'a> {
    fn arbitrary(input: &mut Unstructured<'a>) -> arbitrary::Result<Self> {
        input.bytes(input.len()).map(Self)
    }
}

impl Case<'_> {
    /// Tests the selected subject, and aborts with a report if it fails.
    pub fn run(&self) {
        thread_local! {
            static RUNNER: std::cell::RefCell<Runner<'static>> = Runner::new(selected()).into();
        }
        let (kernel, options) = self.decode(selected());
        if RUNNER.with_borrow_mut(|runner| runner.test(&kernel, &options).fault.is_some()) {
            eprintln!("\n{self:?}");
            std::process::abort();
        }
    }

    /// The minimized failure of a subject on this case, if it fails.
    pub fn finding(&self, subject: &Subject<'_>) -> Option<Finding> {
        let (kernel, options) = self.decode(subject);
        Finding::minimized(subject, &kernel, &options)
    }

    /// The kernel, and how to check it. The first byte is the target.
    ///
    /// libFuzzer starts with a few bytes and is slow to allow more, so a short input is continued
    /// with random bytes of which it is the seed: each one is a whole kernel.
    pub fn decode(&self, subject: &Subject<'_>) -> (Module, CheckOptions) {
        let mut campaign = Campaign::new(subject.clone());
        campaign.seed = FixedState::default().hash_one(&self.0[..self.0.len().min(SEED_BYTES)]);
        let mut bytes = self.0.to_vec();
        bytes.resize(self.0.len().max(KERNEL_BYTES), 0);
        Xoshiro256PlusPlus::seed_from_u64(campaign.seed).fill_bytes(&mut bytes[self.0.len()..]);
        campaign.kernels.target = &Target::ALL[usize::from(bytes[0]) % Target::ALL.len()];
        let mut input = Unstructured::new(&bytes[1..]);
        (generate(campaign.profile, &campaign.kernels, &mut input), campaign.check_options(0))
    }
}

/// Minimizes a failure and writes its folder, which is named after its content.
impl fmt::Debug for Case<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(finding) = self.finding(selected()) else {
            return write!(f, "This kernel passes:\n\n{}", self.decode(selected()).0);
        };
        let (subject, source) = (selected().to_string(), Some("libFuzzer".into()));
        let (report, origin) =
            (FindingReport(&finding), Origin { subject, source, ..Origin::default() });
        match write_finding(Path::new(FINDINGS), &finding, &origin) {
            Ok(folder) => writeln!(f, "{report}\nThe finding is in {}", folder.display()),
            Err(error) => writeln!(f, "{report}\nCannot write to {FINDINGS}: {error}"),
        }
    }
}
