//! Running other programs, within limits, so that none outlives us.

use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

/// How much is kept of the start of standard error, and of its end.
const KEPT_ERROR_BYTES: usize = 32 << 10;

/// A process group, all of which is killed when this is dropped or when we die, however we do.
/// Its leader is a shell that waits for the end of a pipe that only we hold.
pub(crate) struct Group {
    guardian: Child,
}

impl Group {
    pub fn new() -> io::Result<Self> {
        let mut guardian = Command::new("sh");
        guardian.args(["-c", "trap '' HUP INT TERM; read _; kill -s KILL 0"]);
        guardian.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { guardian: spawn_in_group(&mut guardian, 0)? })
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        spawn_in_group(command, self.guardian.id())
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        _ = self.guardian.wait();
    }
}

#[cfg(unix)]
fn spawn_in_group(command: &mut Command, group: u32) -> io::Result<Child> {
    std::os::unix::process::CommandExt::process_group(command, group as i32).spawn()
}

#[cfg(not(unix))]
fn spawn_in_group(_: &mut Command, _: u32) -> io::Result<Child> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "other compilers can be run only on Unix"))
}

/// What a program may use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// By the clock.
    pub time: Duration,
    /// The bytes of its standard output.
    pub output: usize,
}

/// How a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exited(ExitStatus),
    /// It was killed when its time was up.
    Late,
    /// It was killed for printing too much.
    Flooded,
}

pub(crate) struct Finished {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Its start and its end, if it is long.
    pub stderr: String,
}

enum Event {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Exited(io::Result<ExitStatus>),
}

/// Runs a program on an input. Whatever it has started ends with it.
pub(crate) fn run(mut command: Command, input: Vec<u8>, limits: Limits) -> io::Result<Finished> {
    let (start, group) = (Instant::now(), Group::new()?);
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = group.spawn(piped)?;
    let (sender, events) = mpsc::sync_channel(16);
    let mut stdin = child.stdin.take().expect("a pipe");
    // A program need not read all of its input.
    thread::Builder::new().spawn(move || _ = stdin.write_all(&input))?;
    forward(child.stdout.take().expect("a pipe"), Event::Stdout, sender.clone())?;
    forward(child.stderr.take().expect("a pipe"), Event::Stderr, sender.clone())?;
    thread::Builder::new().spawn(move || _ = sender.send(Event::Exited(child.wait())))?;

    let (mut group, mut ending) = (Some(group), Ending::Late);
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    while let Some(left) = limits.time.checked_sub(start.elapsed())
        && let Ok(event) = events.recv_timeout(left)
    {
        match event {
            Event::Stdout(bytes) if stdout.len() + bytes.len() > limits.output => {
                ending = Ending::Flooded;
                break;
            }
            Event::Stdout(bytes) => stdout.extend(bytes),
            Event::Stderr(bytes) => {
                stderr.extend(bytes);
                if stderr.len() > 2 * KEPT_ERROR_BYTES {
                    stderr.drain(KEPT_ERROR_BYTES..stderr.len() - KEPT_ERROR_BYTES);
                }
            }
            Event::Exited(status) => {
                ending = Ending::Exited(status?);
                // What it left running would hold the pipes open.
                drop(group.take());
            }
        }
    }
    Ok(Finished { ending, stdout, stderr: String::from_utf8_lossy(&stderr).into_owned() })
}

fn forward(
    mut pipe: impl Read + Send + 'static,
    event: fn(Vec<u8>) -> Event,
    sender: SyncSender<Event>,
) -> io::Result<()> {
    let copy = move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(count @ 1..) = pipe.read(&mut buffer)
            && sender.send(event(buffer[..count].to_vec())).is_ok()
        {}
    };
    thread::Builder::new().spawn(copy).map(drop)
}
