//! The process that hosts IGC. It starts up once, and then only forks and waits.
#![expect(unsafe_code, reason = "it forks, and handles signals")]

use std::ffi::{c_int, c_void};
use std::ops::Range;
use std::os::fd::FromRawFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};
use std::{io, mem, ptr};

use super::llvm::Igc;
use super::wire::{self, Greeting, Phase, Request, STACK_DEPTH, Tag};

/// A pass that allocates without end is stopped here.
const MEMORY_BYTES: u64 = 4 << 30;
const SIGNAL_STACK_BYTES: usize = 256 << 10;

/// What the signal handler needs: the way to the client, and the addresses of IGC.
static CLIENT: OnceLock<UnixStream> = OnceLock::new();
static CODE: OnceLock<Range<usize>> = OnceLock::new();
static PHASE: AtomicU8 = AtomicU8::new(Phase::Reading as u8);

fn client() -> &'static UnixStream {
    // SAFETY: the client made standard input a socket, and nothing else here reads it.
    CLIENT.get_or_init(|| unsafe { UnixStream::from_raw_fd(0) })
}

/// Ends the process without running IGC's destructors.
fn leave(code: c_int) -> ! {
    // SAFETY: it has no precondition.
    unsafe { libc::_exit(code) }
}

/// A client that has gone needs no answer.
fn send(tag: Tag, body: &[u8]) {
    wire::send(client(), tag, body).unwrap_or_else(|_| leave(0));
}

/// Serves the client on standard input, for these passes. No other thread may be running.
pub(crate) fn serve(passes: &str) -> ! {
    fix_addresses();
    let igc = Igc::load(passes);
    let hello: Result<&Greeting, &String> = igc.as_ref().map(|igc| &igc.greeting);
    send(Tag::Hello, &serde_json::to_vec(&hello).unwrap_or_default());
    let Ok(igc) = igc else { leave(2) };
    CODE.get_or_init(|| igc.code.clone());
    catch_signals();
    // Nothing in this loop allocates, so every fork starts from the same memory.
    loop {
        let mut status = 0;
        // SAFETY: there is one thread, and `status` outlives the call.
        match unsafe { libc::fork() } {
            0 => leave(answer_requests(&igc).map_or(1, |()| 0)),
            -1 => leave(1),
            fork => unsafe { libc::waitpid(fork, &raw mut status, 0) },
        };
        if client_has_left() {
            leave(0);
        }
        send(Tag::Ended, &status.to_le_bytes());
    }
}

fn client_has_left() -> bool {
    let mut byte = 0u8;
    // SAFETY: there is room for the one byte.
    unsafe { libc::recv(0, (&raw mut byte).cast(), 1, libc::MSG_PEEK | libc::MSG_DONTWAIT) == 0 }
}

/// IGC orders some of its work by address. Where the system allows it, this starts the program
/// again without random addresses, so that a seed gives the same findings in every run.
fn fix_addresses() {
    const QUERY: libc::c_ulong = 0xffff_ffff;
    // SAFETY: the call sets a flag of this process, or fails.
    let changed = unsafe {
        let current = libc::personality(QUERY);
        current & libc::ADDR_NO_RANDOMIZE == 0
            && libc::personality((current | libc::ADDR_NO_RANDOMIZE) as libc::c_ulong) != -1
    };
    if changed {
        _ = std::process::Command::new("/proc/self/exe").args(std::env::args_os().skip(1)).exec();
    }
}

fn answer_requests(igc: &Igc) -> io::Result<()> {
    while let (Tag::Compile, message) = wire::receive(client())? {
        let (request, module) = message.split_at(memchr::memchr(b'\n', &message).unwrap_or(0));
        let request: Request<'_> = serde_json::from_slice(request)?;
        let (tag, text) = compile(igc, &request, &module[1..]);
        set_timer(0);
        send(tag, &text);
    }
    Ok(())
}

fn compile(igc: &Igc, request: &Request<'_>, text: &[u8]) -> (Tag, Vec<u8>) {
    let enter = |phase| PHASE.store(phase as u8, Ordering::Relaxed);
    enter(Phase::Reading);
    let mut unit = match igc.read(text) {
        Ok(unit) => unit,
        Err(error) => return (Tag::Refused, format!("LLVM 14 rejects it: {error}").into()),
    };
    enter(Phase::Running);
    set_timer(request.microseconds.max(1));
    if let Err(error) = unit.run(request.pass, request.target) {
        return (Tag::Refused, error.into());
    }
    enter(Phase::Finishing);
    set_timer(request.microseconds.saturating_mul(4).max(1_000_000));
    let verified = unit.verify();
    if let Err(complaint) = &verified {
        send(Tag::Broken, complaint.as_bytes());
    }
    let output = unit.print();
    // Freeing a broken module may crash, and the client renews the fork anyway.
    if verified.is_ok() {
        unit.free();
    }
    (Tag::Output, output)
}

/// Raises `SIGPROF` after this much processor time; never, if it is 0.
fn set_timer(microseconds: u64) {
    let time = |all: u64| libc::timeval {
        tv_sec: (all / 1_000_000) as _,
        tv_usec: (all % 1_000_000) as _,
    };
    let timer = libc::itimerval { it_interval: time(0), it_value: time(microseconds) };
    // SAFETY: `timer` outlives the call.
    unsafe { libc::setitimer(libc::ITIMER_PROF, &raw const timer, ptr::null_mut()) };
}

fn catch_signals() {
    use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGPROF, SIGSEGV, SIGTRAP};
    let stack = vec![0u8; SIGNAL_STACK_BYTES].leak();
    let stack =
        libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: stack.len() };
    // SAFETY: the stack is never freed, zeros are a valid `sigaction`, and the handler makes only
    // calls that are safe in one, once this first `backtrace` has loaded the unwinder.
    unsafe {
        libc::backtrace([ptr::null_mut(); STACK_DEPTH].as_mut_ptr(), STACK_DEPTH as c_int);
        libc::sigaltstack(&raw const stack, ptr::null_mut());
        let mut action: libc::sigaction = mem::zeroed();
        action.sa_sigaction = last_words as extern "C" fn(c_int) as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
        for signal in [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGPROF] {
            libc::sigaction(signal, &raw const action, ptr::null_mut());
        }
        for (resource, most) in [(libc::RLIMIT_CORE, 0), (libc::RLIMIT_DATA, MEMORY_BYTES)] {
            libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most });
        }
        // A system that pipes core dumps to a program heeds no limit on their size.
        libc::prctl(libc::PR_SET_DUMPABLE, 0);
    }
}

/// Tells the client where the fork is, and lets the signal end it.
extern "C" fn last_words(signal: c_int) {
    send(Tag::Signal, &[PHASE.load(Ordering::Relaxed)]);
    let mut frames = [ptr::null_mut::<c_void>(); STACK_DEPTH];
    // SAFETY: there is room for that many. On a ruined stack it faults, which ends the fork too.
    let depth = unsafe { libc::backtrace(frames.as_mut_ptr(), STACK_DEPTH as c_int) };
    let code = CODE.get().cloned().unwrap_or_default();
    let own = frames.iter().map(|frame| frame.addr()).filter(|address| code.contains(address));
    let words = [depth as u32].into_iter().chain(own.map(|address| (address - code.start) as u32));
    let mut message = [[0; 4]; STACK_DEPTH + 1];
    let count =
        message.iter_mut().zip(words).map(|(slot, word)| *slot = word.to_le_bytes()).count();
    send(Tag::Stack, message[..count].as_flattened());
    // SAFETY: it has no precondition. The signal arrives once the handler returns.
    unsafe { libc::raise(signal) };
}
