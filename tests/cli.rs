//! The command from outside: exit statuses, streams, files, bundled examples and the docs' commands.

use std::path::Path;

use crate::shell::Shell;

#[test]
fn bundled_examples_have_their_known_answers() {
    let shell = Shell::new();
    let answers = [
        ("pentominoes", "", "9356", "2339"),
        ("scott", "", "520", "65"),
        ("y-pentominoes", "", "10", "4"),
        ("calendar", "--leave Dec --leave 25", "92", ""),
        ("aztec-diamond", "", "32768", ""),
        ("packing", "", "52", "13"),
        ("soma", "", "11520", "240"),
        ("solid-pentominoes", "", "31520", "3940"),
        ("tetrahexes", "", "18", "9"),
        ("hexiamonds", "", "624", "156"),
        ("chequered", "", "4", "2"),
        ("torus", "", "5848", "47"),
        ("tatami", "", "98", "13"),
        ("fleet", "", "137359", "34480"),
        ("battleship", "", "1", "1"),
        ("lock", "", "24", "1"),
        ("bricks", "", "8", "1"),
        ("ball-pyramid", "", "2448", "306"),
        ("weekdays", "--leave Dec --leave 25 --leave Fri", "765", ""),
        ("sudoku", "", "1", ""),
        ("queens", "", "92", ""),
    ];
    assert_eq!(shell.prints("polycover examples").lines().count(), answers.len() + 5);
    for (name, cost) in [("inventory", "-184"), ("crews", "2190"), ("roster", "2659.22")] {
        assert!(shell.prints(&format!("polycover examples {name} | head -3")).contains(cost));
        assert_eq!(
            shell.prints(&format!("polycover best --example {name} | head -1")),
            format!("cost {cost}")
        );
        shell.prints(&format!("polycover best --example {name} --limit 9 --json | polycover verify --example {name} --solutions -"));
    }
    for (name, flags, all, distinct) in answers {
        let comments = shell.prints(&format!("polycover examples {name} | head -3"));
        assert!(comments.contains(all) && comments.contains(distinct), "{name}");
        assert_eq!(shell.prints(&format!("polycover examples {name} | polycover count - {flags}")), all);
        let problem = format!("--example {name} {flags}");
        shell.prints(&format!(
            "polycover solve {problem} --limit 50 --json | polycover verify {problem} --solutions -"
        ));
        if !distinct.is_empty() {
            assert_eq!(shell.prints(&format!("polycover count {problem} --distinct")), distinct);
        }
    }
    assert_eq!(shell.prints("polycover examples boardcover | polycover boardcover"), "0\n2\n1514");
    assert_eq!(shell.prints("polycover examples fill | polycover fill"), "14");
}

#[test]
fn json_has_the_promised_form() {
    let shell = Shell::new();
    for (line, json) in [
        ("printf 'a b\\nb\\na' | polycover solve -", r#"{"options": [0, 1]}"#),
        ("printf 'a\\na |-2' | polycover best -", r#"{"options": [0], "cost": -2, "proved": true}"#),
        ("polycover count --example queens", r#"{"count": "92", "complete": true}"#),
        (
            "polycover solve --board '#..' --pieces I2",
            r#"{"pieces": [{"name": "I2", "cells": [[1, 0], [2, 0]], "at": [1, 0], "size": [2, 1]}]}"#,
        ),
        (
            "printf '10\\n\\n1' | polycover fill",
            r#"{"filled": 1, "matches": [{"hole": [[1, 0]], "piece": [[0, 0]], "placed": [[1, 0]]}]}"#,
        ),
    ] {
        assert_eq!(shell.prints(&format!("{line} --json")), json);
    }
}

#[test]
fn failures_have_their_statuses() {
    let shell = Shell::new();
    shell.fails("printf 'a lonely\\na' | polycover solve -", 1, "no option covers item `lonely`");
    shell.fails("polycover solve --board 3x3 --pieces L3:3", 1, "2-2\n  ---\n  2-2");
    shell.fails("polycover solve --board 3x3 --pieces L3:3 --strategy links", 1, "exhaustive");
    shell.fails("echo '{\"options\": [0]}' | polycover verify --example queens --solutions -", 1, "line 1");
    shell.fails("echo '{\"options\": [' | polycover verify --example queens --solutions -", 2, "line 1");
    shell.fails("true | polycover verify --example queens --solutions -", 2, "no solutions");
    shell.fails("printf 'a\\nb' > p.dlx; polycover count p.dlx", 2, "p.dlx, line 2");
    shell.fails("(echo '30000|a'; yes a | head -n 60000) | polycover export - --to cnf", 2, "variables");
    shell.fails("polycover count --board '6 by 10' --pieces I2", 2, "`6x10`");
    shell.fails("polycover count absent.dlx", 2, "absent.dlx");
    shell.fails("polycover count --example queens --distinct", 2, "--distinct");
    shell.fails("polycover solve --example queens --svg q.svg", 2, "--svg");
    shell.fails("polycover count --example calendar --leave Dez", 2, "nearest is `Dec`");
    shell.fails("polycover count --example soma --pieces O4", 2, "--pieces");
    shell.fails("polycover count --example soma --output absent/out", 2, "absent/out");
    shell.fails("polycover count soma", 2, "--example soma");
    shell.fails("polycover count --example soma --distinct rotations", 2, "--distinct=rotations");
    shell.fails("polycover count --example soma --memory-limit 512", 2, "512M");
    shell.fails(
        "polycover count --board 40x40 --pieces I2:any --time-limit 50ms",
        3,
        "the time limit ended the run",
    );
    shell.fails("polycover count --board 40x40 --pieces I2:any --memory-limit 1M", 3, "memory limit");
    shell.fails("mkfifo never; polycover count never --time-limit 0.1", 3, "unknown");
    shell.fails("polycover sample --board 3x3 --pieces L3:3", 1, "the 4 cells marked");
    shell.fails("polycover best --board 3x3 --pieces L3:3", 1, "the 4 cells marked");
    shell.fails("polycover best --example crews --strategy links", 2, "costs");
    shell.fails("polycover examples queens > q.dlx; polycover count q.dlx --header", 2, "--header");
    #[cfg(target_os = "linux")]
    for line in ["count --example queens", "--help"] {
        shell.fails(&format!("polycover {line} > /dev/full"), 2, "cannot write");
    }
}

/// Runs a command, and interrupts it once it has said these words.
fn stopped_after(words: &str, command: &str) -> (i32, String, String) {
    let wait = format!("until grep -q '{words}' said; do sleep 0.01; done");
    Shell::new().run(&format!(
        ": > said; {command} -v 2> said & {wait}; kill $!; wait $!; status=$?; cat said >&2; exit $status"
    ))
}

#[test]
fn a_stopped_count_says_so_in_json() {
    let (status, printed, said) = stopped_after(
        "searching with",
        "polycover count --board 9x10 --pieces one-sided-pentominoes --strategy bitset --json",
    );
    assert!(
        status == 143 && printed.ends_with("\"complete\": false}\n") && said.contains("at least"),
        "{printed}"
    );
}

#[test]
fn a_stopped_search_for_the_best_gives_what_it_has() {
    let line = "printf 'board = \"40x40\"\\ngaps = true\\npieces = \"X5:any\"' > p.toml; polycover best p.toml --json";
    let (status, printed, said) = stopped_after("best so far: [0-9]", line);
    let record: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert!(status == 143 && record["proved"] == false && said.contains("no solution costs less"), "{said}");
    assert!(record["lower_bound"].as_i64().unwrap() < record["cost"].as_i64().unwrap());
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (_, _, said) =
        Shell::new().run("(polycover solve --board 12x12 --pieces I2:any --all; echo $? >&2) | head -1");
    assert_eq!(said, "141\n");
}

#[test]
fn the_input_is_never_overwritten() {
    let shell = Shell::new();
    shell.fails(
        "polycover examples soma > p.toml; polycover solve p.toml --output ./p.toml",
        2,
        "already uses",
    );
    assert_eq!(shell.prints("polycover count p.toml --output n && cat n"), "11520");
}

/// In the docs, a block whose first line is a comment with a file's name is saved under it, and
/// each `$` line of a `console` block must print what follows. A line of `…` ends the comparison.
#[test]
fn the_commands_in_the_docs_print_what_they_show() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([root.join("README.md")])
    {
        let (shell, text) = (Shell::new(), std::fs::read_to_string(&page).unwrap());
        for (language, block) in
            text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
        {
            let name = block.lines().next().unwrap().trim_start_matches(['#', '|', ' ']);
            if name.ends_with(".toml") || name.ends_with(".dlx") {
                std::fs::write(shell.path(name), block).unwrap();
            }
            for session in format!("\n{block}").split("\n$ ").skip(1).filter(|_| language == "console") {
                let (line, shown) = session.split_once('\n').unwrap_or((session, ""));
                let (status, printed, _) = shell.run(&format!("exec 2>&1; {line}"));
                let agrees = match shown.split_once('…') {
                    Some((start, _)) => status == 0 && printed.starts_with(start),
                    None => printed.trim_end() == shown.trim_end(),
                };
                assert!(
                    agrees,
                    "{}: {line}\nprinted\n{printed}\nbut the page shows\n{shown}",
                    page.display()
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 15, "only {commands} commands were found");
}

#[test]
fn every_help_has_an_example_that_runs() {
    let shell = Shell::new();
    let help = shell.prints("polycover --help");
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands =
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let mut examples = 0;
    for command in commands.filter(|&command| command != "help").chain([""]) {
        let help = shell.prints(&format!("polycover {command} --help"));
        for example in help.split_once("\nExample").expect(command).1.lines().skip(1) {
            std::fs::write(shell.path("example"), example).unwrap();
            shell.prints("bash -o pipefail example");
            examples += 1;
        }
    }
    assert!(examples > 15, "{examples}");
}

#[test]
fn bash_completes_commands_flags_and_values() {
    let complete = |words: &str| {
        let call = "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _polycover polycover ${COMP_WORDS[COMP_CWORD]} ${COMP_WORDS[COMP_CWORD - 1]}";
        Shell::new().prints(&format!("polycover completions bash > c; bash -c '. ./c; COMP_WORDS=(polycover {words}); {call}; echo ${{COMPREPLY[@]}}'"))
    };
    assert_eq!(
        ["cou", "count --thr", "count --strategy sw", "count --example som"].map(complete),
        ["count", "--threads", "sweep", "soma"]
    );
}

#[test]
fn verify_checks_costs_and_tells_of_repeats() {
    let shell = Shell::new();
    let verify = |records: &str| {
        format!(
            "printf 'a b\\na |1\\nb |2\\n' > c.dlx; printf '{records}' | polycover verify c.dlx --solutions -"
        )
    };
    shell.fails(&verify(r#"{"options": [0, 1], "cost": 1}"#), 1, "its cost is 3, not 1");
    let twice = verify(r#"{"options": [0, 1], "cost": 3}\n{"options": [1, 0]}"#);
    assert_eq!(shell.prints(&twice), "2 solutions are correct; 1 is a repeat");
}

#[test]
fn a_refusal_names_the_flag_that_settles_it() {
    let shell = Shell::new();
    for (text, command, words) in [
        (r"0,1\n1,0\n", "count", "--no-header"),
        (r"0 1\n1 0\n", "count", "--format"),
        (r"z | a\nz\na |-3\n", "best", "0:1|item"),
        (r"a\na\n", "count --distinct", "Leave out --distinct"),
    ] {
        shell.fails(&format!("printf '{text}' | polycover {command} -"), 2, words);
    }
    assert!(shell.run("polycover count --board '###./####/.###' --pieces I2:5").2.contains("swapped"));
}

#[test]
fn no_name_reaches_a_terminal_or_a_spreadsheet_raw() {
    let shell = Shell::new();
    let puzzle = "board = '1x2'\nlabels = \"a\\u202e b\"\n[[piece]]\nname = \"a\\u009b31m\\u202eb\"\nshape = '#'\ncount = 'any'";
    std::fs::write(shell.path("odd.toml"), puzzle).unwrap();
    for line in [
        "solve odd.toml --json",
        "table odd.toml --by pieces",
        "table odd.toml --by pieces --json",
        "table odd.toml --leave a\u{202e} --json",
        "challenge odd.toml",
        "split odd.toml --jobs 1 --out '\u{1b}[31m'",
        "count odd.toml --threads '\u{9b}1'",
        "bench odd.toml --strategy links --peer '\u{202e}=true' --csv",
    ] {
        let (_, out, err) = shell.run(&format!("polycover {line}"));
        let printed = out + &err;
        assert!(!printed.is_empty() && !printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{line}");
    }
}

#[test]
fn the_instructions_can_be_chosen_and_are_named() {
    let shell = Shell::new();
    let count = "polycover count --example pentominoes --strategy bitset --verbose";
    for (value, name) in
        [("", "instructions: "), ("128", "instructions: "), ("scalar", "instructions: scalar\n")]
    {
        let (status, out, err) = shell.run(&format!("POLYCOVER_CPU={value} {count}"));
        assert!(status == 0 && out == "9356\n" && err.contains(name), "{out}{err}");
        assert!(value.is_empty() || !err.contains("AVX2"), "{err}");
    }
    shell.fails(&format!("POLYCOVER_CPU=fast {count}"), 2, "POLYCOVER_CPU must be `128`, `scalar` or empty");
}
