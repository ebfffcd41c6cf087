//! Signs of life, by which a supervisor tells long work from a hang.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

static HAS_BEATEN: AtomicBool = AtomicBool::new(false);
static WAITING: AtomicUsize = AtomicUsize::new(0);

/// Notes that a piece of work has ended, or begins.
pub(crate) fn beat() {
    // Threads that only read share the line in their caches.
    if !HAS_BEATEN.load(Relaxed) {
        HAS_BEATEN.store(true, Relaxed);
    }
}

/// While this lives, so does the process.
pub(crate) struct Waiting(());

/// For work that has a time limit of its own, such as another program's.
pub(crate) fn waiting() -> Waiting {
    WAITING.fetch_add(1, Relaxed);
    Waiting(())
}

impl Drop for Waiting {
    fn drop(&mut self) {
        WAITING.fetch_sub(1, Relaxed);
        beat();
    }
}

/// Whether there has been a sign of life since the last call.
#[cfg(feature = "cli")]
pub(crate) fn take() -> bool {
    HAS_BEATEN.swap(false, Relaxed) || WAITING.load(Relaxed) > 0
}
