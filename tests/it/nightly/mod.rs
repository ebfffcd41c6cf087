//! Campaigns as they are run at night: in shards, killed and resumed, against earlier findings.

mod diagram;
mod page;
mod replay;
mod runs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::{TempDir, tempdir};

/// Compilers with a fault each, and with both.
const XOR_AS_OR: &str = "--external \"sed 's/= xor/= or/'\"";
const SUB_AS_ADD: &str = "--external \"sed 's/= sub/= add/'\"";
const BOTH: &str = "--external \"sed 's/= xor/= or/; s/= sub/= add/'\"";

/// Small kernels, which are quick to reduce.
const KERNELS: &str = "--profile llvm --size 10 --seed 1";

/// A user's working folder, with state of its own.
struct Desk(TempDir);

#[derive(Debug)]
struct Ran {
    code: i32,
    json: Value,
    errors: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempdir().unwrap())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env("XDG_STATE_HOME", self.path("state"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_lanediff"));
        command.arg("--json").args(shlex::split(line).unwrap());
        command
    }

    #[track_caller]
    fn run(&self, line: &str, code: i32) -> Ran {
        let ran = Ran::of(&mut self.command(line));
        assert_eq!(ran.code, code, "{line}: {}\n{}", ran.errors, ran.json["findings"]);
        ran
    }

    fn edit(&self, file: impl AsRef<Path>, edit: impl FnOnce(String) -> String) {
        let path = self.path(file);
        fs::write(&path, edit(fs::read_to_string(&path).unwrap())).unwrap();
    }
}

impl Ran {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let json = serde_json::from_slice(&output.stdout).unwrap_or_default();
        let errors = String::from_utf8_lossy(&output.stderr).into();
        Self { code: output.status.code().unwrap(), json, errors }
    }

    fn list(&self, key: &str) -> &[Value] {
        self.json[key].as_array().unwrap()
    }

    /// The folder of the first finding.
    fn finding(&self) -> &str {
        self.json["findings"][0]["dir"].as_str().unwrap()
    }

    /// All that must not depend on how a campaign was run.
    fn outcome(&self) -> Value {
        let mut report = self.json.clone();
        for key in ["seconds", "dir", "runs", "shard"] {
            report[key].take();
        }
        for finding in report["findings"].as_array_mut().unwrap() {
            finding["dir"] = finding["dir"].as_str().unwrap().rsplit('/').next().into();
        }
        report
    }
}
