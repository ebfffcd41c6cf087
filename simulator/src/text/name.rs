//! Quotes and escapes in names and strings.

use std::borrow::Cow;
use std::fmt;

use crate::ir::Name;

/// The bytes that the text between a pair of quotes stands for.
pub fn unescape(text: &str) -> Vec<u8> {
    let hex = |digit: u8| char::from(digit).to_digit(16);
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let [first, tail @ ..] = rest {
        let (byte, next) = match (first, tail) {
            (b'\\', [b'\\', next @ ..]) => (b'\\', next),
            (b'\\', [high, low, next @ ..]) => match (hex(*high), hex(*low)) {
                (Some(high), Some(low)) => ((high * 16 + low) as u8, next),
                _ => (*first, tail),
            },
            _ => (*first, tail),
        };
        bytes.push(byte);
        rest = next;
    }
    bytes
}

/// Bytes between quotes, escaped as LLVM escapes them.
pub(super) fn quoted(bytes: &[u8]) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        f.write_str("\"")?;
        for &byte in bytes {
            match byte {
                b' '..=b'~' if !b"\"\\".contains(&byte) => write!(f, "{}", char::from(byte))?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_str("\"")
    })
}

/// The one spelling of the name with these bytes.
pub fn escape_name(bytes: &[u8]) -> Name {
    let plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-$._".contains(byte);
    if bytes.iter().all(plain) && !bytes.first().is_some_and(u8::is_ascii_digit) {
        String::from_utf8_lossy(bytes).into()
    } else {
        smol_str::format_smolstr!("{}", quoted(bytes))
    }
}

/// The one spelling of a name as it was written, without its sigil.
#[inline]
pub(super) fn canonical(written: &str) -> Cow<'_, str> {
    match written.as_bytes() {
        [b'"', .., b'"'] => {
            escape_name(&unescape(&written[1..written.len() - 1])).to_string().into()
        }
        [b'0'..=b'9', ..] if !is_number(written) => {
            escape_name(written.as_bytes()).to_string().into()
        }
        _ => written.into(),
    }
}

/// Whether a name is really a number, or missing.
#[inline]
pub(super) fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}
