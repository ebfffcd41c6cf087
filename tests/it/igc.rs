//! Intel's real passes. Without the library, each test says so and passes.

use std::collections::BTreeSet;
use std::io::Write;

use lanediff::check::Kind;
use lanediff::subject::IgcOptions;
use lanediff::{Campaign, Subject};

use crate::cli::Folder;
use crate::outside::{assert_batching_changes_nothing, kind, trials};

/// Whether IGC can be tested here. Where Debian's package is installed, it must.
pub fn is_installed() -> bool {
    let ran = Folder::new().run("opt add.ll --igc GenXRegionCollapsing");
    if ran.code == 2 && !*crate::debian::HAS_IGC {
        // Written directly, because the test runner hides what a passing test prints.
        write!(std::io::stderr(), "skipped, for want of IGC: {}", ran.errors).ok();
        return false;
    }
    assert_eq!(ran.code, 0, "{ran:?}");
    true
}

fn campaign(passes: &str) -> Campaign<'static> {
    let worker = env!("CARGO_BIN_EXE_lanediff").into();
    Campaign::new(Subject::igc(&IgcOptions { worker, ..IgcOptions::new(passes) }).unwrap())
}

#[test]
fn each_pass_rewrites_kernels_and_is_right_on_most() {
    if !is_installed() {
        return;
    }
    for pass in [
        "GenXRegionCollapsing",
        "GenXPostLegalization",
        "GenXEarlySimdCFConformance",
        "igc-shuffle-simplification",
    ] {
        let trials = trials(&campaign(pass), 100, true);
        let right = trials.iter().filter(|(_, trial)| trial.changed && trial.outcome.agrees());
        assert!(right.count() >= 20, "{pass}");
    }
}

#[test]
fn a_crash_has_the_same_place_in_every_worker_and_spares_other_kernels() {
    if !is_installed() {
        return;
    }
    let places = || -> BTreeSet<_> {
        let trials = trials(&campaign("GenXEarlySimdCFConformance"), 200, true);
        let crashes = trials.into_iter().filter(|(_, trial)| kind(trial) == Some(Kind::Crash));
        crashes.map(|(_, trial)| trial.fault.unwrap().place.unwrap()).collect()
    };
    let first = places();
    assert!(first.iter().any(|place| place.contains(" at libigc+0x")), "{first:?}");
    assert_eq!(first, places());
    assert_batching_changes_nothing(&campaign("GenXRegionCollapsing"), 100);
}

#[test]
fn what_igc_does_not_know_is_a_usage_error() {
    let folder = Folder::new();
    let fails_with = |options: &str, expected: &str| {
        let ran = folder.run(&format!("check add.ll {options}"));
        assert!(ran.code == 2 && ran.errors.contains(expected), "{ran:?}");
    };
    fails_with("--igc GenXRegionCollapsing --igc-lib .", "apt-get install libigc1");
    if is_installed() {
        fails_with("--igc GenXRegionColapsing", "did you mean `GenXRegionCollapsing`");
        fails_with("--igc GenXRegionCollapsing --target Xe3", "does not know the target Xe3");
    }
}
