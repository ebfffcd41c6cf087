//! LLVM's own programs, as outside judges.

use std::io::{ErrorKind, Seek, Write};
use std::process::{Command, Output};

/// Runs a program on a module. `.ci/install-test-tools` installs LLVM 22, which the tests need.
/// LLVM 14 is optional: without it this says so and returns nothing.
pub fn run(program: &str, arguments: &[&str], module: &str) -> Option<Output> {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(module.as_bytes()).unwrap();
    input.rewind().unwrap();
    match Command::new(program).args(arguments).stdin(input).output() {
        Err(error) if error.kind() == ErrorKind::NotFound && program.ends_with("-14") => {
            // Written directly, because the test runner hides what a passing test prints.
            writeln!(std::io::stderr(), "skipped: `{program}` is not installed").ok();
            None
        }
        output => Some(output.unwrap_or_else(|error| {
            panic!("cannot run `{program}`: {error}; see .ci/install-test-tools")
        })),
    }
}

/// Asserts that a version of `llvm-as` accepts a module.
#[track_caller]
pub fn assert_assembles(version: u32, module: &str) {
    if let Some(output) = run(&format!("llvm-as-{version}"), &["-disable-output"], module) {
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "LLVM {version} says:\n{errors}\nof:\n{module}");
    }
}
