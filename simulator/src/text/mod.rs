//! `.ll` text: what LLVM 8 to 22 print, with typed or opaque pointers.
//!
//! [`read`] takes a file's bytes to a verified module, and [`parse`] takes text to a module that
//! may yet break a rule. A [`Module`] prints itself through `Display`, or for a particular
//! compiler through [`Module::display`].
//!
//! A round trip drops comments, use-list orders, `inrange` and link-time summaries, and keeps all
//! else. Scalable vectors are refused.
#![expect(clippy::unnecessary_box_returns, reason = "a boxed failure keeps every result small")]

mod error;
mod flags;
mod lexer;
mod name;
mod number;
mod parse;
mod print;

pub use error::{Cause, ParseError};
pub use name::{escape_name, unescape};
pub use print::{Dialect, FunctionText};

use crate::ir::{self, Module};
use error::Failure;

/// The size of the largest module that is read. Parsed, it takes about five times as much.
pub const MAX_BYTES: usize = 256 << 20;
const TOO_LARGE: &str = "it is larger than the limit of 256 MiB";

/// Reads a module without [verifying](ir::verify) it.
pub fn parse(source: &str) -> Result<Module, ParseError> {
    if source.len() > MAX_BYTES {
        return Err(ParseError::of_whole_file(TOO_LARGE));
    }
    let source = without_byte_order_mark(source);
    parse::module(source).map(|(module, _)| module).map_err(|failure| failure.locate(source))
}

/// Reads and verifies the content of a file. `path` only labels errors.
pub fn read(path: &str, bytes: &[u8]) -> Result<Module, ParseError> {
    if let Some(advice) = foreign_format(bytes).or((bytes.len() > MAX_BYTES).then_some(TOO_LARGE)) {
        return Err(ParseError::of_whole_file(advice).in_file(path));
    }
    let source = String::from_utf8_lossy(bytes);
    let source = without_byte_order_mark(&source);
    let verified = parse::module(source).and_then(|(module, places)| match ir::verify(&module) {
        Ok(()) => Ok(module),
        Err(error) => Err(Failure::invalid(places.of(&error), error.message)),
    });
    verified.map_err(|failure| failure.locate(source).in_file(path))
}

fn without_byte_order_mark(source: &str) -> &str {
    source.strip_prefix('\u{feff}').unwrap_or(source)
}

/// What to do with a file that is recognisably not `.ll` text.
pub fn foreign_format(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => {
            "this is LLVM bitcode, not text; convert it with `llvm-dis`"
        }
        [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] => {
            "this is SPIR-V, not LLVM IR; convert it with `llvm-spirv -r`, then `llvm-dis`"
        }
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            "this is UTF-16; convert it with `iconv -f UTF-16 -t UTF-8`"
        }
        // A string may hold any byte.
        _ if bytes.iter().take(64).take_while(|&&byte| byte != b'"').any(|&byte| byte == 0) => {
            "this is a binary file, not LLVM IR"
        }
        _ => return None,
    })
}
