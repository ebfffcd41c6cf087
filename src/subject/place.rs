//! The place of a failure: a line that is the same for one fault, whatever the kernel and the run.

use std::process::ExitStatus;

const MOST_CHARACTERS: usize = 160;

/// A message without what varies with the kernel: quoted text, names, types and numbers.
pub(crate) fn of_invalid(message: &str) -> String {
    let line = message.lines().next().unwrap_or_default();
    let mut plain = String::new();
    let mut rest = line.chars().peekable();
    while let Some(first) = rest.next() {
        let in_word = plain.ends_with(char::is_alphanumeric);
        match first {
            '`' | '"' | '\'' if !in_word => _ = rest.find(|&it| it == first),
            '<' => _ = rest.find(|&it| it == '>'),
            '%' | '@' | '0'..='9' => {
                while rest.next_if(|&it| it.is_alphanumeric() || "._".contains(it)).is_some() {}
            }
            _ => {
                plain.push(first);
                continue;
            }
        }
        plain.push('_');
    }
    shortened(&plain)
}

fn shortened(text: &str) -> String {
    text.trim().chars().take(MOST_CHARACTERS).collect()
}

/// The signal that ended a program, or that ended the program of which it is the shell.
pub(crate) fn signal(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(signal);
    }
    status.code().map(|code| code - 128).filter(|signal| (1..32).contains(signal))
}

/// How a program ended, such as `SIGSEGV` or `exit code 3`.
pub(crate) fn ending(status: ExitStatus) -> String {
    match signal(status) {
        Some(signal) => signal_hook::low_level::signal_name(signal)
            .map_or_else(|| format!("signal {signal}"), str::to_owned),
        None => format!("exit code {}", status.code().unwrap_or_default()),
    }
}

/// The failed assertion or fatal error that a program reported, if it did.
pub(crate) fn last_words(stderr: &str) -> Option<String> {
    stderr.lines().find_map(|line| {
        if let Some(at) = line.find("LLVM ERROR: ") {
            return Some(of_invalid(&line[at..]));
        }
        let marks = ["Assertion ", "UNREACHABLE executed", "panicked at ", "terminate called"];
        marks.iter().any(|mark| line.contains(mark)).then(|| source_line(line))
    })
}

/// A report's `FILE:LINE` without the folders of the build, and what was asserted there.
fn source_line(line: &str) -> String {
    let is_location = |word: &&str| {
        let (file, number) = word.split_once(':').unwrap_or_default();
        file.contains('.') && number.starts_with(|it: char| it.is_ascii_digit())
    };
    let Some(location) = line.split_whitespace().find(is_location) else { return shortened(line) };
    let location = location.rsplit('/').next().unwrap_or(location).trim_end_matches([':', '!']);
    let claim = line.find("Assertion ").map_or("", |at| &line[at..]);
    shortened(&format!("{location} {claim}"))
}

/// Where a program crashed, going by its last words or by LLVM's stack dump.
pub(crate) fn of_crash(status: ExitStatus, stderr: &str) -> String {
    last_words(stderr).unwrap_or_else(|| {
        let ending = ending(status);
        if let Some(frame) = first_own_frame(stderr) {
            return shortened(&format!("{ending} in {frame}"));
        }
        let line = stderr.lines().find(|line| line.contains("error"));
        match line.or_else(|| stderr.lines().find(|line| !line.trim().is_empty())) {
            Some(line) => format!("{ending}: {}", of_invalid(line)),
            None => ending,
        }
    })
}

/// The frame under the signal handler and the C library, in a line such as
/// `4  libLLVM.so 0x00007f1c2a8d31f4 llvm::Value::getName() const + 20`.
fn first_own_frame(stderr: &str) -> Option<String> {
    let frames = stderr.lines().filter(|line| {
        let number = line.trim_start().trim_start_matches('#');
        number.starts_with(|it: char| it.is_ascii_digit()) && line.contains(" 0x")
    });
    let is_system = |line: &&str| ["libc.so", "libpthread"].iter().any(|it| line.contains(it));
    let frame = frames.skip_while(|line| !is_system(line)).find(|line| !is_system(line))?;
    let (start, rest) = frame.split_once(" 0x")?;
    let (address, symbol) = rest.split_once(' ').unwrap_or((rest, ""));
    Some(match symbol.split(['(', '+']).next().unwrap_or_default().trim() {
        // Libraries load at random, but at the start of a page.
        "" => {
            let library = start.split_whitespace().nth(1).unwrap_or_default();
            format!("{library} at 0x…{}", address.get(address.len().saturating_sub(3)..)?)
        }
        symbol => symbol.to_owned(),
    })
}
