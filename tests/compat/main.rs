//! What earlier releases promised. Add to these samples, and never change one: if a test here fails,
//! the product has broken a promise.

mod program;
#[cfg(all(feature = "cli", unix))]
#[path = "../shell/mod.rs"]
mod shell;

/// Each `$` line of `commands.txt` runs in a copy of `files`, and must print the lines after it.
#[cfg(all(feature = "cli", unix))]
#[test]
fn command_lines_and_stored_files_keep_working() {
    let (shell, files) = (shell::Shell::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compat/files"));
    shell.prints(&format!("cp -R '{}'/. . && chmod -R u+w .", files.replace('\'', r"'\''")));
    let sessions = Vec::from_iter(include_str!("commands.txt").split("\n$ ").skip(1));
    for (line, shown) in sessions.iter().map(|session| session.split_once('\n').unwrap()) {
        assert_eq!(shell.prints(line), shown.trim_end(), "{line}");
    }
    assert!(sessions.len() > 40);
}

#[cfg(all(feature = "cli", unix))]
mod transcripts;

mod hosts;

mod forms;

mod finding;

mod comparing;

mod designing;

mod devices;
