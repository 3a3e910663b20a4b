//! `bench` from outside.

use serde_json::Value;

use crate::common;
use crate::shell::Shell;

fn rows(printed: &str) -> Vec<Value> {
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn column(rows: &[Value], field: &str) -> String {
    Vec::from_iter(rows.iter().map(|row| row[field].to_string())).join(" ").replace('"', "")
}

#[test]
fn each_strategy_is_reported_with_the_symmetry_that_it_used() {
    let shell = Shell::new();
    let all = rows(&shell.prints("polycover bench --board 6x6 --pieces L3:any --json"));
    assert_eq!(column(&all, "strategy"), "auto bitset first sweep sparse links colours");
    assert!(all.iter().all(|row| row["count"] == "162" && row["nodes"].as_u64() > Some(0)), "{all:?}");
    let used = |flag: &str| {
        column(
            &rows(
                &shell
                    .prints(&format!("polycover bench --example soma --strategy bitset,links --json {flag}")),
            ),
            "symmetries",
        )
    };
    assert_eq!([used(""), used("--no-symmetry")], ["48 1", "1 1"]);
}

#[test]
fn rows_go_problem_by_problem_and_repeats_are_interleaved() {
    let shell = Shell::new();
    std::fs::write(shell.path("queens.dlx"), common::queens(6)).unwrap();
    let line = "printf 'a\\na\\n' | polycover bench queens.dlx - --example crews --task best --strategy bitset,links --repeat 2 --json \
        --peer 'p=echo p >> order' --peer 'q=echo q >> order; polycover count - >> counts'";
    let all = rows(&shell.prints(line));
    assert_eq!(column(&all, "strategy"), ["bitset links p q"; 3].join(" "));
    assert_eq!(column(&all[4..], "cost"), "0 null null null 2190 null null null");
    assert_eq!(column(&all[..4], "runs"), "2 1 2 2");
    assert!(
        all[1]["reason"].as_str().unwrap().contains("knows nothing of costs")
            && all[4]["problem"] == "standard input"
    );
    assert_eq!(shell.prints("tr -d '\\n' < order; head -n 4 counts | tr -d '\\n'"), "pq".repeat(6) + "4411");
}

#[test]
fn a_stopped_run_is_shown_as_stopped() {
    let shell = Shell::new();
    let line = "polycover bench --board 12x12 --pieces I2:any --time-limit 1 --svg chart.svg --strategy";
    assert!(shell.prints(&format!("{line} links,sweep")).lines().nth(1).unwrap().contains("stopped  >"));
    assert!(shell.prints("cat chart.svg").contains(">stopped at "));
    assert_eq!(shell.run(&format!("{line} links")).0, 3);
}

#[test]
fn one_run_s_memory_is_not_in_the_next() {
    let line = "polycover bench --board 700x700 --pieces I2:any --task solve --strategy learn:first --json --peer small=true \
        --peer 'large=polycover verify - --solutions /dev/null' --peer after=true";
    let peaks = Vec::from_iter(
        rows(&Shell::new().run(line).1).iter().map(|row| row["peak_bytes"].as_u64().unwrap() >> 20),
    );
    assert!(peaks[1] < 20 && peaks[2] > 40 && peaks[3] < 20, "{peaks:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_peer_that_fails_or_hangs_is_reported_and_leaves_nothing() {
    let shell = Shell::new();
    std::fs::write(shell.path("hang"), "echo $$ >> ids; exec sleep 99").unwrap();
    let start = "polycover bench --example queens --strategy bitset --json";
    let peers = "--peer 'bad=echo broken >&2; exit 7' --peer 'slow=setsid sh hang & sh hang; :' --peer 'sly=sh hang & sleep 0.2'";
    let all = rows(&shell.prints(&format!("{start} --time-limit 1 {peers}")));
    assert_eq!(column(&all, "complete"), "true false false true");
    assert_eq!(all[1]["reason"], "exit status: 7; it said: broken");
    let wait = "until [ $(wc -l < ids) = 4 ]; do sleep 0.05; done";
    shell.fails(&format!("{start} --peer 'slow=sh hang; :' & {wait}; kill $!; wait $!"), 143, "interrupted");
    assert_eq!(
        shell.prints("for id in $(cat ids); do [ -e /proc/$id ] || printf gone; done"),
        "gone".repeat(4)
    );
}

#[test]
fn names_stay_text() {
    let shell = Shell::new();
    shell.prints("polycover examples queens > '=1+1,<b>'");
    let start = "polycover bench --strategy bitset --peer \"$(printf '@<&\\033')=echo 92\" --svg chart.svg";
    for files in [1, 5] {
        let csv = shell.prints(&format!("{start} --csv {}", "'=1+1,<b>' ".repeat(files)));
        assert!(
            csv.lines().nth(2).unwrap().starts_with("\"'=1+1,<b>\",count,'@<&\u{fffd},,,,true,1,"),
            "{csv}"
        );
        let chart = shell.prints("cat chart.svg");
        assert!(chart.contains("@&lt;&amp;") && !chart.contains(['\x1b']) && !chart.contains("<b>"));
    }
    assert!(!shell.prints(&format!("{start} '=1+1,<b>'")).contains('\x1b'));
}

#[test]
fn mistakes_are_refused_before_anything_is_timed() {
    let shell = Shell::new();
    shell.prints("printf 'a\\nb\\n' > bad.dlx; polycover examples queens > good.dlx");
    for (flags, words) in [
        ("good.dlx bad.dlx --peer 'p=touch ran'", "bad.dlx, line 2"),
        ("good.dlx missing.dlx", "cannot read missing.dlx"),
        ("good.dlx --distinct", "needs a puzzle"),
        ("bad.dlx good.dlx --output good.dlx", "already uses"),
        ("good.dlx --peer auto=true", "two rows"),
        ("good.dlx --peer true", "a name and a command"),
        ("good.dlx --strategy sparse:best", "fewest, first, weighted, random"),
        ("--suite=nothing", "it has pentominoes"),
        ("--suite good.dlx", "cannot be used"),
    ] {
        shell.fails(&format!("polycover bench {flags}"), 2, words);
    }
    shell.fails("polycover count good.dlx --strategy links:first", 2, "use `sparse:first`");
    assert!(!shell.path("ran").exists());
}

#[test]
fn auto_answers_the_whole_suite() {
    let shell = Shell::new();
    let all =
        rows(&shell.prints("polycover bench --suite --strategy auto --time-limit 5m --json --svg chart.svg"));
    assert_eq!(
        column(&all[..4], "count")
            .split(' ')
            .filter(|count| ["9356", "365596", "216288"].contains(count))
            .count(),
        3
    );
    let tally = |task: &str, solvable: Value| {
        all.iter().filter(|row| row["task"] == task && row["solvable"] == solvable).count()
    };
    assert_eq!(
        [tally("solve", true.into()), tally("solve", false.into()), tally("best", true.into())],
        [4, 3, 3]
    );
    assert_eq!(shell.prints("grep -c '<polyline' chart.svg"), "3");
}

#[test]
fn only_a_peer_that_prints_the_answer_is_rated_and_it_meets_one_thread() {
    let shell = Shell::new();
    let peers = "--peer idle=true --peer 'wrong=echo 920' --peer 'right=echo Altogether 92 solutions >&2'";
    let rows = shell
        .prints(&format!("polycover bench --example queens --strategy links {peers} --json --svg chart.svg"));
    let rows =
        Vec::from_iter(rows.lines().map(|row| serde_json::from_str::<serde_json::Value>(row).unwrap()));
    let ratings =
        Vec::from_iter(rows.iter().map(|row| (row["confirmed"].as_bool(), row["speedup"].is_number())));
    assert_eq!(ratings, [(None, true), (Some(false), false), (Some(false), false), (Some(true), true)]);
    let chart = shell.prints("cat chart.svg");
    assert!(chart.contains(">right") && !chart.contains(">idle"));
    let long = "polycover bench --example pentominoes --strategy bitset --peer idle=true --json | head -n 1";
    assert!(shell.prints(long).contains("\"threads\":1,"));
}

#[test]
fn a_range_of_sizes_is_timed_in_order_of_area() {
    let shell = Shell::new();
    let line = "polycover examples torus | polycover bench - --board 2nx2..4 --n 1..2 --strategy auto,links";
    let rows = rows(&shell.prints(&format!("{line} --json --svg chart.svg")));
    let boards = ["2x2", "2x3", "2x4", "4x2", "4x3", "4x4"];
    for (pair, board) in rows.chunks(2).zip(boards) {
        assert_eq!(pair[0]["problem"], format!("standard input on {board}"));
        let counted = shell.prints(&format!("polycover table --example torus --board {board} | tail -1"));
        assert_eq!(counted, format!("{board},{},true", pair[1]["count"].as_str().unwrap()));
    }
    let chart = shell.prints("cat chart.svg");
    assert!(rows.len() == 12 && boards.iter().all(|board| chart.contains(&format!(">{board}<"))));
    shell.fails("polycover bench --board 1..99x1..99 --pieces I2:any", 2, "at most 1000");
    shell.fails("polycover bench --example queens --board 2x1..2", 2, "needs a puzzle");
}
