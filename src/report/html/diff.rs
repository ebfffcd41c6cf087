//! Two kernels as one listing, with the words that changed marked.

use std::collections::HashMap;

use maud::{Html, html};
use similar::{ChangeTag, TextDiff};

use crate::check::Kind;
use crate::ir::Intrinsic;
use crate::reduce::Finding;

/// How the lines start that a compiler rewrites without any bearing on a fault.
const NOISE: [&str; 6] = ["declare ", "attributes ", "target ", "source_filename", "!", ";"];

/// A line without the types in the names of its intrinsics, which its operands repeat.
fn unmangled(line: &str) -> String {
    let pieces = line.split_inclusive('(').map(|piece| match piece.rsplit_once('@') {
        Some((start, name)) if name.ends_with('(') => {
            format!("{start}@{}(", Intrinsic::without_types(&name[..name.len() - 1]))
        }
        _ => piece.into(),
    });
    pieces.collect()
}

/// The lines of a module that are code or data, with each group of attributes spelled out.
fn code(module: &str, is_valid: bool) -> String {
    let groups = module.lines().filter_map(|it| it.strip_prefix("attributes ")?.split_once(" = "));
    let groups: HashMap<&str, &str> = groups.collect();
    let spelled = |word| groups.get(word).map_or(word, |it| it.trim_matches(['{', ' ', '}']));
    let is_code = |line: &&str| !line.is_empty() && !NOISE.iter().any(|it| line.starts_with(it));
    let lines = module.lines().filter(is_code).map(|line| {
        let line = line.split(' ').map(spelled).collect::<Vec<_>>().join(" ") + "\n";
        if is_valid { unmangled(&line) } else { line }
    });
    lines.collect()
}

/// The changes that a pass made, or only its input if it made nothing.
pub(super) fn diff(Finding { before, after, symptom, .. }: &Finding) -> Html {
    let is_valid = symptom.kind != Kind::InvalidIr;
    let [before, after] = [before, after.as_ref().unwrap_or(before)].map(|it| code(it, is_valid));
    let diff = TextDiff::from_lines(&before, &after);
    html! {
        .diff {
            @for change in diff.ops().iter().flat_map(|op| diff.iter_inline_changes_deadline(op, None)) {
                @let (class, sign) = match change.tag() {
                    ChangeTag::Equal => ("same", ""),
                    ChangeTag::Delete => ("removed", "−"),
                    ChangeTag::Insert => ("added", "+"),
                };
                div.(class) data-sign=(sign) {
                    @for (changed, text) in change.iter_strings_lossy() {
                        @let text = text.trim_end_matches('\n');
                        @if changed { mark { (text) } } @else { (text) }
                    }
                }
            }
        }
    }
}
