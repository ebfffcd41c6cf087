//! Passes of Intel's compiler, run from its installed library.
//!
//! IGC has no public way to run one pass, so a worker process loads it and builds the pass by name
//! (`worker`, `llvm`), which only known releases allow (`release`). Starting up takes as long as
//! hundreds of kernels. So the worker does it once and then forks, and a crash costs only another
//! fork. Each kernel is a module of its own, and the one that crashed is always known.

use std::path::PathBuf;
use std::time::Duration;

cfg_select! {
    all(target_os = "linux", target_env = "gnu") => {
        mod client;
        #[cfg(feature = "cli")]
        mod llvm;
        mod pass;
        #[cfg(feature = "cli")]
        mod release;
        mod wire;
        #[cfg(feature = "cli")]
        mod worker;

        pub(crate) use pass::start;
        #[cfg(feature = "cli")]
        pub(crate) use worker::serve;
    }
    _ => {
        pub(crate) fn start(
            _: &IgcOptions,
        ) -> Result<Vec<std::sync::Arc<dyn super::Compiler>>, super::SubjectError> {
            Err(super::SubjectError("--igc needs Linux with glibc; elsewhere use --external".into()))
        }

        #[cfg(feature = "cli")]
        pub(crate) fn serve(_: &str) -> ! {
            std::process::exit(2)
        }
    }
}

/// The hidden command with which `lanediff` becomes a worker.
pub(crate) const WORKER_COMMAND: &str = "igc-worker";

/// Passes of Intel's compiler to test, for [`super::Subject::igc`].
#[derive(Clone, Debug)]
pub struct IgcOptions {
    /// Their names, with commas between: `GenXRegionCollapsing,GenXPostLegalization`.
    pub passes: String,
    /// The folder of `libigc.so.1`; none to let the system find it.
    pub library: Option<PathBuf>,
    /// The built-in pass whose profile and machine rules apply; none for each pass's counterpart.
    pub acts_as: Option<String>,
    /// The processor time that a pass may take on one kernel; none for a quarter of a second, which
    /// is a thousand times the usual, and more on a large module.
    pub timeout: Option<Duration>,
    /// The program that hosts the library: `lanediff`, or another that calls `cli::main`.
    pub worker: PathBuf,
}

impl IgcOptions {
    /// These passes, hosted by the `lanediff` on `PATH`.
    pub fn new(passes: impl Into<String>) -> Self {
        let (passes, worker) = (passes.into(), "lanediff".into());
        Self { passes, library: None, acts_as: None, timeout: None, worker }
    }
}
