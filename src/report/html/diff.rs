//! Two kernels as one listing, with the words that changed marked.

use maud::{Markup, html};
use similar::{ChangeTag, TextDiff};

/// How the lines start that a compiler rewrites without any bearing on a fault.
const NOISE: [&str; 6] = ["declare ", "attributes ", "target ", "source_filename", "!", ";"];

/// The lines of a module that are code or data.
fn code(module: &str) -> String {
    let is_code = |line: &&str| !line.is_empty() && !NOISE.iter().any(|it| line.starts_with(it));
    module.lines().filter(is_code).flat_map(|line| [line, "\n"]).collect()
}

/// The changes from one module to another, or only the first if there is no second.
pub(super) fn diff(before: &str, after: Option<&str>) -> Markup {
    let (before, after) = (code(before), code(after.unwrap_or(before)));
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
