//! Our side of one worker process.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

use super::wire::{self, Greeting, Phase, Request, Tag};
use super::{IgcOptions, WORKER_COMMAND};
use crate::subject::SubjectError;
use crate::subject::process::Group;

/// Time enough for a loaded machine to get round to a worker. A fork limits its own processor time.
const SLACK: Duration = Duration::from_mins(1);

/// How much is read of what a fork printed before it died.
const LOG_BYTES: u64 = 16 << 10;

pub(super) struct Worker {
    socket: UnixStream,
    /// Its standard output and error, since the last fork.
    log: File,
    child: Child,
    _group: Group,
    fork: Fork,
}

/// What the current fork has been through.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fork {
    Fresh,
    Used,
    /// A pass went wrong in it, so its memory is not to be trusted.
    Spoiled,
}

/// What came of a request.
#[derive(Default)]
pub(super) struct Reply {
    pub output: Option<Vec<u8>>,
    pub refusal: Option<String>,
    /// What LLVM's verifier says.
    pub broken: Option<String>,
    pub death: Option<Death>,
    /// Whether the fork had run nothing before.
    pub alone: bool,
}

pub(super) struct Death {
    pub status: ExitStatus,
    pub phase: Phase,
    /// As [`Tag::Stack`] has it; empty if it is not known.
    pub stack: Vec<u32>,
    pub log: String,
}

impl Worker {
    pub fn start(options: &IgcOptions) -> Result<(Self, Greeting), SubjectError> {
        let program = options.worker.display();
        let mut worker = Self::spawn(options).map_err(|error| {
            SubjectError(format!("cannot start {program} to host IGC: {error}"))
        })?;
        let hello = worker.receive().ok().and_then(|(_, json)| serde_json::from_slice(&json).ok());
        let silent = || Err(format!("IGC did not start up: {}", worker.take_log().trim()));
        let greeting: Result<Greeting, String> = hello.unwrap_or_else(silent);
        worker.take_log();
        Ok((worker, greeting.map_err(SubjectError)?))
    }

    fn spawn(options: &IgcOptions) -> io::Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(SLACK))?;
        socket.set_write_timeout(Some(SLACK))?;
        let (log, group) = (tempfile::tempfile()?, Group::new()?);
        let mut command = Command::new(&options.worker);
        command.args([WORKER_COMMAND, "--", &options.passes]).stdin(OwnedFd::from(theirs));
        command.stdout(log.try_clone()?).stderr(log.try_clone()?);
        if let Some(folder) = &options.library {
            let mut path = folder.clone().into_os_string();
            if let Some(rest) = std::env::var_os("LD_LIBRARY_PATH").filter(|it| !it.is_empty()) {
                path.extend([":".as_ref(), rest.as_os_str()]);
            }
            command.env("LD_LIBRARY_PATH", path);
        }
        Ok(Self {
            socket,
            log,
            child: group.spawn(&mut command)?,
            _group: group,
            fork: Fork::Fresh,
        })
    }

    fn receive(&self) -> io::Result<(Tag, Vec<u8>)> {
        wire::receive(&self.socket)
    }

    /// Call it only while the worker waits: the two share a position in the file.
    fn take_log(&mut self) -> String {
        let mut bytes = Vec::new();
        let mut take = || {
            self.log.rewind()?;
            (&self.log).take(LOG_BYTES).read_to_end(&mut bytes)?;
            self.log.set_len(0)?;
            self.log.rewind()
        };
        // The log only adds detail to a failure.
        _ = take();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Runs a pass on a module; with `alone`, in a fork that has run nothing else. After an error
    /// the worker is of no more use.
    pub fn ask(&mut self, request: &Request<'_>, module: &str, alone: bool) -> io::Result<Reply> {
        if self.fork == Fork::Spoiled || (alone && self.fork == Fork::Used) {
            wire::send(&self.socket, Tag::Renew, &[])?;
            while self.receive()?.0 != Tag::Ended {}
            self.take_log();
            self.fork = Fork::Fresh;
        }
        let mut reply = Reply { alone: self.fork == Fork::Fresh, ..Reply::default() };
        let mut message = serde_json::to_vec(request)?;
        message.push(b'\n');
        message.extend(module.as_bytes());
        self.socket
            .set_read_timeout(Some(SLACK + Duration::from_micros(request.microseconds) * 10))?;
        wire::send(&self.socket, Tag::Compile, &message)?;

        let (mut phase, mut stack) = (Phase::Running, Vec::new());
        loop {
            let (tag, body) = self.receive()?;
            let text = || Some(String::from_utf8_lossy(&body).into_owned());
            let mut words = body.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
            match tag {
                Tag::Broken => reply.broken = text(),
                Tag::Signal => {
                    phase = body.first().and_then(|&it| Phase::from_repr(it)).unwrap_or(phase);
                }
                Tag::Stack => stack = words.collect(),
                Tag::Ended => {
                    let status = ExitStatus::from_raw(words.next().unwrap_or(0) as i32);
                    reply.death = Some(Death { status, phase, stack, log: self.take_log() });
                    self.fork = Fork::Fresh;
                    return Ok(reply);
                }
                Tag::Refused => {
                    (reply.refusal, self.fork) = (text(), Fork::Spoiled);
                    return Ok(reply);
                }
                Tag::Output => {
                    reply.output = Some(body);
                    self.fork = if reply.broken.is_some() { Fork::Spoiled } else { Fork::Used };
                    return Ok(reply);
                }
                Tag::Compile | Tag::Renew | Tag::Hello => {
                    return Err(io::ErrorKind::InvalidData.into());
                }
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // An idle fork ends when the socket does, and is then waited for, so that its processor
        // time counts as ours. One that is stuck dies with the group.
        _ = self.socket.shutdown(std::net::Shutdown::Write);
        _ = self.socket.set_read_timeout(Some(Duration::from_secs(1)));
        _ = io::copy(&mut &self.socket, &mut io::sink());
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
