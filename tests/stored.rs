//! What earlier releases stored keeps opening. Each folder in `compat/` has samples, and in `commands.txt` some command
//! lines, each followed by what it must print.

use std::fs;

use crate::shell::Shell;

/// Runs the command, and complains if it did not take up its checkpoint.
const RESUME: &str =
    r#"resume() { polycover "$@" -v 2> said; grep -q resuming said || echo started afresh; }"#;

fn replay(folder: &str) {
    let shell = Shell::new();
    let folder = format!("{}/tests/compat/{folder}", env!("CARGO_MANIFEST_DIR"));
    shell.prints(&format!("cp -R '{}'/. . && chmod -R u+w .", folder.replace('\'', r"'\''")));
    let transcript = fs::read_to_string(shell.path("commands.txt")).unwrap();
    let commands = Vec::from_iter(transcript.split("\n$ ").skip(1));
    assert!(!commands.is_empty());
    for (line, shown) in commands.iter().map(|command| command.split_once('\n').unwrap()) {
        assert_eq!(shell.prints(&format!("{RESUME}; {line}")), shown.trim_end(), "{line}");
    }
}

#[test]
fn puzzles_checkpoints_and_job_folders_keep_opening() {
    ["files", "forms", "designs", "folders"].into_iter().for_each(replay);
}

#[test]
fn files_with_weights_and_decimal_costs_keep_opening() {
    replay("weights");
}

#[test]
fn puzzle_keys_solutions_and_challenges_keep_opening() {
    replay("keys");
}

#[test]
fn checkpoints_keep_their_numbering() {
    replay("numbering");
}

#[test]
fn saved_sweeps_of_every_kind_finish() {
    ["sweeps", "gpu"].into_iter().for_each(replay);
}
