//! The parser, the printer and the verifier, through text.

mod errors;
mod round_trip;
mod rules;

use lanediff_simulator::ir::Module;
use lanediff_simulator::text::{self, ParseError};

const OPAQUE: &str = include_str!("opaque.ll");
const TYPED: &str = include_str!("typed.ll");

fn read(source: &str) -> Result<Module, ParseError> {
    text::read("k.ll", source.as_bytes())
}
