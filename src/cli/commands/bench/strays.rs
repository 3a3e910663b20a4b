//! Ending the processes that have left a run's process group, as `timeout` and `setsid` do. Only Linux can.

#[cfg(target_os = "linux")]
use rustix::process::{Pid, Signal, getpid, kill_process, set_child_subreaper};
use wait4::ResourceUsage;

/// Once there is one, orphaned descendants become children of this process.
pub struct Strays {
    /// Children that the shell started before it became this process, as for `> >(tee log)`.
    #[cfg(target_os = "linux")]
    earlier: Vec<Pid>,
}

#[cfg(target_os = "linux")]
impl Strays {
    pub fn adopt() -> Self {
        let _ = set_child_subreaper(Some(getpid()));
        Self { earlier: children() }
    }

    /// Each that ends may leave more orphans. Returns what they had used.
    pub fn end(&self) -> Vec<ResourceUsage> {
        let mut usage = Vec::new();
        while let Some(stray) = children().into_iter().find(|child| !self.earlier.contains(child)) {
            let id = stray.as_raw_nonzero().get().unsigned_abs();
            match kill_process(stray, Signal::KILL).ok().and_then(|()| wait4::try_wait4_pid(id).ok()) {
                Some(Some(ended)) => usage.push(ended.rusage),
                Some(None) => std::thread::sleep(std::time::Duration::from_millis(1)),
                None => break,
            }
        }
        usage
    }
}

#[cfg(target_os = "linux")]
fn children() -> Vec<Pid> {
    let own = getpid().as_raw_nonzero().to_string();
    let child = |entry: std::fs::DirEntry| {
        let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let status = std::fs::read(entry.path().join("stat")).ok()?;
        // After the name, which may have any characters, come the state and the parent.
        let status = String::from_utf8_lossy(&status);
        (status.rsplit_once(')')?.1.split_whitespace().nth(1)? == own).then_some(id)
    };
    std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}

#[cfg(not(target_os = "linux"))]
impl Strays {
    pub fn adopt() -> Self {
        Self {}
    }

    pub fn end(&self) -> Vec<ResourceUsage> {
        Vec::new()
    }
}
