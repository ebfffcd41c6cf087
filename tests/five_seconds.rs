//! The only test that `cargo mutants` runs: five seconds of campaigns, on one thread.
//!
//!     LANEDIFF_PASSES='simdcf simdcf-late' cargo mutants -f 'src/passes/simdcf/**'

use std::time::Duration;

use lanediff::ir::Target;
use lanediff::report::FindingReport;
use lanediff::{Campaign, Subject};

/// Registers of 32 and 64 bytes, and no 64-bit arithmetic.
const TARGETS: [&str; 3] = ["Gen9", "XeHPC", "XeLP"];

#[test]
fn campaigns_find_nothing() {
    let passes = std::env::var("LANEDIFF_PASSES").unwrap_or("all".into());
    let runs: Vec<_> = passes.split(' ').flat_map(|pass| TARGETS.map(|it| (pass, it))).collect();
    let time = Some(Duration::from_secs(5) / runs.len() as u32);
    for (pass, target) in runs {
        let subject = Subject::built_in(pass).unwrap();
        let mut campaign = Campaign { cases: None, time, jobs: 1, ..Campaign::new(subject) };
        campaign.kernels.target = Target::named(target).unwrap();
        if let Some(group) = campaign.run().unwrap().groups.first() {
            panic!("{}", FindingReport(&group.finding));
        }
    }
}
