//! Telling the IR under a banner from other output, a line at a time.

/// How much of the program a dump shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    /// No IR.
    #[default]
    Nothing,
    /// The blocks of a loop, and those next to it.
    Loop,
    /// Functions, without the module around them.
    Functions,
    /// A whole module.
    Module,
    /// Machine code, which is past what can be checked.
    MachineCode,
}

/// The IR of one dump, without comments and empty lines.
#[derive(Default)]
pub(super) struct Body {
    pub text: String,
    pub extent: Extent,
    in_function: bool,
    /// Another module has begun without a banner, as when the compiler's output shares the log.
    closed: bool,
}

impl Body {
    pub fn push(&mut self, line: &str) {
        if self.closed || line.is_empty() {
            return;
        }
        if let Some(comment) = line.trim_start().strip_prefix(';') {
            return self.comment(comment.trim_start());
        }
        let kept = if self.in_function {
            // A stray line stays too. It may have swallowed an instruction, so the dump must
            // not parse.
            self.in_function = line != "}";
            true
        } else if line.starts_with("define ") && line.ends_with('{') {
            self.in_function = true;
            self.at_least(Extent::Functions);
            true
        } else if line.starts_with("declare ") && line.contains('@') {
            self.at_least(Extent::Functions);
            true
        } else if is_module_item(line) {
            self.open_module(line.starts_with("source_filename") && !self.text.is_empty());
            !self.closed
        } else if self.extent >= Extent::Functions {
            // What is left of a function whose first line was garbled: this must not parse either.
            ["  ret ", "  br ", "  unreachable"].iter().any(|end| line.starts_with(end))
        } else {
            self.extent == Extent::Loop && (line.starts_with("  ") || is_label(line))
        };
        if kept {
            self.text.push_str(line);
            self.text.push('\n');
        } else if line == "Printing <null> Function" {
            // The root of the call graph.
            self.at_least(Extent::Functions);
        } else if line.starts_with("# Machine code") && self.extent == Extent::Nothing {
            (self.extent, self.closed) = (Extent::MachineCode, true);
        }
    }

    fn at_least(&mut self, extent: Extent) {
        self.extent = self.extent.max(extent);
    }

    fn comment(&mut self, comment: &str) {
        if comment.starts_with("ModuleID") {
            self.open_module(!self.text.is_empty());
        } else if matches!(comment, "Preheader:" | "Loop:") {
            self.at_least(Extent::Loop);
        }
    }

    /// Something that only a module holds has come. A module starts with it, if at all.
    fn open_module(&mut self, is_another: bool) {
        self.closed = is_another;
        if !is_another {
            self.at_least(Extent::Module);
        }
    }
}

fn is_module_item(line: &str) -> bool {
    const OPENINGS: &[&str] =
        &["source_filename = ", "target datalayout = ", "target triple = ", "module asm \""];
    let defines = |what| {
        line.split_once(" = ").is_some_and(|(name, rest)| {
            (name.ends_with('"') || !name.contains(' ')) && rest.starts_with(what)
        })
    };
    match line.as_bytes()[0] {
        b'%' => defines("type "),
        b'$' => defines("comdat "),
        b'@' | b'!' => defines(""),
        _ => {
            OPENINGS.iter().any(|opening| line.starts_with(opening))
                || (line.starts_with("attributes #") && line.ends_with('}'))
        }
    }
}

fn is_label(line: &str) -> bool {
    line.split(';').next().is_some_and(|code| code.trim_end().ends_with(':'))
}
