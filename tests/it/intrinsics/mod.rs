//! The named intrinsics, against lanes worked out by hand, `lli` and Intel's compiler.

mod against_igc;
mod against_lli;
mod arithmetic;
mod messages;
mod verdicts;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lanediff::check::{CheckOptions, Checker, Execution, Input, Rules, RunError, Verdict, run};
use lanediff::ir::Module;
use lanediff_simulator::lower::intrinsics_manual;
use lanediff_simulator::text::read;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Spells out each `[i32 1 2]` as `<2 x i32> <i32 1, i32 2>`.
fn with_vectors(line: &str) -> String {
    let mut parts = line.split('[');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        let (inner, rest) = part.split_once(']').unwrap();
        let Some((ty, lanes)) = inner.split_once(' ').filter(|_| !inner.starts_with(['"', ' ']))
        else {
            return format!("{text}[{part}");
        };
        let lanes: Vec<_> = lanes.split(' ').map(|lane| format!("{ty} {lane}")).collect();
        format!("{text}<{} x {ty}> <{}>{rest}", lanes.len(), lanes.join(", "))
    })
}

/// The declaration that a line needs, if it is a call.
fn declaration(line: &str) -> Option<String> {
    let (head, rest) = line.split_once("call ")?.1.split_once('(')?;
    if let Some((params, callee)) = rest.split_once("...) ") {
        return Some(format!("declare {head}{}({params}...)\n", callee.split_once('(')?.0));
    }
    let mut depth = 0;
    let arguments = rest.split_once(')')?.0.split(|c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        c == ',' && depth == 0
    });
    let types = arguments.map(str::trim).filter_map(|argument| match argument.find('>') {
        Some(end) => Some(&argument[..=end]),
        None => Some(argument.split_once(' ')?.0),
    });
    Some(format!("declare {head}({})\n", types.collect::<Vec<_>>().join(", ")))
}

/// Definitions, in which `;` ends a line, and a declaration for all that they call.
fn source(definitions: &str) -> String {
    let lines: Vec<_> = definitions.split([';', '\n']).map(with_vectors).collect();
    let declarations: BTreeSet<_> = lines.iter().filter_map(|line| declaration(line)).collect();
    lines.iter().fold(String::from_iter(declarations), |mut text, line| {
        writeln!(text, "{line}").unwrap();
        text
    })
}

/// `signature` is `RESULT (PARAMETERS)`.
fn try_kernel(signature: &str, body: &str) -> Result<Module, String> {
    let (result, params) = signature.split_once(" (").unwrap();
    let text = source(&format!("define {result} @f({params} {{;{body};}};!0 = !{{i16 undef}}"));
    read("test.ll", text.as_bytes()).map_err(|error| error.to_string())
}

#[track_caller]
fn kernel(signature: &str, body: &str) -> Module {
    try_kernel(signature, body).unwrap_or_else(|error| panic!("{error}"))
}

fn execute(module: &Module, input: &str) -> Result<Execution, RunError> {
    let input: Input = serde_json::from_str(input).unwrap();
    run(module, "f", &input, Rules::default(), None, None)
}

/// A function that makes one call, written `TYPE NAME(ARGUMENTS)`. That may use a pointer `%p`,
/// which is `%address` as an integer, and with the one 16 bytes on is `%pair`.
fn caller(call: &str) -> Result<Module, String> {
    let (head, arguments) = call.split_once('(').unwrap();
    let (ty, name) = head.rsplit_once(' ').unwrap();
    let call = format!("call {ty} @llvm.{name}({arguments}");
    let rest = match ty {
        "void" => format!("{call};ret void"),
        _ => format!("%r = {call};ret {ty} %r"),
    };
    let spread = "%address = ptrtoint ptr %p to i64;\
        %first = insertelement <2 x i64> undef, i64 %address, i32 0;\
        %same = shufflevector <2 x i64> %first, <2 x i64> undef, [i32 0 0];\
        %pair = add <2 x i64> %same, <i64 0, i64 16>";
    try_kernel(&format!("{ty} (ptr %p)"), &format!("{spread};{rest}"))
}

/// With any number or type changed, a call must still run without a panic, and agree with itself.
fn assert_survives_mutation(call: &str, rng: &mut Xoshiro256PlusPlus) {
    const NUMBERS: [&str; 9] = ["0", "1", "2", "3", "8", "127", "-1", "-128", "undef"];
    const TYPES: [&str; 9] =
        ["i1", "i8", "i16", "i24", "i32", "i64", "i128", "double", "<3 x i32>"];
    let is_separator = |c: char| " ,()[]>".contains(c);
    let words: Vec<_> = call.split_inclusive(is_separator).collect();
    for _ in 0..40 {
        let old = words.choose(rng).unwrap().trim_end_matches(is_separator);
        let is_type = TYPES.contains(&old) || old == "float";
        if !is_type && old.parse::<i64>().is_err() {
            continue;
        }
        let (new, everywhere) =
            (if is_type { TYPES } else { NUMBERS }.choose(rng).copied(), rng.random());
        let changed = words.iter().map(|&word| {
            let changes =
                word.trim_end_matches(is_separator) == old && (everywhere || rng.random());
            if changes { word.replacen(old, new.unwrap(), 1) } else { word.into() }
        });
        let changed: String = changed.collect();
        let Ok(module) = caller(&changed) else { continue };
        let options = CheckOptions { inputs: 2, ..CheckOptions::default() };
        let check = || Checker::default().check(&module, &module, &options).functions.remove(0);
        let outcome = catch_unwind(AssertUnwindSafe(check)).expect(&changed);
        assert!(!matches!(outcome.verdict, Verdict::Differs(_)), "{changed}: {outcome:?}");
    }
}

/// What one call gives and stores.
#[track_caller]
fn outcome(call: &str, memory: &str) -> String {
    let module = caller(call).unwrap_or_else(|error| panic!("{error}"));
    match execute(&module, &format!(r#"{{"arguments": ["buf0"] {memory}}}"#)) {
        Ok(Execution { result, calls, memory, .. }) => {
            assert!(calls.is_empty(), "{call} is not modelled");
            let stored =
                memory.iter().map(|it| format!("{}{:+} {}", it.object, it.offset, it.bytes));
            result.iter().map(ToString::to_string).chain(stored).collect::<Vec<_>>().join("; ")
        }
        Err(error) => error.to_string().rsplit(": ").next().unwrap().into(),
    }
}

/// Each line is `CALL => OUTCOME`.
#[track_caller]
fn assert_outcomes(memory: &str, lines: &str) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let wrong = lines.lines().filter(|line| !line.trim().is_empty()).filter_map(|line| {
        let (call, expected) = line.trim().split_once(" => ").unwrap();
        assert_survives_mutation(call, &mut rng);
        let found = outcome(call, memory);
        (found != expected).then(|| format!("{call}\n    gives {found}\n    not   {expected}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_manual_lists_what_the_table_holds() {
    const MARK: &str =
        "<!-- The rest is generated: `UPDATE_DOCS=1 cargo test --test it the_manual`. -->\n";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/intrinsics.md");
    let page = std::fs::read_to_string(path).unwrap();
    let current = format!("{}{MARK}{}", page.split_once(MARK).unwrap().0, intrinsics_manual());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert!(page == current, "docs/intrinsics.md is out of date. {MARK}");
}
