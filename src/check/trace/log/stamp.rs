//! What a CI system or a build tool puts before each line: a time, a job, a test's number.
//!
//! No format is listed. Whatever precedes a banner shows the shape, and the next line confirms it.

/// A prefix in which each word or number stands for any other.
#[derive(Clone, Default)]
pub(super) struct Stamp(String);

impl Stamp {
    /// None if the text is mere words, which could be the start of a line of IR.
    pub fn like(lead: &str) -> Option<Self> {
        let is_prose = lead.chars().all(|c| c.is_alphabetic() || c == ' ');
        (lead.is_empty() || !is_prose).then(|| Self(lead.to_owned()))
    }

    /// The line without the stamp, if it starts with one.
    pub fn strip<'l>(&self, mut line: &'l str) -> Option<&'l str> {
        let mut shape = self.0.trim_end();
        let gap = &self.0[shape.len()..];
        // Numbers are often padded with spaces.
        while let Some(next) = shape.trim_start().chars().next() {
            (shape, line) = (shape.trim_start(), line.trim_start());
            (shape, line) = if next.is_alphanumeric() {
                (after_word(shape)?, after_word(line)?)
            } else {
                (&shape[next.len_utf8()..], line.strip_prefix(next)?)
            };
        }
        line.strip_prefix(gap).or(line.is_empty().then_some(""))
    }
}

fn after_word(text: &str) -> Option<&str> {
    Some(text.trim_start_matches(char::is_alphanumeric)).filter(|rest| rest.len() < text.len())
}
