//! Earlier results survive whatever happens to a run.

use std::fs;

use crate::common;
use crate::shell::Shell;

const ENDLESS: &str = "--board 40x40 --pieces I2:any";

#[test]
fn a_run_without_a_result_leaves_every_file() {
    let shell = Shell::new();
    fs::write(shell.path("wide.dlx"), common::queens(400)).unwrap();
    shell.prints("echo earlier > out; echo earlier | tee pic.svg > photo.png; mkdir folder; (echo '30000|a'; yes a | head -n 60000) > bounded.dlx");
    let before = shell.prints("ls -A; cat out pic.svg");
    for (line, status) in [
        ("solve wide.dlx --strategy first --output out".into(), 2),
        ("solve wide.dlx --strategy first --all --output out --checkpoint folder/saved".into(), 2),
        ("best --example soma --strategy links --output out --svg pic.svg".into(), 2),
        ("export bounded.dlx --to cnf --output out".into(), 2),
        ("solve --example soma --svg pic.svg --output folder".into(), 2),
        ("solve --example soma --output new --svg folder".into(), 2),
        (format!("count {ENDLESS} --output folder"), 2),
        (format!("count {ENDLESS} --output out --checkpoint absent/saved"), 2),
        ("split --board 9x10 --pieces one-sided-pentominoes --jobs 9999 --out out/jobs".into(), 2),
        (format!("sample {ENDLESS} --time-limit 50ms --output out --svg pic.svg"), 3),
        ("solve --example soma --svg photo.png".into(), 2),
        ("solve --example soma --all --checkpoint saved 1<> out".into(), 2),
        ("solve --example soma --all --output out --checkpoint out.partial".into(), 2),
        ("solve --example soma --svg out >> out".into(), 2),
        (format!("count {ENDLESS} --time-limit 50ms --output new"), 3),
    ] {
        shell.fails(&format!("polycover {line}"), status, "");
        assert_eq!(shell.prints("ls -A; cat out pic.svg"), before, "{line}");
    }
    for line in [
        "solve --example soma --output out",
        "export --example soma --to lp --output out",
        "split --example soma --jobs 2 --out folder/jobs",
    ] {
        shell.fails(&format!("ulimit -f 0; polycover {line}"), 2, "cannot write");
        assert_eq!(
            shell.prints("ls -A; cat out pic.svg; ls -A folder/jobs 2>/dev/null || true"),
            before,
            "{line}"
        );
    }
}

#[test]
fn only_a_finished_run_replaces_results() {
    let shell = Shell::new();
    fs::write(shell.path("queens.dlx"), common::queens(60)).unwrap();
    let listing = "solve --board 9x10 --pieces one-sided-pentominoes --all --json";
    for flags in [listing, &format!("{listing} --checkpoint saved"), "table --board 2..99x40 --pieces I2:any"]
    {
        for signal in ["TERM", "KILL"] {
            let line = format!(
                "rm -f saved out.partial; echo earlier > out; chmod 600 out; polycover {flags} --output out 2> said &
                until test -s out.partial; do sleep 0.01; done; kill -{signal} $!; wait $!
                cat out; ls -l out.partial | cut -c 1-10; grep -c 'so far are in out.partial' said || true"
            );
            assert_eq!(
                shell.prints(&line),
                format!("earlier\n-rw-------\n{}", u8::from(signal == "TERM")),
                "{flags}"
            );
        }
    }
    for flags in [
        format!("count {ENDLESS} --json --time-limit 50ms"),
        "bench queens.dlx --strategy links --time-limit 50ms".into(),
    ] {
        shell.fails(&format!("polycover {flags} --output out"), 3, "");
        assert_eq!(shell.prints("cat out"), "earlier");
    }
    assert_eq!(shell.prints("polycover count --example queens --output out; cat out*"), "92");
}

#[test]
fn a_saved_listing_goes_on_beside_earlier_results_and_then_replaces_them() {
    let shell = Shell::new();
    let (file, saved) = (shell.path("out"), shell.path("saved"));
    fs::write(&file, "earlier").unwrap();
    let solver = polycover::Solver::new(&common::model(&common::queens(10))).checkpoint(saved);
    let list = |ticks: u64| {
        solver
            .clone()
            .tick_limit(ticks)
            .write_solutions(&file, "lists", |out, solution, _| writeln!(out, "{solution:?}"))
    };
    let stops = (1..).map(|run| list(run * 100_000)).take_while(Result::is_err);
    assert!(stops.inspect(|_| assert_eq!(fs::read(&file).unwrap(), b"earlier")).count() > 1);
    // A kill can come between the last save and the renaming.
    shell.prints("mv out out.partial; echo earlier > out");
    assert_eq!(list(u64::MAX).unwrap(), 724);
    assert_eq!(shell.prints("sort -u out | grep -c .; grep -c . out; ls"), "724\n724\nout\nsaved");
}

#[test]
fn no_solution_is_a_result() {
    for flags in ["", "--all", "--all --checkpoint saved"] {
        let shell = Shell::new();
        shell.fails(
            &format!("echo earlier > out; polycover solve --board 3x3 --pieces L3:3 --output out {flags}"),
            1,
            "no solution",
        );
        assert_eq!(shell.prints("cat out"), "");
    }
}

#[test]
fn the_input_is_known_under_any_name() {
    let shell = Shell::new();
    shell.prints(
        "polycover examples queens > in.dlx; ln in.dlx hard; ln -s in.dlx soft; ln -s absent dangling",
    );
    for flags in [
        "in.dlx --output hard",
        "in.dlx --output soft",
        "- --output hard < in.dlx",
        "in.dlx --output dangling --checkpoint absent",
    ] {
        shell.fails(&format!("polycover count {flags}"), 2, "already uses");
    }
    assert_eq!(shell.prints("polycover count in.dlx; ls -A"), "92\ndangling\nhard\nin.dlx\nsoft");
}

#[test]
fn links_modes_pipes_and_devices_are_kept() {
    let shell = Shell::new();
    let count = "polycover count --example queens";
    for (line, printed) in [
        (format!("mkdir d; ln -s real d/link; {count} --output d/link; test -L d/link && cat d/real"), "92"),
        (
            format!(
                "ln -s saved d/other; {count} --checkpoint d/other; test -L d/other && head -n 1 d/saved"
            ),
            "92\npolycover checkpoint 2",
        ),
        (format!("echo > own; chmod 600 own; {count} --output own; ls -l own | cut -c 1-10"), "-rw-------"),
        (format!("mkfifo pipe; {count} --output pipe & cat pipe"), "92"),
        (format!("echo a > fd; {count} --output /dev/fd/3 3>> fd; cat fd"), "a\n92"),
        (format!("{count} --output /dev/null; test -c /dev/null"), ""),
        (format!("(echo a; {count} --output /dev/stdout; echo b) > log; cat log"), "a\n92\nb"),
        (format!("long=$(printf %0252d 0); echo a > $long; {count} --output $long; cat $long"), "92"),
        (
            "polycover solve --example queens --all --json --checkpoint listed >> all; grep -c . all".into(),
            "92",
        ),
    ] {
        assert_eq!(shell.prints(&line), printed, "{line}");
    }
}

#[test]
fn a_listing_streams_and_ends_on_a_whole_record() {
    let line = format!(
        "polycover solve {ENDLESS} --all --json --output out &
        until grep -q pieces out; do sleep 0.01; done; kill $!; wait $!; echo $?; tail -c 5 out"
    );
    assert_eq!(Shell::new().prints(&line), "143\n]}]}");
}

#[test]
fn a_reader_that_stalls_does_not_outlast_the_time_limit() {
    // The reader starts only once the run has ended.
    let line =
        "(polycover solve --board 8x8 --pieces I2:any --all --json --time-limit 0.2; echo $? > status) |
        (until test -s status; do sleep 0.02; done; cat status; tail -c 5)";
    assert_eq!(Shell::new().prints(line), "3\n]}]}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_saves_unless_it_is_ignored() {
    let shell = Shell::new();
    fs::write(shell.path("queens.dlx"), common::queens(24)).unwrap();
    for (prefix, status) in [("env --default-signal=HUP", "129"), ("nohup", "3")] {
        let line = format!(
            "rm -f saved; {prefix} polycover count queens.dlx --strategy bitset --checkpoint saved --time-limit 2 &
            until test -s saved; do sleep 0.01; done; sleep 0.2; kill -HUP $!; wait $!; echo $?; grep -c steps saved"
        );
        assert_eq!(shell.prints(&line), format!("{status}\n1"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn many_threads_keep_within_the_limits_of_the_process() {
    for limit in ["-v 1000000", "-v 300000", "-d 300000"] {
        let line = format!(
            "ulimit {limit}; polycover count --board 14x14 --pieces I2:any --threads 200; polycover count --example pentominoes --threads 200"
        );
        assert_eq!(Shell::new().prints(&line), "112202208776036178000000\n9356", "{limit}");
    }
}
