//! Runs `corpus/` through the command. A file says what to expect in comments such as
//!
//!     ; lanediff: --machine => differs wrong-value
//!
//! which hold options of `lanediff check`, a verdict, and for `differs` perhaps a kind.
//! `NAME.before.ll` is checked against `NAME.after.ll`, unless the options name a pass.
//! A line with `--igc` is for Debian's build of it, and is ignored without that.
//! Besides, the whole pipeline must be right on every *before*.

#[path = "it/debian.rs"]
mod debian;

use std::path::{Path, PathBuf};
use std::process::Command;

use libtest_mimic::{Arguments, Failed, Trial};
use serde_json::Value;

const HEADER: &str = "; lanediff:";

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus");
    let trials = files(&root).into_iter().flat_map(|file| trials(&root, &file)).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().expect("a folder").map(|entry| entry.expect("an entry").path());
    let mut found: Vec<_> =
        entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect();
    found.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    found.sort();
    found
}

/// The other file of a pair.
fn sibling(file: &Path, from: &str, to: &str) -> Option<PathBuf> {
    Some(format!("{}{to}", file.to_str()?.strip_suffix(from)?).into())
}

fn trials(root: &Path, file: &Path) -> Vec<Trial> {
    if sibling(file, ".after.ll", ".before.ll").is_some_and(|before| before.exists()) {
        return Vec::new();
    }
    let name = file.strip_prefix(root).expect("a file of the corpus").display().to_string();
    let text = std::fs::read_to_string(file).expect("a text file");
    let trial = |line: &str| {
        let (file, line) = (file.to_owned(), line.trim().to_owned());
        let is_ignored = line.contains("--igc") && !*debian::HAS_IGC;
        Trial::test(format!("{name} {line}"), move || expect(&file, &line))
            .with_ignored_flag(is_ignored)
    };
    let mut trials: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix(HEADER)).map(trial).collect();
    if trials.is_empty() {
        trials.push(Trial::test(&name, || Err(format!("it has no `{HEADER}` line").into())));
    }
    if name.ends_with(".before.ll") {
        let file = file.to_owned();
        trials.push(Trial::test(format!("{name} --pass all"), move || pipeline_is_right(&file)));
    }
    trials
}

fn expect(file: &Path, line: &str) -> Result<(), Failed> {
    let (options, expected) = line.rsplit_once("=>").ok_or("the header has no `=>`")?;
    let options = shlex::split(options).ok_or("the header has an open quote")?;
    let names_pass =
        options.iter().any(|option| option.starts_with("--pass") || option.starts_with("--igc"));
    let after = sibling(file, ".before.ll", ".after.ll").filter(|_| !names_pass);
    let report = check(Command::new(LANEDIFF).arg("check").arg(file).args(after).args(options))?;

    let mut expected = expected.split_whitespace();
    let (verdict, kind) = (expected.next().ok_or("the header has no verdict")?, expected.next());
    let mut functions = report["functions"].as_array().into_iter().flatten();
    if report["verdict"] == verdict && kind.is_none_or(|kind| functions.any(|f| f["kind"] == kind))
    {
        Ok(())
    } else {
        Err(format!("{report:#}").into())
    }
}

/// Some kernels of the corpus are undefined or refused on purpose, so it need not agree.
fn pipeline_is_right(file: &Path) -> Result<(), Failed> {
    let report = check(Command::new(LANEDIFF).args(["check", "--pass", "all"]).arg(file))?;
    match report["verdict"].as_str() {
        Some("agrees" | "inconclusive") => Ok(()),
        _ => Err(format!("{report:#}").into()),
    }
}

const LANEDIFF: &str = env!("CARGO_BIN_EXE_lanediff");

fn check(command: &mut Command) -> Result<Value, Failed> {
    let output = command.arg("--json").output()?;
    serde_json::from_slice(&output.stdout)
        .map_err(|_| String::from_utf8_lossy(&output.stderr).into())
}
