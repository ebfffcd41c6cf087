//! `lanediff trace` and `--igc-pipeline`, on the logs of real compilers and on made-up ones.

mod igc;
mod llvm;
mod reading;

use std::process::Command;

use serde_json::Value;
use tempfile::{TempDir, tempdir};

/// A folder in which the command runs.
struct Desk(TempDir);

#[derive(Debug)]
struct Answer {
    code: i32,
    json: Value,
    errors: String,
}

impl Desk {
    fn new() -> Self {
        Self(tempdir().unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    fn run(&self, line: &str) -> Answer {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lanediff"));
        command.args(shlex::split(line).unwrap()).arg("--json").current_dir(&self.0);
        let output = command.output().unwrap();
        Answer {
            code: output.status.code().unwrap(),
            json: serde_json::from_slice(&output.stdout).unwrap_or_default(),
            errors: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Answer {
    /// The exit code, and the pass that is blamed.
    fn blame(&self) -> (i32, Option<&str>) {
        (self.code, self.json["first_bad_pass"].as_str())
    }

    /// Each step that changed a function, with its verdict.
    fn changes(&self) -> Vec<(&str, &str)> {
        let steps = self.json["passes"].as_array().unwrap().iter();
        let changed = steps.filter(|step| step["changed"] == true);
        changed.map(|it| (it["name"].as_str().unwrap(), it["verdict"].as_str().unwrap())).collect()
    }

    fn says(&self, text: &str) -> bool {
        self.json.to_string().contains(text) || self.errors.contains(text)
    }
}

fn trace(log: impl AsRef<[u8]>, options: &str) -> Answer {
    Desk::new().with("log", log).run(&format!("trace log --inputs 20 {options}"))
}
