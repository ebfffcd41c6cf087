//! Cutting a compiler's log into dumps, holding one at a time.

mod banner;
mod body;
mod folder;
mod stamp;

use std::io::{self, BufRead, Read};

pub use banner::{Banner, Moment, Unit};
pub use body::Extent;
pub use folder::DumpFile;

use banner::BannerLine;
use body::Body;
use stamp::Stamp;

/// The most that a line or a dump may hold. A log may be of any size.
const MAX_DUMP_BYTES: usize = 256 << 20;

/// A banner, and the IR under it.
#[derive(Clone, Debug)]
pub struct Dump {
    /// What its banner says.
    pub banner: Banner,
    /// The line of the banner, from 1.
    pub line: u64,
    /// How much it shows.
    pub extent: Extent,
    /// The IR, without comments, empty lines and other output.
    pub text: String,
}

/// The dumps of a log, in order.
pub struct Dumps<R> {
    log: R,
    line: u64,
    /// The dump that is being read, with its line.
    open: Option<(Banner, u64)>,
    body: Body,
    stamp: Stamp,
    /// What preceded the last banner, until the next line shows whether it is a stamp.
    proposed: Option<Stamp>,
}

impl<R: BufRead> Dumps<R> {
    /// Reads a log. What precedes the first banner is ignored.
    pub fn new(log: R) -> Self {
        let (body, stamp) = Default::default();
        Self { log, line: 0, open: None, body, stamp, proposed: None }
    }

    /// Reads a file that holds one dump. `banner` counts if the file has none of its own.
    pub fn under(banner: Banner, file: R) -> Self {
        Self { open: Some((banner, 0)), ..Self::new(file) }
    }

    fn read(&mut self) -> io::Result<Option<Dump>> {
        let refuse = |reason: &str| Err(io::Error::new(io::ErrorKind::InvalidData, reason));
        if self.line == 0
            && let Some(advice) = crate::text::foreign_format(self.log.fill_buf()?)
        {
            return refuse(advice);
        }
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            if self.log.by_ref().take(MAX_DUMP_BYTES as u64).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(self.close());
            }
            if self.body.text.len() + bytes.len() >= MAX_DUMP_BYTES {
                return refuse("a dump is larger than the limit of 256 MiB");
            }
            if bytes.contains(&0x1b) {
                bytes = anstream::adapter::strip_bytes(&bytes).into_vec();
            }
            self.line += 1;
            let line = String::from_utf8_lossy(&bytes);
            if let Some(dump) = self.take(line.trim_start_matches('\u{feff}').trim_end()) {
                return Ok(Some(dump));
            }
        }
    }

    /// Takes a line in, and gives the dump that it ends.
    fn take(&mut self, line: &str) -> Option<Dump> {
        if let Some(BannerLine { lead, banner, rest }) = BannerLine::find(line) {
            let is_placeholder = |dump: &Dump| dump.line == 0 && dump.extent == Extent::Nothing;
            let ended = self.close().filter(|dump| !is_placeholder(dump));
            self.open = banner.map(|banner| (banner, self.line));
            self.proposed = Stamp::like(lead);
            self.body.push(rest);
            return ended;
        }
        if self.open.is_some() && !line.is_empty() {
            if let Some(stamp) = self.proposed.take().filter(|stamp| stamp.strip(line).is_some()) {
                self.stamp = stamp;
            }
            self.body.push(self.stamp.strip(line).unwrap_or(line));
        }
        None
    }

    fn close(&mut self) -> Option<Dump> {
        let Body { text, extent, .. } = std::mem::take(&mut self.body);
        self.open.take().map(|(banner, line)| Dump { banner, line, extent, text })
    }
}

impl<R: BufRead> Iterator for Dumps<R> {
    type Item = io::Result<Dump>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}
