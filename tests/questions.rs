//! Limits on counts, odds, conflicts and gaps, as the command gives them.

use crate::common::queens;
use crate::shell::Shell;

const SHIPS: &str = "board = '5x5'\ngaps = true\npieces = 'I3,I2,O4'\n";

fn with_file(name: &str, text: &str) -> Shell {
    let shell = Shell::new();
    std::fs::write(shell.path(name), text).unwrap();
    shell
}

#[test]
fn a_count_that_reaches_its_limit_is_not_complete() {
    let shell = with_file("q.dlx", &queens(30));
    let (status, out, err) = shell.run("polycover count q.dlx --limit 2 --json");
    assert_eq!((status, &*out), (0, "{\"count\": \"2\", \"complete\": false}\n"));
    assert!(err.contains("there may be more"), "{err}");
    assert_eq!(
        shell.prints("polycover count --example queens --limit 93 --json"),
        r#"{"count": "92", "complete": true}"#
    );
    assert_eq!(
        shell.prints("polycover count --board 40x8 --pieces I2:any --limit 1000000000000"),
        "1000000000000"
    );
    shell.fails("polycover count q.dlx --limit 1000000000000 --time-limit 0.2", 3, "time limit");
    shell.fails("polycover count q.dlx --limit 2 --checkpoint saved", 2, "cannot be used with");
}

#[test]
fn odds_are_rows_and_a_heat_map() {
    let shell = with_file("ships.toml", SHIPS);
    let rows = shell.prints("polycover table ships.toml --by cell --json --svg heat.svg");
    let centre = r#"{"cell": [2, 2], "count": "3400", "pieces": {"I3": "1280", "I2": "552", "O4": "1568"}}"#;
    assert_eq!(rows.lines().nth(12), Some(centre));
    let map = std::fs::read_to_string(shell.path("heat.svg")).unwrap();
    assert!([">any piece<", ">I3<", ">I2<", ">O4<"].iter().all(|caption| map.contains(caption)));
    assert_eq!(map.matches("<text").count(), 4 * 25 + 4 + 1);
    assert_eq!(
        shell.prints("polycover table --board 1x3 --pieces I2,I1 --by option"),
        "name,cells,count\nI2,\"[0,0] [1,0]\",1\nI2,\"[1,0] [2,0]\",1\nI1,\"[0,0]\",1\nI1,\"[1,0]\",0\nI1,\"[2,0]\",1"
    );
    shell.fails("polycover table --example queens --by cell", 2, "needs a puzzle");
    shell.fails("polycover table ships.toml --by option --svg map.svg", 2, "needs `--by cell`");
    shell.fails("polycover table ships.toml --by cell --board 4x4..5", 2, "take no range");
    shell.fails("echo overlap = true | cat ships.toml - | polycover table - --by cell", 2, "`overlap`");
    shell.fails(
        "polycover table --board 9x10 --pieces one-sided-pentominoes --by cell --time-limit 0.2",
        3,
        "time limit",
    );
}

#[test]
fn names_stay_text_in_a_heat_map_and_a_conflict() {
    let shell = with_file("odd.toml", "board = '2x1'\n[[piece]]\nname = '=<b>'\nshape = '##'\n");
    assert!(
        shell.prints("polycover table odd.toml --by cell --svg map.svg").starts_with("x,y,count,'=<b>\n")
    );
    assert!(!std::fs::read_to_string(shell.path("map.svg")).unwrap().contains("<b>"));
    let (status, out, _) =
        shell.run(r"printf 'a\342\200\256b c\nc\n' | polycover solve - --format dlx --conflict");
    assert!(status == 1 && out.contains("this item") && !out.contains('\u{202e}'), "{out}");
}

#[test]
fn a_conflict_is_marked_on_the_board() {
    let shell = Shell::new();
    let pocket = "polycover solve --board '...#../####..' --pieces I2:any --conflict";
    let (status, out, _) = shell.run(&format!("{pocket} --svg why.svg"));
    assert!(status == 1 && out.ends_with("\n!!!#..\n####..\n"), "{out}");
    assert_eq!(std::fs::read_to_string(shell.path("why.svg")).unwrap().matches(">!</text>").count(), 3);
    assert_eq!(
        shell.run(&format!("{pocket} --json")).1,
        "{\"conflict\": [\"[0,0]\", \"[1,0]\", \"[2,0]\"]}\n"
    );
    assert_eq!(shell.prints("polycover solve --board 1x2 --pieces I2 --conflict"), "II");
    for flags in ["", "--seed 3"] {
        let solve = format!("polycover solve --board 4x6 --pieces I2:any {flags}");
        assert_eq!(shell.prints(&format!("{solve} --conflict")), shell.prints(&solve));
    }
}

#[test]
fn a_conflict_that_a_limit_cuts_short_says_so() {
    // The areas settle it at once, and then there is a search for each of 9,801 cells.
    let shell = with_file("kept", "earlier");
    let (status, _, err) = shell
        .run("polycover solve --board 99x99 --pieces I2:any --conflict --json --time-limit 3 --output kept");
    assert!(status == 1 && err.contains("perhaps not minimal"), "{err}");
    assert_eq!(shell.prints("cat kept; tail -c 19 kept.partial"), r#"earlier "minimal": false}"#);
}

#[test]
fn a_gap_is_a_share() {
    let shell = Shell::new();
    let best = |gap: &str| {
        let line = shell.prints(&format!("polycover best --example inventory --json --gap {gap}"));
        serde_json::from_str::<serde_json::Value>(&line).unwrap()
    };
    let (least, near) = (best("0"), best("50%"));
    assert_eq!(least["proved"], true);
    assert!(near.get("lower_bound").unwrap_or(&near["cost"]).as_f64() <= least["cost"].as_f64());
    for gap in ["1", "5", "101%", "nan", "some"] {
        shell.fails(&format!("polycover best --example inventory --gap {gap}"), 2, "such as 1% or 0.01");
    }
}
