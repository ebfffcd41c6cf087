#![no_main]

use lanediff::fuzzing::{Case, select_built_in};

libfuzzer_sys::fuzz_target!(init: select_built_in("simplify"), |case: Case<'_>| case.run());
