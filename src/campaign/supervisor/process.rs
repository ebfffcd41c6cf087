//! A worker process, which is started when there is a request and killed when it is late.

use std::io::{BufRead, BufReader, PipeReader, Write, stderr};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::protocol::{ANSWER, Request, broken};
use crate::campaign::CampaignError;
use crate::check::Kind;

/// Time enough for a loaded machine to start a process.
const START_UP: Duration = Duration::from_mins(1);

/// How much of what a worker prints is held back, in case it is its last words.
const HELD_LINES: usize = 4;

/// Why a request got no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Loss {
    #[error("it did not end within {0:?}")]
    Late(Duration),
    #[error("it ended the process ({0})")]
    Died(String),
}

impl Loss {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Late(_) => Kind::Hang,
            Self::Died(_) => Kind::Crash,
        }
    }
}

pub(super) struct Process {
    command: Command,
    running: Option<Running>,
}

struct Running {
    child: Child,
    /// Its standard output and error.
    lines: Receiver<String>,
}

impl Drop for Running {
    fn drop(&mut self) {
        // Either fails only if it has ended already.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

type Answer<T> = Result<Result<T, Loss>, CampaignError>;

impl Process {
    pub fn new(mut command: Command) -> Self {
        // Ctrl-C goes to the terminal's whole group, and only the supervisor should hear it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.stdin(Stdio::piped());
        Self { command, running: None }
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request, timeout: Duration) -> Answer<T> {
        let mut running = self.running.take().map_or_else(|| self.start(), Ok)?;
        let line = serde_json::to_string(request).map_err(broken)? + "\n";
        // If it has died, the end of its output says so.
        _ = running.child.stdin.as_ref().expect("a piped input").write_all(line.as_bytes());
        let answer = running.answer(timeout)?;
        self.running = answer.is_ok().then_some(running);
        Ok(answer)
    }

    fn start(&mut self) -> Result<Running, CampaignError> {
        let (reader, writer) = std::io::pipe().map_err(broken)?;
        let child = self.command.stdout(writer.try_clone().map_err(broken)?).stderr(writer).spawn();
        // The pipe ends with the child only if the command holds no copy of it.
        self.command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut running = Running { child: child.map_err(broken)?, lines: read_lines(reader) };
        running.answer::<()>(START_UP)?.map_err(broken)?;
        Ok(running)
    }
}

fn read_lines(reader: PipeReader) -> Receiver<String> {
    let (sender, lines) = sync_channel(HELD_LINES);
    std::thread::spawn(move || {
        let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
        lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
    });
    lines
}

impl Running {
    /// Waits for an answer, and passes on whatever else is printed.
    fn answer<T: DeserializeOwned>(&mut self, timeout: Duration) -> Answer<T> {
        let start = Instant::now();
        let mut printed = Vec::new();
        let pass_on = |line: &str| _ = writeln!(stderr(), "{line}");
        loop {
            let Some(left) = timeout.checked_sub(start.elapsed()) else {
                return Ok(Err(Loss::Late(timeout)));
            };
            match self.lines.recv_timeout(left) {
                Ok(line) => {
                    let (other, answer) = line.split_once(ANSWER).unzip();
                    let other = other.unwrap_or(&line);
                    printed.extend((!other.is_empty()).then(|| other.to_owned()));
                    let held = if answer.is_some() { 0 } else { HELD_LINES };
                    printed.drain(..printed.len().saturating_sub(held)).for_each(|it| pass_on(&it));
                    if let Some(answer) = answer {
                        let answer: Result<T, CampaignError> =
                            serde_json::from_str(answer).map_err(broken)?;
                        return answer.map(Ok);
                    }
                }
                Err(RecvTimeoutError::Timeout) => return Ok(Err(Loss::Late(timeout))),
                Err(RecvTimeoutError::Disconnected) => {
                    printed.insert(0, self.child.wait().map_err(broken)?.to_string());
                    return Ok(Err(Loss::Died(printed.join("; "))));
                }
            }
        }
    }
}
