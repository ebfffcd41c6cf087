//! Wrong passes must be found, named and reduced.
//!
//! Some must be tested through the command line, whose worker they take down. For those this
//! program starts itself again, as a `lanediff` that knows them.

mod command;
mod library;
mod passes;

use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

/// Set where this program is to be the command.
const AS_COMMAND: &str = "WRONG_PASSES_AS_COMMAND";

/// Lists test functions by name.
macro_rules! tests {
    ($($test:ident),* $(,)?) => {
        pub const TESTS: &[(&str, fn())] = &[$((stringify!($test), $test)),*];
    };
}
use tests;

fn main() -> ExitCode {
    if std::env::var_os(AS_COMMAND).is_some() {
        return lanediff::cli::main(passes::CATALOG);
    }
    let trials = library::TESTS.iter().chain(command::TESTS).map(|&(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
