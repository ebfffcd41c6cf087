//! The one table of intrinsics that are known by name. Lowering and the manual both read it.

use std::fmt::Write;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::markers::UNKNOWN_FUNCTIONS;
use super::{FAMILIES, Lowerer, Meant, NamedCall};
use crate::ir::Intrinsic;

/// What a call's name has in place of each pair of braces in its row.
pub(in crate::lower) type Choices = [&'static str; 3];

/// Emits what a call does.
pub(super) type Meaning = for<'a> fn(&mut Lowerer<'a, '_>, NamedCall<'a>) -> Meant<'a>;

pub(super) struct Row {
    /// The names after `llvm.` and before the type suffixes; `{a,b}` stands for each in turn.
    names: &'static str,
    text: &'static str,
    meaning: Meaning,
}

pub(super) const fn row(names: &'static str, text: &'static str, meaning: Meaning) -> Row {
    Row { names, text, meaning }
}

/// A row that its family's introduction explains.
pub(super) const fn plain(names: &'static str, meaning: Meaning) -> Row {
    row(names, "", meaning)
}

/// A section of the manual.
pub(super) struct Family {
    pub title: &'static str,
    pub introduction: &'static str,
    pub rows: &'static [Row],
}

/// Every name that a pattern stands for.
fn expanded(pattern: &'static str) -> Vec<(String, Choices)> {
    let mut parts = pattern.split('{');
    let mut names = vec![(parts.next().unwrap_or_default().to_owned(), Choices::default())];
    for (group, part) in parts.enumerate() {
        let (options, rest) = part.split_once('}').expect("a closing brace");
        let longer = names.iter().flat_map(|(name, choices)| {
            options.split(',').map(move |option| {
                let mut choices = *choices;
                choices[group] = option;
                ([name, option, rest].concat(), choices)
            })
        });
        names = longer.collect();
    }
    names
}

static BY_NAME: LazyLock<HashMap<String, (Meaning, Choices)>> = LazyLock::new(|| {
    let mut table = HashMap::default();
    for row in FAMILIES.iter().flat_map(|family| family.rows) {
        for (name, choices) in expanded(row.names) {
            let earlier = table.insert(name, (row.meaning, choices));
            debug_assert!(earlier.is_none(), "{} repeats a name", row.names);
        }
    }
    table
});

/// Whether the rest of a name starts with a type, such as `i32`, `v4f32`, `p0` or `bf16`.
fn starts_with_type(rest: &str) -> bool {
    let number = rest.strip_prefix(['i', 'f', 'v', 'p', 'a']).or_else(|| rest.strip_prefix("bf"));
    number.is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()))
}

/// The row for a function's name. Only types may follow, or `mad.sat` would pass for `mad`.
pub(super) fn find(name: &str) -> Option<(Meaning, Choices)> {
    let name = name.trim_matches('"').strip_prefix("llvm.")?;
    let dots = name.match_indices('.').map(|(at, _)| at);
    let mut ends = dots.filter(|at| starts_with_type(&name[at + 1..])).chain([name.len()]);
    ends.find_map(|end| BY_NAME.get(&name[..end]).copied())
}

/// The names, after `llvm.`, of the intrinsics that the IR itself knows.
fn region_names() -> impl Iterator<Item = String> {
    Intrinsic::ALL.iter().flat_map(|it| it.stems()).map(|stem| format!("genx.{stem}"))
}

/// Every intrinsic that has a meaning here, by its name without types.
pub fn modelled_intrinsics() -> impl Iterator<Item = String> {
    let known = FAMILIES.iter().filter(|family| family.title != UNKNOWN_FUNCTIONS.title);
    let named = known.flat_map(|family| family.rows).flat_map(|row| expanded(row.names));
    region_names().chain(named.map(|(name, _)| name)).map(|name| format!("llvm.{name}"))
}

/// A pattern without the braces that hold only one choice.
fn readable(pattern: &str) -> String {
    let mut parts = pattern.split('{');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| match part.split_once('}') {
        Some((only, rest)) if !only.contains(',') => text + only + rest,
        _ => text + "{" + part,
    })
}

/// The manual's list of what is modelled, as Markdown.
pub fn intrinsics_manual() -> String {
    let mut page = String::new();
    let mut section = |title: &str, introduction: &str, listed: Vec<String>, table: String| {
        _ = write!(page, "\n## {title}\n\n{introduction}\n");
        if !listed.is_empty() {
            _ = write!(page, "\n`{}`\n", listed.join("`,\n`"));
        }
        if !table.is_empty() {
            _ = write!(page, "\n| Name | Meaning |\n|---|---|\n{table}");
        }
    };
    section(
        "GenX regions, masks and registers",
        "See [regions](verdicts.md#regions) and [the hardware model](machine.md).",
        region_names().collect(),
        String::new(),
    );
    for Family { title, introduction, rows } in FAMILIES {
        let (bare, explained): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.text.is_empty());
        let table = explained.iter().fold(String::new(), |mut table, Row { names, text, .. }| {
            _ = writeln!(table, "| `{}` | {text} |", readable(names));
            table
        });
        section(title, introduction, bare.iter().map(|row| readable(row.names)).collect(), table);
    }
    page
}
