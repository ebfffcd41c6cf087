//! Any bytes, read as a compiler's log, give an error or a report.
#![no_main]

use lanediff::check::trace::{Follower, log::Dumps};
use lanediff::check::{CheckOptions, Checker};
use lanediff::report::TraceReport;

libfuzzer_sys::fuzz_target!(|log: &[u8]| {
    let options = CheckOptions { inputs: 2, steps: 1000, ..CheckOptions::default() };
    let mut checker = Checker::default();
    let mut follower = Follower::new(&mut checker, &options, false);
    _ = follower.read(Dumps::new(log), "log");
    let trace = follower.finish();
    _ = (TraceReport(&trace).to_string(), TraceReport(&trace).json());
});
