//! Further transcripts in the form of `commands.txt`, each with a folder of its own files.

use super::shell::Shell;

/// Returns the number of command lines.
fn replay(transcript: &str, folder: &str) -> usize {
    let shell = Shell::new();
    let folder = format!("{}/tests/compat/{folder}", env!("CARGO_MANIFEST_DIR"));
    shell.prints(&format!("cp -R '{}'/. . && chmod -R u+w .", folder.replace('\'', r"'\''")));
    let commands = transcript.split("\n$ ").skip(1).map(|command| command.split_once('\n').unwrap());
    commands.map(|(line, shown)| assert_eq!(shell.prints(line), shown.trim_end(), "{line}")).count()
}

#[test]
fn checkpoints_keep_their_numbering() {
    assert_eq!(replay(include_str!("numbering.txt"), "numbering"), 12);
}

#[test]
fn further_forms_keep_their_meaning() {
    assert_eq!(replay(include_str!("forms.txt"), "forms"), 11);
}

#[test]
fn finders_keep_their_names_and_statuses() {
    assert_eq!(replay(include_str!("finding.txt"), "forms"), 5);
}

#[test]
fn saved_sweeps_of_every_kind_finish() {
    assert_eq!(replay(include_str!("sweeps.txt"), "sweeps"), 5);
}

#[test]
fn bench_keeps_its_flags_and_fields() {
    assert_eq!(replay(include_str!("bench.txt"), "files"), 7);
}

#[test]
fn designs_keep_their_meaning() {
    assert_eq!(replay(include_str!("designs.txt"), "designs"), 16);
}

#[test]
fn checkpoints_from_a_device_finish() {
    assert_eq!(replay(include_str!("gpu.txt"), "gpu"), 4);
}

#[test]
fn commands_keep_their_shared_flags() {
    assert_eq!(replay(include_str!("flags.txt"), "designs"), 11);
}
