//! A scratch folder in which to run the command.
#![allow(dead_code, reason = "each test file uses its own few")]

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub struct Shell(TempDir);

impl Shell {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The status, standard output and standard error of a line of shell.
    pub fn run(&self, line: &str) -> (i32, String, String) {
        let folder = Path::new(env!("CARGO_BIN_EXE_polycover")).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let output =
            Command::new("sh").args(["-c", line]).env("PATH", path).current_dir(&self.0).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    #[track_caller]
    pub fn prints(&self, line: &str) -> String {
        let (status, out, err) = self.run(line);
        assert_eq!(status, 0, "{line}\n{err}");
        out.trim_end().into()
    }

    #[track_caller]
    pub fn fails(&self, line: &str, expected: i32, words: &str) {
        let (status, out, err) = self.run(line);
        assert!(
            status == expected && out.is_empty() && err.contains(words),
            "{line}\nstatus {status}\n{out}\n{err}"
        );
    }
}
