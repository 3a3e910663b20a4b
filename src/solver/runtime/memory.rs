//! How much memory a run may take.

use std::fs;
use std::path::Path;

use super::settings::Settings;
use crate::engine::MOST_STACK_BYTES;
use crate::model::Model;
use crate::model::matrix::Matrix;
use crate::sync::Once;
use crate::tuning::Tuning;

const UNKNOWN: u64 = Tuning::DEFAULT.runtime.assumed_machine_bytes;

/// The memory limit, less what the model and the run itself take; `None` if that is too much already.
#[derive(Clone, Copy)]
pub(crate) struct Memory(Option<u64>);

impl Memory {
    pub(super) fn new(settings: &Settings, model: &Model) -> Self {
        let limit = settings.memory_limit.unwrap_or_else(default_limit);
        Self(limit.checked_sub(settings.tuning.runtime.overhead_bytes + 2 * model.bytes()))
    }

    pub fn bytes(self) -> u64 {
        self.0.unwrap_or(0)
    }

    /// Whether a model leaves room for one search of it.
    pub fn has_room_for(self, model: &Model) -> bool {
        self.0.is_some_and(|spare| spare >= 4 * model.bytes())
    }

    /// The bytes that are left beside so many searches of a matrix; `None` if those do not fit.
    pub fn spare(self, matrix: &Matrix, searches: u64) -> Option<u64> {
        self.0?.checked_sub(searches * 4 * matrix.bytes())
    }
}

fn read_file(path: &Path) -> Option<String> {
    fs::read_to_string(path).ok()
}

/// Half of the least of: the machine's memory, its control groups' limits and the process's.
pub(crate) fn default_limit() -> u64 {
    static LIMIT: Once<u64> = Once::new();
    *LIMIT.get_or_init(|| allowed(read_file) / 2)
}

/// The most threads that the process's own limits leave room for, beside the default memory limit.
pub(super) fn most_threads() -> usize {
    static MOST: Once<usize> = Once::new();
    *MOST.get_or_init(|| threads_allowed(read_file))
}

fn number_after(text: Option<&str>, label: &str) -> Option<u64> {
    text?.lines().find_map(|line| line.strip_prefix(label)?.split_whitespace().next()?.parse().ok())
}

/// The limits on the process's data and on its address space.
fn process_limits(read: impl Fn(&Path) -> Option<String>) -> [u64; 2] {
    let limits = read("/proc/self/limits".as_ref());
    ["Max data size", "Max address space"]
        .map(|label| number_after(limits.as_deref(), label).unwrap_or(u64::MAX))
}

/// A stack counts against both limits whether or not it is used. A thread's heap counts against the second.
fn threads_allowed(read: impl Fn(&Path) -> Option<String>) -> usize {
    let tuning = Tuning::DEFAULT.runtime;
    let [data, addresses] = process_limits(read).map(|bytes| bytes as f64 * tuning.reserved_share);
    let stack = MOST_STACK_BYTES as f64;
    ((data / stack).min(addresses / (stack + tuning.thread_heap_bytes as f64)) as usize).max(1)
}

fn allowed(read: impl Fn(&Path) -> Option<String>) -> u64 {
    let machine = number_after(read("/proc/meminfo".as_ref()).as_deref(), "MemTotal:")
        .map_or(UNKNOWN, |kilobytes| kilobytes.saturating_mul(1024));
    let mut least = process_limits(&read).into_iter().fold(machine, u64::min);
    for line in read("/proc/self/cgroup".as_ref()).unwrap_or_default().lines() {
        // Past `memory.high` a process is not killed, but is throttled severely.
        let (root, files, group): (_, &[_], _) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("/sys/fs/cgroup", &["memory.max", "memory.high"], group),
            [_, "memory", group] => ("/sys/fs/cgroup/memory", &["memory.limit_in_bytes"], group),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let limit = |file| read(&Path::new(root).join(group).join(file))?.trim().parse().ok();
            least = files.iter().filter_map(limit).fold(least, u64::min);
        }
    }
    least
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_limit_wins() {
        let files = [
            ("/proc/meminfo", "MemTotal:  9 kB\n"),
            (
                "/proc/self/limits",
                "Max data size   unlimited   unlimited\nMax address space   8000   unlimited\n",
            ),
            ("/proc/self/cgroup", "4:memory:/old\n0::/jobs/mine\n"),
            ("/sys/fs/cgroup/jobs/mine/memory.max", "max\n"),
            ("/sys/fs/cgroup/jobs/memory.max", "7000\n"),
            ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "6000\n"),
            ("/sys/fs/cgroup/jobs/mine/memory.high", "5000\n"),
        ];
        let with = |count: usize| {
            allowed(|path| {
                files[..count].iter().find(|file| path == Path::new(file.0)).map(|file| file.1.into())
            })
        };
        assert_eq!([0, 1, 2, 4, 5, 6, 7].map(with), [UNKNOWN, 9216, 8000, 8000, 7000, 6000, 5000]);
    }
}
