//! Errors that point into the source.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::lexer::line_around;

/// How many bytes of a long line are kept on each side of the fault.
const CONTEXT: usize = 400;

/// Why text gives no module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It cannot be read.
    Syntax,
    /// It is well formed up to the fault, which is a broken rule of the IR.
    InvalidIr,
    /// It may be valid, but is in another format or past a limit.
    Unsupported,
}

/// A fault at some bytes of the source. It is boxed to keep the parser's results small.
#[derive(Debug)]
pub(super) struct Failure {
    span: Range<usize>,
    message: String,
    cause: Cause,
}

impl Failure {
    /// Text that cannot be read.
    #[cold]
    pub fn syntax(span: Range<usize>, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { span, message: message.into(), cause: Cause::Syntax })
    }

    /// Text that can be read, but breaks a rule of the IR.
    #[cold]
    pub fn invalid(span: Range<usize>, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { span, message: message.into(), cause: Cause::InvalidIr })
    }

    /// Text that is past a limit.
    #[cold]
    pub fn unsupported(span: Range<usize>, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { span, message: message.into(), cause: Cause::Unsupported })
    }

    /// Finds the line and the column.
    pub fn locate(self, source: &str) -> ParseError {
        let start = source.floor_char_boundary(self.span.start.min(source.trim_end().len()));
        let Range { start: line_start, end: line_end } = line_around(source, start);
        let above = &source[..line_start];
        let end = source.floor_char_boundary(self.span.end.min(start + CONTEXT));
        let end = end.clamp(start, line_end);
        let from = source.floor_char_boundary(start.saturating_sub(CONTEXT)).max(line_start);
        let to = source.floor_char_boundary(end + CONTEXT).min(line_end);
        let place = Place {
            line: above.matches(['\r', '\n']).count() - above.matches("\r\n").count() + 1,
            column: source[line_start..start].chars().count() + 1,
            excerpt: source[from..to].into(),
            span: start - from..end - from,
        };
        let Self { message, cause, .. } = self;
        ParseError { path: None, message, cause, place: Some(Box::new(place)) }
    }
}

#[derive(Clone, Debug)]
struct Place {
    line: usize,
    column: usize,
    excerpt: String,
    /// The fault's bytes in the excerpt.
    span: Range<usize>,
}

/// Why text is not a module. It displays as the message, the place and the source line.
#[derive(Clone)]
pub struct ParseError {
    path: Option<String>,
    message: String,
    cause: Cause,
    place: Option<Box<Place>>,
}

impl ParseError {
    pub(super) fn of_whole_file(message: &str) -> Self {
        Self { path: None, message: message.into(), cause: Cause::Unsupported, place: None }
    }

    /// Names the file that the text came from.
    pub fn in_file(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line of the fault, from 1; 0 if the whole file is at fault.
    pub fn line(&self) -> usize {
        self.place.as_ref().map_or(0, |place| place.line)
    }

    /// The column of the fault, from 1; 0 if the whole file is at fault.
    pub fn column(&self) -> usize {
        self.place.as_ref().map_or(0, |place| place.column)
    }

    /// What sort of fault it is.
    pub fn cause(&self) -> Cause {
        self.cause
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.as_deref().unwrap_or("<input>");
        let Some(place) = &self.place else { return write!(f, "{path}: {}", self.message) };
        let title = format!("{path}:{}:{}: {}", place.line, place.column, self.message);
        let snippet = Snippet::source(&place.excerpt)
            .line_start(place.line)
            .annotation(AnnotationKind::Primary.span(place.span.clone()));
        let report = Level::ERROR.no_name().primary_title(title).element(snippet);
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

/// As `Display`, so that a failed `unwrap` shows the source line.
impl fmt::Debug for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for ParseError {}
