//! Results as text, as JSON and as folders.

mod campaign;
mod check;
mod finding;
mod folder;
mod run_trace;
mod trace;

pub use campaign::CampaignReport;
pub use check::{CheckReport, Overall};
pub use finding::FindingReport;
#[cfg(feature = "cli")]
pub(crate) use folder::publish;
pub use folder::{RunFolder, write_finding};
pub use run_trace::RunTrace;
pub use trace::TraceReport;

/// The version of the layout of run folders and findings.
pub const FORMAT: u32 = 1;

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
