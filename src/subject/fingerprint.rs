//! Short texts that change when a program does.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use xxhash_rust::xxh3::Xxh3Default;

/// The files that are programs though they need not be executable: plugins and scripts.
const PROGRAM_EXTENSIONS: [&str; 8] = ["so", "dylib", "sh", "py", "pl", "sed", "awk", "js"];

fn finish(hash: &Xxh3Default) -> String {
    format!("{:016x}", hash.digest())
}

pub(crate) fn of_texts(texts: impl IntoIterator<Item = String>) -> String {
    let mut hash = Xxh3Default::new();
    for text in texts {
        hash.update(text.as_bytes());
        hash.update(&[0]);
    }
    finish(&hash)
}

/// Of a file's content, so that copies on several machines agree.
pub(crate) fn of_file(path: &Path) -> String {
    let mut hash = Xxh3Default::new();
    let mut read = || std::io::copy(&mut BufReader::new(File::open(path)?), &mut hash);
    read().map_or_else(|_| "unreadable".into(), |_| finish(&hash))
}

pub(crate) fn of_this_program() -> &'static str {
    static OWN: OnceLock<String> = OnceLock::new();
    OWN.get_or_init(|| of_file(&std::env::current_exe().unwrap_or_default()))
}

/// Of the programs, plugins and scripts that a shell command names.
pub(super) fn of_command(command: &str) -> String {
    let words = shlex::Shlex::new(command).collect::<Vec<_>>();
    let names = words.iter().flat_map(|word| word.split(['=', '|', ';', '&', '(', ')', ',']));
    of_texts(names.filter_map(program).map(|path| of_file(&path)))
}

fn program(name: &str) -> Option<PathBuf> {
    let home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    let path = home.unwrap_or_else(|| name.into());
    let is_script = path.extension().is_some_and(|it| PROGRAM_EXTENSIONS.iter().any(|e| it == *e));
    if is_script && path.is_file() { Some(path) } else { which::which(path).ok() }
}
