//! A worker process, which is started when there is a request and killed when it falls silent.

use std::io::{BufRead, BufReader, PipeReader, Write, stderr};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::channel::{BEAT, HURRY, MARK, broken};
use crate::campaign::{CampaignError, Deadline};
use crate::check::Kind;

/// Time enough for a loaded machine to start a process, and that its subject.
const START_UP: Duration = Duration::from_mins(5);

/// How often the deadline is looked at.
const TICK: Duration = Duration::from_millis(20);

/// How long the last reductions of a campaign may go on.
const GRACE: Duration = Duration::from_millis(500);

/// How much of what a worker prints is held back, in case it is its last words.
const HELD_LINES: usize = 4;

/// Why a request got no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Loss {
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

pub(crate) struct Process {
    command: Command,
    running: Option<Running>,
    patience: Patience,
}

/// How long a worker that is alive is waited for.
enum Patience {
    /// Then its request is given up.
    Until(Deadline),
    /// It is told to make do with what it has once a request has taken [`GRACE`].
    Brief,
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
    pub fn new(mut command: Command, deadline: Deadline) -> Self {
        // Ctrl-C goes to the terminal's whole group, and only the supervisor should hear it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.stdin(Stdio::piped());
        Self { command, running: None, patience: Patience::Until(deadline) }
    }

    /// Lets requests run past the deadline, but not far.
    pub fn hurry(&mut self) {
        self.patience = Patience::Brief;
    }

    /// The answer to a request, unless the worker dies or shows no sign of life for `timeout`.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        timeout: Duration,
    ) -> Answer<T> {
        let mut running = self.running.take().map_or_else(|| self.start(), Ok)?;
        running.send(&serde_json::to_string(request).map_err(broken)?);
        let answer = running.answer(timeout, &self.patience)?;
        self.running = answer.is_ok().then_some(running);
        Ok(answer)
    }

    fn start(&mut self) -> Result<Running, CampaignError> {
        let (reader, writer) = std::io::pipe().map_err(broken)?;
        let child = self.command.stdout(writer.try_clone().map_err(broken)?).stderr(writer).spawn();
        // The pipe ends with the child only if the command holds no copy of it.
        self.command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut running = Running { child: child.map_err(broken)?, lines: read_lines(reader) };
        running.answer::<()>(START_UP, &self.patience)?.map_err(broken)?;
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
    fn send(&self, line: &str) {
        // If it has died, the end of its output says so.
        _ = self.child.stdin.as_ref().expect("a pipe").write_all(format!("{line}\n").as_bytes());
    }

    /// Waits for an answer, and passes on whatever else is printed.
    fn answer<T: DeserializeOwned>(&mut self, timeout: Duration, patience: &Patience) -> Answer<T> {
        let (mut printed, mut silence) = (Vec::new(), Duration::ZERO);
        let mut grace = Some(Instant::now());
        let pass_on = |line: &str| _ = writeln!(stderr(), "{line}");
        while silence < timeout {
            let waiting = Instant::now();
            let received = self.lines.recv_timeout(TICK);
            // The time for which a whole job was suspended is no silence of the worker's.
            silence += waiting.elapsed().min(2 * TICK);
            // A scheduler signals all processes of a job, and a worker that dies so is no finding.
            match patience {
                Patience::Until(deadline) if deadline.has_passed() => {
                    return Err(CampaignError::Stopped);
                }
                Patience::Brief if grace.take_if(|it| it.elapsed() > GRACE).is_some() => {
                    self.send(HURRY);
                }
                _ => {}
            }
            let line = match received {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => {
                    printed.insert(0, self.child.wait().map_err(broken)?.to_string());
                    return Ok(Err(Loss::Died(printed.join("; "))));
                }
            };
            let (other, message) = line.split_once(MARK).unzip();
            let (other, answer) = (other.unwrap_or(&line), message.filter(|&it| it != BEAT));
            silence = if message.is_some() { Duration::ZERO } else { silence };
            printed.extend((!other.is_empty()).then(|| other.to_owned()));
            let held = if answer.is_some() { 0 } else { HELD_LINES };
            printed.drain(..printed.len().saturating_sub(held)).for_each(|it| pass_on(&it));
            if let Some(answer) = answer {
                let answer: Result<T, CampaignError> =
                    serde_json::from_str(answer).map_err(broken)?;
                return answer.map(Ok);
            }
        }
        Ok(Err(Loss::Late(timeout)))
    }
}
