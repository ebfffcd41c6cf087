//! Results as text, as JSON, as pages and as folders.

#[cfg(feature = "cli")]
mod campaign;
mod check;
mod finding;
#[cfg(feature = "cli")]
mod folder;
mod format;
#[cfg(feature = "cli")]
mod html;
#[cfg(feature = "cli")]
mod junit;
mod publish;
#[cfg(feature = "cli")]
mod record;
mod run_trace;
mod saved;
mod trace;

pub use check::{CheckReport, Overall};
pub use finding::FindingReport;
pub use format::{FORMAT, ReadError};
pub use run_trace::RunTrace;
pub use saved::{Origin, SavedFinding, write_finding};
pub use trace::TraceReport;
#[cfg(feature = "cli")]
pub(crate) use {
    campaign::CampaignReport,
    finding::shell_line,
    folder::{Resumable, RunFolder, RunName, finding_folders, read_runs},
    publish::{publish, publish_text},
    record::{Known, Record},
};

/// A count with its noun: `1 case`, `10,000 cases`.
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// A count with its thousands set apart.
fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

/// What share of `all` a count is.
#[cfg(feature = "cli")]
fn percent(count: u64, all: u64) -> f64 {
    100.0 * count as f64 / all.max(1) as f64
}

/// A time in the largest unit that suits it.
#[cfg(feature = "cli")]
fn duration(time: std::time::Duration) -> String {
    match time.as_secs_f64() {
        seconds @ ..120.0 => format!("{seconds:.1} s"),
        seconds @ ..7200.0 => format!("{:.1} min", seconds / 60.0),
        seconds => format!("{:.1} h", seconds / 3600.0),
    }
}
