//! What goes between a worker and its client: frames of a tag, a length and that many bytes.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub(super) enum Tag {
    /// To the worker: a line of JSON with a [`Request`], and then a module.
    Compile = 1,
    /// To the worker: end this fork, and make another. `Ended` follows.
    Renew,
    /// The first frame from the worker: the JSON of a `Result<Greeting, String>`.
    Hello,
    /// The module after the pass.
    Output,
    /// Why the input was rejected.
    Refused,
    /// What LLVM's verifier says of the output. `Output` or `Ended` follows.
    Broken,
    /// A fatal signal: the [`Phase`]. `Stack` may follow, and `Ended` does.
    Signal,
    /// The depth of the stack, and then its frames in IGC as offsets, in four bytes each.
    Stack,
    /// The wait status of a fork, in four bytes. Another has taken its place.
    Ended,
}

/// What a fork was doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub(super) enum Phase {
    Reading,
    Running,
    /// Verifying, printing or freeing the output.
    Finishing,
}

/// The most frames that a crash reports.
pub(super) const STACK_DEPTH: usize = 96;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Greeting {
    pub library: PathBuf,
    pub version: String,
    pub targets: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request<'a> {
    pub pass: &'a str,
    pub target: &'a str,
    /// Of processor time, which the machine's load does not stretch.
    pub microseconds: u64,
}

const HEADER: usize = 5;
const MOST_BYTES: u32 = 1 << 30;

/// It allocates nothing, so a signal handler may call it.
pub(super) fn send(mut to: impl Write, tag: Tag, body: &[u8]) -> io::Result<()> {
    let [a, b, c, d] = (body.len() as u32).to_le_bytes();
    let header = [tag as u8, a, b, c, d];
    // One write, so that the reader wakes once.
    let sent = to.write_vectored(&[io::IoSlice::new(&header), io::IoSlice::new(body)])?;
    to.write_all(&header[sent.min(HEADER)..])?;
    to.write_all(&body[sent.saturating_sub(HEADER)..])
}

pub(super) fn receive(mut from: impl Read) -> io::Result<(Tag, Vec<u8>)> {
    let mut header = [0; HEADER];
    from.read_exact(&mut header)?;
    let [tag, length @ ..] = header;
    let length = u32::from_le_bytes(length);
    let tag =
        Tag::from_repr(tag).filter(|_| length <= MOST_BYTES).ok_or(io::ErrorKind::InvalidData)?;
    let mut body = vec![0; length as usize];
    from.read_exact(&mut body)?;
    Ok((tag, body))
}
