//! Signals, kills, checkpoints and job folders, from outside.

use std::fs;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::common;
use crate::shell::Shell;

/// Starts a command again and again, and kills it at a seeded moment, until a run ends by itself.
/// Returns what that one printed, and the number of kills.
fn under_fire(shell: &Shell, line: &str, rng: &mut fastrand::Rng) -> (String, u64) {
    for kills in 0.. {
        let mut command = Command::new(env!("CARGO_BIN_EXE_polycover"));
        command.args(line.split(' ')).args([
            "--checkpoint-every",
            "2ms",
            "--threads",
            &rng.u8(1..4).to_string(),
        ]);
        let mut child = command.current_dir(shell.path("")).stdout(Stdio::piped()).spawn().unwrap();
        // Lives grow longer, so that even a slow machine gets to the end.
        sleep(Duration::from_micros(rng.u64(..30_000 + 2000 * kills)));
        child.kill().unwrap();
        let output = child.wait_with_output().unwrap();
        if let Some(status) = output.status.code() {
            assert_eq!(status, 0, "{line}");
            return (String::from_utf8(output.stdout).unwrap(), kills);
        }
    }
    unreachable!()
}

#[test]
fn a_hundred_kills_lose_and_double_nothing() {
    let (mut rng, mut kills, clean) = (fastrand::Rng::with_seed(1), 0, Shell::new());
    let listing = "solve --example soma --all --json";
    let listed = clean.prints(&format!("polycover {listing} | sort | cksum"));
    while kills < 100 {
        let shell = Shell::new();
        fs::write(shell.path("queens.dlx"), common::queens(14)).unwrap();
        for (line, answer) in [
            ("count queens.dlx --checkpoint search", "365596\n"),
            ("count --example pentominoes --distinct --checkpoint classes", "2339\n"),
            ("count --board 16x16 --pieces I2:any --checkpoint sweep", "2444888770250892795802079170816\n"),
            ("best --example inventory --checkpoint best", "cost -184\n"),
            (&format!("{listing} --output all --checkpoint listing"), ""),
        ] {
            let (printed, more) = under_fire(&shell, line, &mut rng);
            assert!(printed.starts_with(answer), "{line}: {printed}");
            kills += more;
        }
        assert_eq!(shell.prints("sort all | cksum"), listed);
    }
}

#[test]
fn a_signal_saves_the_checkpoint() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let shell = Shell::new();
        fs::write(shell.path("queens.dlx"), common::queens(24)).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_polycover"));
        command
            .args("count queens.dlx --strategy bitset --checkpoint saved --checkpoint-every 10ms".split(' '))
            .current_dir(shell.path(""));
        let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        shell.prints(&format!(
            "until grep -qs steps saved; do sleep 0.02; done; kill -{signal} {}",
            child.id()
        ));
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), &output.stdout[..]), (Some(status), &b""[..]));
        assert!(said.contains("interrupted") && !said.contains('\r'), "{said}");
        let saved = fs::read_to_string(shell.path("saved")).unwrap();
        assert!(
            saved.contains(&format!("\"count\":\"{}\"", said.trim_end().rsplit(' ').next().unwrap())),
            "{said}"
        );
    }
}

#[test]
fn the_wrong_checkpoint_is_refused_and_left() {
    let shell = Shell::new();
    let sum = shell.prints("polycover count --example soma --checkpoint c > /dev/null; cksum c");
    shell.fails("polycover count --example queens --checkpoint c", 2, "another problem");
    shell.fails("polycover count --example soma --distinct --checkpoint c", 2, "task");
    shell.fails("polycover best --example soma --checkpoint c", 2, "task");
    shell.fails("polycover solve --example soma --checkpoint c", 2, "--all");
    shell.fails("polycover count --example soma --checkpoint c --output c", 2, "already uses");
    shell.fails("sed '1s/2/3/' c > later; polycover count --example soma --checkpoint later", 2, "version 3");
    assert_eq!(shell.prints("cksum c"), sum);

    let listing = "polycover solve --example queens --all --checkpoint l --output all";
    assert_eq!(shell.prints(&format!("{listing}; echo note >> all; {listing}; tail -n 1 all")), "note");
    shell.fails(&format!("{listing} --json"), 2, "task");
    shell.fails(&format!("echo other > all; {listing}"), 2, "not the listing");
}

#[test]
fn a_full_disk_keeps_the_last_checkpoint() {
    let shell = Shell::new();
    let count = "polycover count --board 40x40 --pieces I2:any --checkpoint c --time-limit 0.2";
    shell.fails(count, 3, "time limit");
    let before = shell.prints("cksum c; ls -A");
    shell.fails(&format!("trap '' XFSZ; ulimit -f 0; {count}"), 2, "cannot write the checkpoint");
    assert_eq!(shell.prints("cksum c; ls -A"), before);
}

#[test]
fn a_folder_needs_each_of_its_own_jobs_once() {
    let shell = Shell::new();
    shell.prints("for d in a b; do polycover split --example pentominoes --distinct --jobs 5 --out $d; done");
    shell.fails("polycover split --example soma --jobs 2 --out a", 2, "empty folder");
    shell.fails("polycover work a --job 5", 2, "0 to 4");
    shell.prints("polycover work a --job 0 & polycover work a --job 0; wait; polycover work a --job 2; polycover work b --job 1");
    shell.fails("polycover merge a", 3, ": 1,3-4");
    shell.prints("for job in 1 2 3 4; do polycover work a --job $job; done; mv a moved");
    assert_eq!(shell.prints("polycover merge moved"), "2339");
    shell.fails(
        "cp b/jobs/1/checkpoint moved/jobs/1; polycover merge moved",
        2,
        "not the checkpoint of job 1",
    );
    shell.fails(
        "cp moved/jobs/2/checkpoint moved/jobs/1; polycover merge moved",
        2,
        "not the checkpoint of job 1",
    );
    shell.fails("polycover merge b --output b/jobs/0/job", 2, "folder of jobs");
    shell.fails("polycover merge .", 2, "not a folder of jobs");
}

#[test]
fn the_script_runs_a_listing_whatever_its_path() {
    let shell = Shell::new();
    let folder = r#"'-it'\''s "$(touch trap)" @JOBS@ *'"#;
    shell.prints(&format!(
        "polycover examples calendar | polycover split - --leave Dec --leave 25 --all --jobs 3 --out={folder}"
    ));
    shell.prints(&format!("for task in 0 1 2; do SLURM_ARRAY_TASK_ID=$task bash ./{folder}/slurm.sh || exit; done; [ ! -e trap ]"));
    assert_eq!(
        shell.prints(&format!("polycover merge --json ./{folder} | sort")),
        shell.prints("polycover solve --example calendar --leave Dec --leave 25 --all --json | sort")
    );
}

#[test]
fn an_estimate_is_exact_or_has_error_bars() {
    let shell = Shell::new();
    fs::write(shell.path("queens.dlx"), common::queens(20)).unwrap();
    let estimate = |line| serde_json::from_str::<serde_json::Value>(&shell.prints(line)).unwrap();
    let small = estimate("polycover estimate --example queens --json");
    assert!(small["exact"] == true && small["count"] == "92", "{small}");
    let large = estimate("polycover estimate queens.dlx --json");
    let ratio = large["count"].as_str().unwrap().parse::<f64>().unwrap() / 39_029_188_884.0;
    assert!(large["exact"] == false && (0.2..5.0).contains(&ratio), "{large}");
}
