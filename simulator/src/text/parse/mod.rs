//! A recursive-descent parser that builds the IR in one pass. This file is its token cursor.

mod attributes;
mod call;
mod carried;
mod constant;
mod function;
mod instruction;
mod locals;
mod metadata;
mod named_types;
mod toplevel;
mod types;

use std::ops::Range;
use std::str::FromStr;

use foldhash::HashMap;
use logos::{Lexer, Logos};
use smol_str::SmolStr;

use super::error::Failure;
use super::lexer::{self, Token};
use super::name;
use crate::ir::{Function, Module, Name, Type, VerifyError};

/// How deeply types, constants and metadata may nest. All that walks them may then recurse.
const MAX_DEPTH: u32 = 64;

type Result<T> = std::result::Result<T, Box<Failure>>;

/// Where each symbol and instruction was written.
#[derive(Default)]
pub(super) struct Places(HashMap<Name, SymbolPlace>);

#[derive(Default)]
struct SymbolPlace {
    name: Range<usize>,
    /// By instruction index.
    insts: Vec<Range<u32>>,
}

impl Places {
    /// The text that the verifier objects to.
    pub fn of(&self, error: &VerifyError) -> Range<usize> {
        let Some(symbol) = self.0.get(&error.symbol) else { return 0..0 };
        let inst = error.inst.and_then(|inst| symbol.insts.get(inst.as_u32() as usize));
        inst.map_or(symbol.name.clone(), |span| span.start as usize..span.end as usize)
    }
}

struct Parser<'s> {
    source: &'s str,
    lexer: Lexer<'s, Token>,
    /// The token that is looked at but not yet taken, with its text and its offset.
    token: Token,
    text: &'s str,
    start: usize,
    previous_end: usize,
    depth: u32,
    opaque_pointers: bool,
    module: Module,
    /// The function being read. Between functions, a stand-in that holds the module's constants.
    function: Function,
    locals: locals::Locals<'s>,
    named_types: named_types::NamedTypes,
    /// Metadata nodes that were used before they were defined.
    awaited_nodes: HashMap<u32, Range<usize>>,
    /// The signature of the first call to each `llvm.*` function that was not declared by then.
    awaited_intrinsics: crate::ir::NameMap<Type>,
    places: Places,
}

/// Reads a whole module.
pub(super) fn module(source: &str) -> Result<(Module, Places)> {
    let mut parser = Parser {
        source,
        lexer: Token::lexer(source),
        token: Token::End,
        text: "",
        start: 0,
        previous_end: 0,
        depth: 0,
        opaque_pointers: lexer::has_opaque_pointers(source),
        module: Module::default(),
        function: Function::new(Type::VOID, &[]),
        locals: locals::Locals::default(),
        named_types: named_types::NamedTypes::default(),
        awaited_nodes: HashMap::default(),
        awaited_intrinsics: crate::ir::NameMap::default(),
        places: Places::default(),
    };
    parser.advance();
    while parser.token != Token::End {
        parser.item()?;
    }
    parser.finish_types()?;
    parser.finish_metadata()?;
    parser.declare_intrinsics();
    parser.module.constants = parser.function.constants;
    Ok((parser.module, parser.places))
}

impl<'s> Parser<'s> {
    /// Takes the current token, and returns its text.
    fn advance(&mut self) -> &'s str {
        self.previous_end = self.start + self.text.len();
        self.token = lexer::next(&mut self.lexer);
        self.start = self.lexer.span().start;
        std::mem::replace(&mut self.text, self.lexer.slice())
    }

    /// Continues from another offset.
    fn seek(&mut self, offset: usize) {
        self.lexer = Token::lexer(self.source);
        self.lexer.bump(offset);
        (self.start, self.text) = (offset, "");
        self.advance();
    }

    /// The token after the current one.
    fn peek(&self) -> Token {
        lexer::next(&mut self.lexer.clone())
    }

    #[inline]
    fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// From an offset to the end of the last token taken.
    #[inline]
    fn since(&self, start: usize) -> Range<usize> {
        start..self.previous_end
    }

    #[inline]
    fn starts_line(&self) -> bool {
        self.source[self.previous_end..self.start].contains(['\n', '\r'])
    }

    #[inline]
    fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    /// Takes a keyword or a punctuation mark, if it is next.
    #[inline]
    fn eat_text(&mut self, text: &str) -> bool {
        let found = match (self.text.as_bytes(), text.as_bytes()) {
            ([mark], [wanted]) => mark == wanted,
            (word, wanted) => word == wanted,
        };
        found && self.eat(self.token)
    }

    /// Takes a keyword or a punctuation mark, which must be next.
    #[inline]
    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat_text(text) { Ok(()) } else { Err(self.expected_text(text)) }
    }

    /// Takes a token of a kind that must be next.
    #[inline]
    fn take(&mut self, token: Token, what: &str) -> Result<&'s str> {
        if self.token == token { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    #[cold]
    fn expected_text(&self, text: &str) -> Box<Failure> {
        self.expected(&format!("`{text}`"))
    }

    #[cold]
    fn expected(&self, what: &str) -> Box<Failure> {
        let found = match self.token {
            Token::End => "the end of the file".into(),
            Token::Invalid if self.text.ends_with('"') => "a string that is never closed".into(),
            Token::Invalid if self.text == "\x1b" => {
                "a terminal colour code; save the file without colours".into()
            }
            _ => format!("`{:.40}`", self.text.lines().next().unwrap_or("")),
        };
        Failure::syntax(self.span(), format!("expected {what}, found {found}"))
    }

    /// Takes a token that reads as a `T` after `skip` bytes of sigil.
    #[inline]
    fn parsed<T: FromStr>(&mut self, skip: usize, what: &str) -> Result<T> {
        let value = self.text.get(skip..).and_then(|text| text.parse().ok());
        let value = value.ok_or_else(|| self.expected(what))?;
        self.advance();
        Ok(value)
    }

    /// Takes a string, and returns what is spelled between its quotes.
    fn string(&mut self) -> Result<&'s str> {
        self.take(Token::String, "a string").map(|text| &text[1..text.len() - 1])
    }

    /// Takes a name with a sigil.
    fn name(&mut self, token: Token, what: &str) -> Result<Name> {
        self.take(token, what).map(|text| Name::new(name::canonical(&text[1..])))
    }

    /// Reads items that commas separate, up to and including the closing bracket.
    #[inline]
    fn list(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        if self.eat_text(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat_text(close) {
                return Ok(());
            }
            if !self.eat(Token::Comma) {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
    }

    /// Reads something that can hold more of its kind.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.depth;
        self.deepen(1)?;
        let result = read(self);
        self.depth = outer;
        result
    }

    #[inline]
    fn deepen(&mut self, levels: u32) -> Result<()> {
        self.depth += levels;
        if self.depth > MAX_DEPTH { Err(self.too_deep()) } else { Ok(()) }
    }

    #[cold]
    fn too_deep(&self) -> Box<Failure> {
        Failure::unsupported(
            self.span(),
            format!("nesting deeper than {MAX_DEPTH} is not supported"),
        )
    }

    /// Takes a word, and the parentheses after it if there are any. Returns them on one line.
    fn verbatim(&mut self) -> Result<SmolStr> {
        let word = self.advance();
        if self.token != Token::OpenParen {
            return Ok(word.into());
        }
        let (mut text, mut open) = (String::from(word), 0usize);
        loop {
            match self.token {
                Token::OpenParen => open += 1,
                Token::CloseParen => open -= 1,
                Token::End | Token::Invalid => return Err(self.expected("`)`")),
                Token::MetadataId => self.note_node_use()?,
                _ => {}
            }
            if self.start > self.previous_end && text.len() > word.len() {
                text.push(' ');
            }
            text.push_str(self.advance());
            if open == 0 {
                return Ok(text.into());
            }
        }
    }
}
