//! Timing a process, within a limit.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use wait4::Wait4;

use super::strays::Strays;
use crate::signals;

const POLL: Duration = Duration::from_millis(10);
/// About so much of the end of standard error is kept.
const KEPT_BYTES: u64 = 1 << 15;
/// Where strays cannot be found, one may hold standard error open for ever.
const PATIENCE: Duration = Duration::from_millis(200);

pub struct Ended {
    pub status: ExitStatus,
    /// It was killed at the limit.
    pub is_late: bool,
    pub seconds: f64,
    /// The sum and the most over it and its children.
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    pub errors: String,
}

/// Runs a command until it ends, the limit passes or a signal comes. Then ends all that it started.
pub fn run(mut command: Command, limit: Duration, strays: &Strays) -> io::Result<Ended> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let start = Instant::now();
    let mut child = command.stderr(Stdio::piped()).spawn()?;
    let (id, pipe) = (child.id(), child.stderr.take());
    let threads = in_background(move || pipe.map(end_of))
        .and_then(|errors| Ok((errors, in_background(move || (child.wait4(), start.elapsed()))?)));
    let (errors, end) = threads.inspect_err(|_| kill_group(id))?;
    let mut is_late = false;
    let (usage, elapsed) = loop {
        let left = if is_late { POLL } else { limit.saturating_sub(start.elapsed()) };
        if let Ok(end) = end.recv_timeout(left.min(POLL)) {
            break end;
        }
        is_late = start.elapsed() >= limit;
        if is_late || signals::received().is_some() {
            kill_group(id);
        }
    };
    if cfg!(unix) {
        kill_group(id);
    }
    let mut all = strays.end();
    let wait4::ResUse { status, rusage } = usage?;
    all.push(rusage);
    Ok(Ended {
        status,
        is_late,
        seconds: elapsed.as_secs_f64(),
        cpu_seconds: all.iter().map(|usage| (usage.utime + usage.stime).as_secs_f64()).sum(),
        peak_bytes: all.iter().map(|usage| usage.maxrss).max().unwrap_or(0),
        errors: String::from_utf8_lossy(&errors.recv_timeout(PATIENCE).ok().flatten().unwrap_or_default())
            .into(),
    })
}

fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<mpsc::Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(sender.send(work()))).map(|_| receiver)
}

fn end_of(mut pipe: impl Read) -> Vec<u8> {
    let mut kept = Vec::new();
    while pipe.by_ref().take(KEPT_BYTES).read_to_end(&mut kept).is_ok_and(|read| read > 0) {
        kept.drain(..kept.len().saturating_sub(KEPT_BYTES as usize));
    }
    kept
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};

    if let Some(leader) = Pid::from_raw(leader as i32) {
        let _ = kill_process_group(leader, Signal::KILL);
    }
}

#[cfg(not(unix))]
fn kill_group(leader: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &leader.to_string()]).output();
}
