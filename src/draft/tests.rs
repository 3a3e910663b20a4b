//! Edits change what they are about, and nothing else.

use serde_json::{Value, json};

use super::{Reading, edit, game, has_costs, hint, migrated, moved, untitled, view};
use crate::problem::Example;
use crate::tiling::Puzzle;

fn after(text: &str, edits: &[Value]) -> String {
    edits.iter().fold(text.into(), |text, change| edit(&text, change).unwrap())
}

fn count(text: &str) -> u64 {
    Puzzle::from_toml(text).unwrap().tiler().unwrap().solver().count().unwrap().to_u64().unwrap()
}

fn marks(text: &str, grid: &str) -> Vec<(Value, Value)> {
    let places = view(text, 0).unwrap()[grid]["places"].take();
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
                json!({"action": "resize", "size": [4, 3, layers]}),
                json!({"action": "paintBoard", "places": dropped, "mark": "#"}),
                json!({"action": "paintPiece", "piece": 0, "places": kept, "fills": true}),
                json!({"action": "paintPiece", "piece": 0, "places": dropped, "fills": false}),
                json!({"action": "setPieceKey", "piece": 0, "key": "rotate", "value": false}),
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
        let placed = after(&text, &[put(0, 0, [2, 1, 0])]);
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
            json!({"action": "paintBoard", "places": [], "mark": "."}),
            json!({"action": "paintPiece", "piece": 0, "places": [], "fills": true}),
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
    let edits = [
        json!({"action": "paintBoard", "places": [[0, 0, 0]], "mark": "#"}),
        json!({"action": "resize", "size": [3, 2, 1]}),
    ];
    let places = view(&after(text, &edits), 0).unwrap()["board"]["places"].take();
    assert_eq!(
        [1, 2, 4].map(|index| places[index]["words"].clone()),
        [json!(["b", "W"]), json!(["-", null]), json!(["d", "B"])]
    );
}

#[test]
fn placed_copies_outlast_changes_of_the_letters() {
    let put = |piece, place| put(piece, 0, place);
    let board =
        |text: &str| String::from_iter(marks(text, "board").iter().map(|mark| mark.1.as_str().unwrap()));
    let text = after("board = '2x4'\npieces = 'I1:any,I2:any'", &[put(1, [0, 0, 0]), put(1, [0, 1, 0])]);
    assert_eq!(board(&text), "AA..bb..");
    assert_eq!(board(&after(&text, &[json!({"action": "removePiece", "piece": 0})])), "II..aa..");
    assert_eq!(board(&after(&text, &[json!({"action": "setCount", "piece": 1, "count": "1"})])), "AA......");
    assert_eq!(board(&after(&text, &[put(0, [1, 0, 0])])), "....AA..");
    assert_eq!(
        board(&after(&text, &[json!({"action": "paintBoard", "places": [[1, 1, 0]], "mark": "?"})])),
        "AA...?.."
    );
    assert!(edit(&text, &json!({"action": "setCount", "piece": 1, "count": "many"})).is_err());
}

#[test]
fn a_name_that_is_blank_or_taken_is_refused() {
    for name in [" ", "I5"] {
        let rename = json!({"action": "setName", "piece": 0, "name": name});
        assert!(edit("board = '6x10'\npieces = 'pentominoes'", &rename).is_err(), "{name}");
    }
}

#[test]
fn the_text_holds_the_cells_that_stay_uncovered() {
    let text = "board = '2x3'\nlabels = 'a b c d e f'\n[[piece]]\nname = 'D'\nshape = '##'\ncount = 'any'\n";
    let toggles = |labels: &str| {
        Vec::from_iter(labels.chars().map(|label| json!({"action": "toggleLeft", "label": label})))
    };
    assert_eq!(count(&after(text, &toggles("abdb"))), 2);
    assert_eq!(after(text, &toggles("aa")), text);
    let stored = migrated(&text.replace("'##'", "[[1, 1], [1, 0]]"), &["a".into(), "d".into()]);
    assert_eq!((count(&stored), &view(&stored, 0).unwrap()["leave"]), (2, &json!(["a", "d"])));
    let redrawn =
        after(&stored, &[json!({"action": "paintPiece", "piece": 0, "places": [[1, 0, 0]], "fills": true})]);
    assert!(stored.contains("cells") && !redrawn.contains("cells"));
}

#[test]
fn totals_follow_the_board_and_groups_follow_the_pieces() {
    let text = "board = [[1, 1], [2, 1]]\ngaps = true\nspacing = 'sides'\npieces = 'I1:any,I2:any'\nrow_totals = [2]\n\
                group = [{ pieces = ['I1', 'I2'], count = 1 }, { pieces = ['I2'], count = '0..1' }]";
    assert_eq!(count(text), 1);
    let grown = after(text, &[json!({"action": "resize", "size": [3, 3, 1]})]);
    assert!(grown.contains(r#"row_totals = ["?", 2, "?"]"#) && count(&grown) == 1, "{grown}");
    let renamed = after(&grown, &[json!({"action": "setName", "piece": 1, "name": "long"})]);
    assert!(renamed.matches("long").count() == 3 && count(&renamed) == 1, "{renamed}");
    let removed = after(&renamed, &[json!({"action": "removePiece", "piece": 1})]);
    assert!(removed.matches("[[group]]").count() == 1 && removed.contains("spacing"), "{removed}");
    assert_eq!(count(&removed), 0);
    let put = |x: i32| put(0, 0, [x, 1, 0]);
    let refusal = edit(&after(text, &[put(1)]), &put(2)).unwrap_err();
    assert!(refusal.to_string().contains("`spacing` forbids"), "{refusal}");
    assert!(
        edit("board = '2x2'\noverlap = true", &json!({"action": "setKey", "key": "gaps", "value": true}))
            .is_err()
    );
}

fn example(name: &str) -> String {
    untitled(Example::find(name).unwrap().text())
}

fn put(piece: usize, orientation: usize, place: [i32; 3]) -> Value {
    json!({"action": "put", "piece": piece, "orientation": orientation, "place": place})
}

#[test]
fn a_new_date_replaces_the_old_one_and_no_piece_covers_it() {
    let toggles =
        ["25", "Dec", "Fri", "Jan", "1", "Sat"].map(|label| json!({"action": "toggleLeft", "label": label}));
    let text = after(&example("weekdays"), &toggles);
    assert_eq!(view(&text, 0).unwrap()["leave"], json!(["Jan", "1", "Sat"]));
    assert!(edit(&text, &put(0, 0, [0, 0, 0])).unwrap_err().to_string().contains("stay uncovered"));
    for orientation in 0..2 {
        let previews = game(&text, 0, orientation).unwrap()["previews"].take();
        let mut covered =
            previews.as_array().unwrap().iter().filter_map(Value::as_array).flatten().peekable();
        assert!(covered.peek().is_some() && covered.all(|place| place != 0 && place != 14));
    }
    let covered = after(&text, &[put(0, 0, [1, 0, 0]), json!({"action": "toggleLeft", "label": "Feb"})]);
    assert_eq!(game(&covered, 0, 0).unwrap()["placed"], json!([]));
}

#[test]
fn hints_lead_from_random_moves_to_a_solution_and_lift_no_given_piece() {
    let far = "board = [[-3, 70], [-2, 70], [-2, 71], [-3, 71], [-1, 70], [-1, 71]]\npieces = 'I2:3'";
    let optional = "board = '?..?/?..?/.??.'\npieces = 'L3:2,I1:0..1'";
    let symmetric = "board = '4x4'\npieces = 'I2:any'\nsymmetry = 'half-turn'";
    let named = ["battleship", "chequered", "torus", "tetrahexes", "hexiamonds", "soma", "tatami", "packing"];
    let dated = format!("leave = ['Dec', '25']\n{}", example("calendar"));
    for (text, seed) in
        named.map(example).into_iter().chain([dated, far.into(), symmetric.into(), optional.into()]).zip(0..)
    {
        let (rng, drawing) = (&mut fastrand::Rng::with_seed(seed), view(&text, 0).unwrap());
        let given = game(&text, 0, 0).unwrap()["placed"].take();
        let places = drawing["board"]["places"].as_array().unwrap();
        let mut position = text.clone();
        for _ in 0..8 {
            let (place, piece) =
                (rng.choice(places).unwrap(), rng.usize(..drawing["pieces"].as_array().unwrap().len()));
            let step =
                json!({"action": "put", "piece": piece, "orientation": rng.usize(..8), "place": place["at"]});
            if place["mark"] == "." || place["mark"] == "?" {
                position = moved(&text, &position, &step).unwrap_or(position);
            }
        }
        for step in 0.. {
            if !game(&position, 0, 0).unwrap()["cost"].is_null() {
                break;
            }
            let hint = hint(&text, &position, &|solver| solver.threads(1)).unwrap();
            let lifted = hint["lift"].as_array().unwrap();
            assert!(step < 40 && (step == 0 || lifted.is_empty()), "{position}");
            assert!(lifted.iter().all(|copy| !given.as_array().unwrap().contains(copy)), "{position}");
            position = hint["position"].as_str().unwrap().into();
        }
        assert!(count(&position) >= 1, "{position}");
    }
}

#[test]
fn a_cell_is_still_optional_after_its_piece_is_lifted() {
    let text = "board = '?..?'\npieces = 'I2'";
    let wrong = moved(text, text, &put(0, 0, [0, 0, 0])).unwrap();
    let hinted = hint(text, &wrong, &|solver| solver).unwrap()["position"].take();
    for lifted in [&moved(text, &wrong, &put(0, 0, [0, 0, 0])).unwrap(), hinted.as_str().unwrap()] {
        assert_eq!(marks(lifted, "board"), marks(text, "board"));
    }
}

#[test]
fn a_copy_across_a_seam_keeps_its_orientation() {
    for orientation in 0..4 {
        let position = after(&example("torus"), &[put(0, orientation, [0, 0, 0])]);
        assert_eq!(game(&position, 0, 0).unwrap()["placed"][0]["orientation"], orientation);
    }
}

#[test]
fn a_given_piece_that_spoils_a_puzzle_gets_no_hint() {
    let text = "board = '.II.'\npieces = 'I2:2'";
    assert_eq!(hint(text, text, &|solver| solver).unwrap(), Value::Null);
}

#[test]
fn rules_and_groups_are_set_and_removed() {
    let text = "board = '2x2'\npieces = 'I1:any,I2:any'\n";
    let key = |key: &str, value: Value| json!({"action": "setKey", "key": key, "value": value});
    let group = |pieces: Value| json!({"action": "setGroup", "group": 0, "pieces": pieces, "count": "1"});
    assert_eq!(count(&after(text, &[key("symmetry", json!(["half-turn"]))])), 3);
    assert_eq!(count(&after(text, &[key("gaps", json!(true)), key("row_totals", json!([0, "?"]))])), 5);
    assert_eq!(count(&after(text, &[group(json!(["I2"]))])), 4);
    let undone =
        [key("spacing", json!("sides")), group(json!(["I2"])), key("spacing", Value::Null), group(json!([]))];
    assert_eq!(after(text, &undone), text);
}

#[test]
fn a_title_tells_of_the_board_and_the_pieces() {
    let title = |text: &str| view(text, 0).unwrap()["title"].take();
    assert_eq!(title(&example("pentominoes")), "6×10 board, pentominoes");
    assert_eq!(title("board = '..#/...'\npieces = 'I1,I2:2'"), "5 squares, I1, I2 ×2");
    assert_eq!(title("board = '2x3x4'"), "2×3×4 box, 0 pieces");
    assert!(
        Example::ALL.iter().all(|own| view(&example(own.name()), 0).map_or(true, |view| view["name"] == ""))
    );
}

#[test]
fn costs_are_offered_only_where_they_can_differ() {
    let has = |name| has_costs(&Puzzle::from_toml(example(name)).unwrap());
    assert_eq!(["inventory", "battleship", "lock", "tatami"].map(has), [true, false, false, false]);
}

#[test]
fn a_text_is_read_by_its_file_name_and_by_the_choices_of_its_reader() {
    let count = |reading: Reading, text: &str| {
        reading.load(text).map(|own| own.0.solver().count().unwrap().to_string())
    };
    let named = |file: &str| Reading { file: file.into(), ..Reading::default() };
    assert_eq!(count(named("a.dlx"), "1 0\n1\n0\n1 0\n").unwrap(), "2");
    assert!(count(named("a.csv"), "1,0,0,0\n0,1,0,0\n0,0,2,0\n0,0,0,1\n").is_err());
    assert!(count(named("a.csv"), "0,1\n1,0\n").is_err());
    assert_eq!(count(Reading { header: Some(false), ..named("a.csv") }, "0,1\n1,0\n").unwrap(), "1");
    assert_eq!(count(named(""), "1234\n....\n....\n....\n").unwrap(), "12");
    let two = format!(
        "55{0}\n{1}\n",
        ".".repeat(79),
        "123456789456789123789123456231564897564897231897231564312645978645978312978312..."
    );
    assert_eq!(
        [1, 2].map(|own| count(Reading { problem: Some(own), ..named("") }, &two).unwrap()),
        ["0", "1"]
    );
}
