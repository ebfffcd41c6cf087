//! Which programs a finding may name. A finding can come from anyone, so a command in it is run
//! only if this user once typed it, and only in the folder where they did.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::json;

use crate::report::publish_text;
use crate::subject::fingerprint;

/// An option and its value.
type Program = (&'static str, String);

/// The file that vouches for a program in a folder, and what it must hold.
fn voucher((option, value): &Program, directory: &Path) -> Option<(PathBuf, String)> {
    let state = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let state = state.or_else(|| Some(env::home_dir()?.join(".local/state")))?;
    let text = json!({ "option": option, "value": value, "directory": directory.to_str()? });
    let name = fingerprint::of_texts([text.to_string()]);
    Some((state.join("lanediff/typed").join(name), format!("{text}\n")))
}

/// Notes that the user has named these programs here, and returns where that is if there are any.
pub(in crate::cli) fn remember(programs: &[Program]) -> Option<PathBuf> {
    let directory =
        env::current_dir().ok().filter(|it| !programs.is_empty() && it.to_str().is_some())?;
    for (path, text) in programs.iter().filter_map(|program| voucher(program, &directory)) {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        // Without it, `replay` asks for the subject.
        _ = folder.recursive(true).create(path.parent()?).and_then(|()| publish_text(&path, &text));
    }
    Some(directory)
}

/// Whether the user has named all of these programs in this folder.
pub(super) fn knows(programs: &[Program], directory: &Path) -> bool {
    let holds = |(path, text)| fs::read_to_string(path).is_ok_and(|held| held == text);
    directory.is_dir() && programs.iter().all(|it| voucher(it, directory).is_some_and(holds))
}
