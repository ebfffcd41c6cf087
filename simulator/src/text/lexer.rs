//! Tokens. Keywords are plain words, so that an attribute newer than this code still reads.

use std::ops::Range;

use logos::{Lexer, Logos, Skip};

/// The kind of a token; its text is a slice of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\r\n\x0c]+")]
pub(super) enum Token {
    /// A keyword, a type such as `i32`, `...` or a comdat's name.
    #[regex(r"[a-zA-Z$._][-a-zA-Z$._0-9]*")]
    Word,
    #[regex(r"[-+0-9][-+a-zA-Z$._0-9]*")]
    Number,
    #[token("\"", close_quote)]
    String,
    /// A word, number or string, and the colon that follows it.
    Label,
    #[regex(r"%[-a-zA-Z$._0-9]+")]
    #[token("%\"", close_quote)]
    Local,
    #[regex(r"@[-a-zA-Z$._0-9]+")]
    #[token("@\"", close_quote)]
    Global,
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    #[regex(r"![0-9]+")]
    MetadataId,
    #[regex(r"#[0-9]+")]
    AttributeGroup,
    #[regex(r"#[a-z_]+")]
    DebugRecord,
    #[regex(r"\^[0-9]+")]
    SummaryId,
    #[token("!")]
    Bang,
    #[token("=")]
    Equals,
    #[token(",")]
    Comma,
    #[token("*")]
    Star,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    /// Only found in text that is carried as spelled.
    #[token("|")]
    #[token(":")]
    Separator,
    /// A stray character or an unclosed string. Comments hang here too, but yield no token.
    #[token(";", skip_line)]
    #[token("/*", skip_block_comment)]
    Invalid,
    End,
}

fn close_quote(lexer: &mut Lexer<'_, Token>) -> bool {
    lexer.remainder().find('"').map(|quote| lexer.bump(quote + 1)).is_some()
}

fn skip_line(lexer: &mut Lexer<'_, Token>) -> Skip {
    lexer.bump(line_around(lexer.remainder(), 0).end);
    Skip
}

fn skip_block_comment(lexer: &mut Lexer<'_, Token>) -> Skip {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |at| at + "*/".len()));
    Skip
}

/// The line that holds an offset, without its end. As in LLVM, CR ends a line too.
pub(super) fn line_around(source: &str, offset: usize) -> Range<usize> {
    let (left, right) = source.as_bytes().split_at(offset);
    let start = memchr::memrchr2(b'\n', b'\r', left).map_or(0, |end| end + 1);
    start..offset + memchr::memchr2(b'\n', b'\r', right).unwrap_or(right.len())
}

/// The next token; the lexer's span is then its text.
#[inline]
pub(super) fn next(lexer: &mut Lexer<'_, Token>) -> Token {
    match lexer.next() {
        Some(Ok(Token::Word | Token::Number | Token::String))
            if lexer.remainder().starts_with(':') =>
        {
            lexer.bump(1);
            Token::Label
        }
        Some(token) => token.unwrap_or(Token::Invalid),
        None => Token::End,
    }
}

/// Whether the keyword `ptr` occurs, which as in LLVM makes every pointer opaque. The type of an
/// `alloca` depends on this before the text has shown it.
pub(super) fn has_opaque_pointers(source: &str) -> bool {
    let mut lexed = 0;
    memchr::memmem::find_iter(source.as_bytes(), "ptr").any(|at| {
        if at < lexed || source[..at].ends_with(|c: char| c.is_alphanumeric() || c == '%') {
            return false;
        }
        let line = line_around(source, at);
        lexed = line.end;
        let mut line = Token::lexer(&source[line]);
        while let token = next(&mut line)
            && token != Token::End
        {
            if token == Token::Word && line.slice() == "ptr" {
                return true;
            }
        }
        false
    })
}
