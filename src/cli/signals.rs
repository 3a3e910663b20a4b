//! Signals that ask the process to stop.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};

static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From now on, such a signal is only noted. Something must watch for it.
pub fn catch() {
    let note = |signal| drop(signal_hook::flag::register_usize(signal, RECEIVED.clone(), signal as usize));
    note(SIGINT);
    note(SIGTERM);
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGXFSZ};
        if !is_under_nohup() {
            note(SIGHUP);
        }
        // Past `ulimit -f`, a write then fails and is cleaned up after, as on a full disk.
        let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    }
}

pub fn received() -> Option<u8> {
    Some(RECEIVED.load(Relaxed) as u8).filter(|&signal| signal > 0)
}

/// Whether SIGHUP is ignored, which is how `nohup` leaves it on every system.
#[cfg(unix)]
fn is_under_nohup() -> bool {
    let ignored = || {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        u128::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?.trim(), 16).ok()
    };
    ignored().map_or_else(child_survives_hang_up, |mask| mask >> (signal_hook::consts::SIGHUP - 1) & 1 == 1)
}

/// A child inherits an ignored signal. This tells where there is no `/proc`.
#[cfg(unix)]
fn child_survives_hang_up() -> bool {
    let child = std::process::Command::new("/bin/sh").args(["-c", "kill -HUP $$"]).output();
    child.is_ok_and(|child| child.status.success())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn a_child_tells_what_proc_does() {
        assert_eq!(super::child_survives_hang_up(), super::is_under_nohup());
    }
}
