//! The intrinsics that are known by name: against lanes worked out by hand, and against `lli`.

mod against_lli;
mod arithmetic;
mod messages;
mod verdicts;

use std::collections::BTreeSet;
use std::fmt::Write;

use lanediff::check::{Execution, Input, Rules, RunError, run};
use lanediff::ir::Module;
use lanediff_simulator::lower::intrinsics_manual;
use lanediff_simulator::text::read;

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
#[track_caller]
fn kernel(signature: &str, body: &str) -> Module {
    let (result, params) = signature.split_once(" (").unwrap();
    let text = source(&format!("define {result} @f({params} {{;{body};}};!0 = !{{i16 undef}}"));
    read("test.ll", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

fn execute(module: &Module, input: &str) -> Result<Execution, RunError> {
    let input: Input = serde_json::from_str(input).unwrap();
    run(module, "f", &input, Rules::default(), None, None)
}

/// What one call, written `TYPE NAME(ARGUMENTS)`, gives and stores. It may use a pointer `%p`, which
/// is `%address` as an integer.
#[track_caller]
fn outcome(call: &str, memory: &str) -> String {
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
    let module = kernel(&format!("{ty} (ptr %p)"), &format!("{spread};{rest}"));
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
    let wrong = lines.lines().filter(|line| !line.trim().is_empty()).filter_map(|line| {
        let (call, expected) = line.trim().split_once(" => ").unwrap();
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
