//! Timing a process, within a limit.

use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use wait4::Wait4;

use super::printed::Printed;
use super::strays::Strays;
use crate::cli::signals;

const POLL: Duration = Duration::from_millis(10);
/// Where strays cannot be found, one may hold standard error open for ever.
const PATIENCE: Duration = Duration::from_millis(200);

pub struct Ended {
    pub status: ExitStatus,
    /// Whether the process was killed at the limit.
    pub is_late: bool,
    pub seconds: f64,
    /// The sum and the most over it and its children.
    pub cpu_seconds: f64,
    pub peak_bytes: u64,
    pub errors: String,
    pub has_printed_number: bool,
}

/// Runs a command until it ends, the limit passes or a signal comes. Then ends all that it started. Its piped
/// output and its errors are searched for `number`.
pub fn run(
    mut command: Command,
    limit: Duration,
    number: Option<String>,
    strays: &Strays,
) -> io::Result<Ended> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let start = Instant::now();
    let mut child = command.stderr(Stdio::piped()).spawn()?;
    let (id, output, errors, same) = (child.id(), child.stdout.take(), child.stderr.take(), number.clone());
    let start_threads = move || {
        let output = in_background(move || output.map(|pipe| Printed::read(pipe, same)))?;
        let errors = in_background(move || errors.map(|pipe| Printed::read(pipe, number)))?;
        io::Result::Ok(([output, errors], in_background(move || (child.wait4(), start.elapsed()))?))
    };
    let (pipes, end) = start_threads().inspect_err(|_| kill_group(id))?;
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
    let [output, errors] = pipes.map(|pipe| pipe.recv_timeout(PATIENCE).ok().flatten().unwrap_or_default());
    Ok(Ended {
        status,
        is_late,
        seconds: elapsed.as_secs_f64(),
        cpu_seconds: all.iter().map(|usage| (usage.utime + usage.stime).as_secs_f64()).sum(),
        peak_bytes: all.iter().map(|usage| usage.maxrss).max().unwrap_or(0),
        errors: String::from_utf8_lossy(&errors.end).into(),
        has_printed_number: output.has_number || errors.has_number,
    })
}

fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<mpsc::Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || drop(sender.send(work()))).map(|_| receiver)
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
