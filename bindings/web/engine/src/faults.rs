//! The library's errors in the page's terms.

use polycover::{Error, Remedy};
use serde_json::{Value, json};

pub fn fault(error: &Error) -> Value {
    // The page shows the file's name and the line itself, so the message's copies of them are left out.
    let is_excerpt =
        |line: &&str| line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|');
    let whole = error.clone().in_file("").to_string();
    let lines = whole.trim_start_matches([',', ':', ' ']).lines().filter(|line| !is_excerpt(line));
    let mut clauses = Vec::from_iter(lines.map(|line| line.trim_end_matches('.').to_owned()));
    clauses.extend(error.remedy().and_then(advice).map(String::from));
    json!({ "message": clauses.join("\n"), "line": error.line() })
}

fn advice(remedy: Remedy) -> Option<&'static str> {
    match remedy {
        Remedy::SayHeader | Remedy::SayWhetherHeader => {
            Some("`Read as` can say whether the matrix has a header")
        }
        Remedy::NameFormat | Remedy::ReadAs(_) => Some("`Read as` can name the format"),
        Remedy::NameLattice => Some("name it with the key `lattice`"),
        Remedy::MakeOptional => Some("`0:1|item` in the first line makes an item optional"),
        _ => None,
    }
}
