//! Edits change what they are about, and nothing else.

use serde_json::{Value, json};

use super::{edit, migrated, view};
use crate::tiling::Puzzle;

fn after(text: &str, edits: &[Value]) -> String {
    edits.iter().fold(text.into(), |text, change| edit(&text, &change.to_string()).unwrap())
}

fn count(text: &str) -> u64 {
    Puzzle::from_toml(text).unwrap().tiler().unwrap().solver().count().unwrap().to_u64().unwrap()
}

fn marks(text: &str, grid: &str) -> Vec<(Value, Value)> {
    let places = view(text, 0, 0).unwrap()[grid]["places"].take();
    places
        .as_array()
        .unwrap()
        .iter()
        .filter(|place| !place["mark"].is_null())
        .map(|place| (place["at"].clone(), place["mark"].clone()))
        .collect()
}

#[test]
fn what_is_painted_is_read_back_in_its_place_on_every_lattice() {
    for (lattice, seed) in ["square", "hex", "triangle", "cube", "sphere"]
        .into_iter()
        .flat_map(|lattice| (0..30).map(move |seed| (lattice, seed)))
    {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let layers = if ["cube", "sphere"].contains(&lattice) { 2 } else { 1 };
        let all = Vec::from_iter((0..12 * layers).map(|index| [index % 4, index / 4 % 3, index / 12]));
        let kept = Vec::from_iter(all.iter().copied().filter(|&place| rng.bool() || place == [2, 1, 0]));
        let dropped = Vec::from_iter(all.iter().filter(|place| !kept.contains(place)));
        let text = after(
            &format!("lattice = '{lattice}'\nboard = '.'"),
            &[
                json!({"resize": {"size": [4, 3, layers]}}),
                json!({"paintBoard": {"places": dropped, "mark": "#"}}),
                json!({"addPiece": {}}),
                json!({"paintPiece": {"piece": 0, "places": kept, "fills": true}}),
                json!({"paintPiece": {"piece": 0, "places": dropped, "fills": false}}),
                json!({"setRotate": {"piece": 0, "rotate": false}}),
            ],
        );
        for grid in ["board", "shape"] {
            assert!(
                marks(&text, grid)
                    .iter()
                    .map(|mark| mark.0.clone())
                    .eq(kept.iter().map(|place| json!(place))),
                "{text}"
            );
        }
        assert_eq!(count(&text), 1, "{text}");
        let placed = after(&text, &[json!({"put": {"piece": 0, "orientation": 0, "place": [2, 1, 0]}})]);
        assert!(marks(&placed, "board").iter().all(|mark| mark.1 == "A") && count(&placed) == 1, "{placed}");
    }
}

#[test]
fn rewriting_a_bundled_puzzle_keeps_its_answer() {
    for text in [
        include_str!("../../examples/problems/chequered.toml"),
        include_str!("../../examples/problems/hexiamonds.toml"),
        include_str!("../../examples/problems/tetrahexes.toml"),
        include_str!("../../examples/problems/soma.toml"),
        include_str!("../../examples/problems/torus.toml"),
        "board = 'tetrahedron 3'\npieces = 'trihexes:any,I1'",
        "board = [[-3, 70], [-2, 70], [-2, 71], [-3, 71], [-1, 70], [-1, 71]]\n# above\npieces = 'one-sided-trominoes:any' # beside\npiece = [{ name = 'dot', shape = '#', count = 3, cost = 4 }]",
    ] {
        let edits = [
            json!({"paintBoard": {"places": [], "mark": "."}}),
            json!({"paintPiece": {"piece": 0, "places": [], "fills": true}}),
        ];
        let rewritten = after(text, &edits);
        assert_eq!(count(&rewritten), count(text), "{rewritten}");
        let comments = text
            .lines()
            .filter_map(|line| line.split_once("# "))
            .filter(|(_, words)| words.starts_with(char::is_alphabetic));
        assert!(
            comments.into_iter().all(|(_, words)| rewritten.contains(words))
                && rewritten.contains("cost = 4") == text.contains("cost = 4"),
            "{rewritten}"
        );
    }
}

#[test]
fn labels_and_letters_stay_with_their_cells() {
    let text = "board = '2x2'\nlabels = 'a b c d'\npattern = 'BW/WB'\npieces = 'I1:any'";
    let edits =
        [json!({"paintBoard": {"places": [[0, 0, 0]], "mark": "#"}}), json!({"resize": {"size": [3, 2, 1]}})];
    let places = view(&after(text, &edits), 0, 0).unwrap()["board"]["places"].take();
    assert_eq!(
        [1, 2, 4].map(|index| places[index]["words"].clone()),
        [json!(["b", "W"]), json!(["-", null]), json!(["d", "B"])]
    );
}

#[test]
fn placed_copies_outlast_changes_of_the_letters() {
    let put =
        |piece: usize, place: [i32; 3]| json!({"put": {"piece": piece, "orientation": 0, "place": place}});
    let board =
        |text: &str| String::from_iter(marks(text, "board").iter().map(|mark| mark.1.as_str().unwrap()));
    let text = after("board = '2x4'\npieces = 'I1:any,I2:any'", &[put(1, [0, 0, 0]), put(1, [0, 1, 0])]);
    assert_eq!(board(&text), "AA..bb..");
    assert_eq!(board(&after(&text, &[json!({"removePiece": {"piece": 0}})])), "II..aa..");
    assert_eq!(board(&after(&text, &[json!({"setCount": {"piece": 1, "count": "1"}})])), "AA......");
    assert_eq!(board(&after(&text, &[put(0, [1, 0, 0])])), "....AA..");
    assert_eq!(
        board(&after(&text, &[json!({"paintBoard": {"places": [[1, 1, 0]], "mark": "?"}})])),
        "AA...?.."
    );
    assert!(edit(&text, &json!({"setCount": {"piece": 1, "count": "many"}}).to_string()).is_err());
}

#[test]
fn a_name_that_is_blank_or_taken_is_refused() {
    for name in [" ", "I5"] {
        let rename = json!({"setName": {"piece": 0, "name": name}}).to_string();
        assert!(edit("board = '6x10'\npieces = 'pentominoes'", &rename).is_err(), "{name}");
    }
}

#[test]
fn the_text_holds_the_cells_that_stay_uncovered() {
    let text = "board = '2x3'\nlabels = 'a b c d e f'\n[[piece]]\nname = 'D'\nshape = '##'\ncount = 'any'\n";
    let toggles =
        |labels: &str| Vec::from_iter(labels.chars().map(|label| json!({"toggleLeft": {"label": label}})));
    assert_eq!(count(&after(text, &toggles("abdb"))), 2);
    assert_eq!(after(text, &toggles("aa")), text);
    let stored = migrated(&text.replace("'##'", "[[1, 1], [1, 0]]"), &["a".into(), "d".into()]);
    assert_eq!((count(&stored), &view(&stored, 0, 0).unwrap()["leave"]), (2, &json!(["a", "d"])));
    let redrawn =
        after(&stored, &[json!({"paintPiece": {"piece": 0, "places": [[1, 0, 0]], "fills": true}})]);
    assert!(stored.contains("cells") && !redrawn.contains("cells"));
}

#[test]
fn totals_follow_the_board_and_groups_follow_the_pieces() {
    let text = "board = [[1, 1], [2, 1]]\ngaps = true\nspacing = 'sides'\npieces = 'I1:any,I2:any'\nrow_totals = [2]\n\
                group = [{ pieces = ['I1', 'I2'], count = 1 }, { pieces = ['I2'], count = '0..1' }]";
    assert_eq!(count(text), 1);
    let grown = after(text, &[json!({"resize": {"size": [3, 3, 1]}})]);
    assert!(grown.contains(r#"row_totals = ["?", 2, "?"]"#) && count(&grown) == 1, "{grown}");
    let renamed = after(&grown, &[json!({"setName": {"piece": 1, "name": "long"}})]);
    assert!(renamed.matches("long").count() == 3 && count(&renamed) == 1, "{renamed}");
    let removed = after(&renamed, &[json!({"removePiece": {"piece": 1}})]);
    assert!(removed.matches("[[group]]").count() == 1 && removed.contains("spacing"), "{removed}");
    assert_eq!(count(&removed), 0);
    let put = |x: i32| json!({"put": {"piece": 0, "orientation": 0, "place": [x, 1, 0]}});
    let refusal = edit(&after(text, &[put(1)]), &put(2).to_string()).unwrap_err();
    assert!(refusal.to_string().contains("`spacing` forbids"), "{refusal}");
    assert!(edit("board = '2x2'\noverlap = true", r#"{"setGaps": {"gaps": true}}"#).is_err());
}
