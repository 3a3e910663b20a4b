//! The shape of the source: layers depend one way, no imports form a circle, and only the runtime touches
//! the system. `docs/architecture.md` has the same rules.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each module, and all that it may use of the others. It may also use the `BASE`.
const LAYERS: &[(&str, &[&str])] = &[
    ("geometry", &[]),
    ("sliding", &["geometry"]),
    ("model", &[]),
    ("oracle", &["model"]),
    ("presolve", &["model", "oracle"]),
    ("engine", &["model", "oracle", "presolve"]),
    ("symmetry", &["model", "presolve", "engine"]),
    ("store", &["model", "presolve", "symmetry"]),
    ("solver", &["model", "oracle", "presolve", "engine", "symmetry", "store"]),
    ("tiling", &["geometry", "sliding", "model", "solver"]),
    ("fill", &["geometry", "model", "solver"]),
    ("sudoku", &["model"]),
    ("format", &["geometry", "model", "tiling", "fill", "sudoku"]),
    ("family", &["geometry", "solver", "tiling"]),
    ("render", &["geometry", "sliding", "tiling", "fill"]),
    ("bench", &["model", "solver", "tiling", "format", "render"]),
    ("problem", &["geometry", "sliding", "model", "solver", "tiling", "fill", "sudoku", "format", "render"]),
    ("draft", &["geometry", "solver", "tiling", "format", "render", "problem"]),
];
/// Each may use those before it.
const BASE: &[&str] = &[
    "escape", "files", "limits", "count", "solution", "error", "decimal", "sort", "sync", "cpu", "job",
    "tuning",
];
/// All that the command may use besides the public names. Its charts draw the rows of `bench`.
const PLUMBING: &[&str] = &["escape", "sync", "cpu", "files", "sort", "bench", "render"];

/// A module's path from the root of its crate.
type Name = Vec<String>;

/// A crate's modules, each with its code less the comments.
struct Crate(BTreeMap<Name, String>);

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The paths in a tree such as `a::{b, c::d}` at the start of `text`, which is advanced past it.
fn expand(text: &mut &str, prefix: &[String]) -> Vec<Name> {
    *text = text.trim_start();
    if let Some(list) = text.strip_prefix('{') {
        *text = list;
        let mut paths = Vec::new();
        while !text.trim_start().starts_with('}') {
            paths.extend(expand(text, prefix));
            *text = text[text.find([',', '}']).unwrap()..].trim_start_matches(',');
        }
        *text = &text.trim_start()[1..];
        return paths;
    }
    let (word, rest) = text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len()));
    let path = [prefix, &[word.to_owned()]].concat();
    *text = rest.strip_prefix("::").unwrap_or(rest);
    if rest.starts_with("::") { expand(text, &path) } else { vec![path] }
}

/// Every path of two or more parts in some code.
fn paths(mut code: &str) -> Vec<Name> {
    let mut paths = Vec::new();
    while let Some(start) = code.find(is_word) {
        code = &code[start..];
        paths.extend(expand(&mut code, &[]).into_iter().filter(|path| path.len() > 1));
    }
    paths
}

fn is_reexport(statement: &str) -> bool {
    statement.trim_start().starts_with("pub") && statement.split_whitespace().nth(1) == Some("use")
}

impl Crate {
    fn new<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut modules = BTreeMap::new();
        for (file, text) in files {
            let parts = file.trim_end_matches(".rs").split(['/', '\\']);
            let name: Name =
                parts.filter(|part| !["mod", "lib", "main"].contains(part)).map(Into::into).collect();
            let code =
                Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n");
            let code = code.replace("pub(in crate::", "pub(in ");
            let (code, tests) = code.split_once("mod tests {").unwrap_or((&code, ""));
            if !tests.is_empty() {
                modules.insert([&name[..], &["tests".into()]].concat(), tests.into());
            }
            modules.insert(name, code.into());
        }
        Self(modules)
    }

    fn read(folder: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        let is_own = |file: &PathBuf| {
            file.extension().is_some_and(|ending| ending == "rs") && !file.ends_with("src/main.rs")
        };
        let files = Vec::from_iter(files(&root).into_iter().filter(is_own));
        let texts = Vec::from_iter(files.iter().map(|file| fs::read_to_string(file).unwrap()));
        let names = files.iter().map(|file| file.strip_prefix(&root).unwrap().to_str().unwrap());
        Self::new(names.zip(texts.iter().map(String::as_str)))
    }

    fn shipped(&self) -> impl Iterator<Item = (&Name, &String)> {
        self.0.iter().filter(|(name, _)| !name.iter().any(|part| part == "tests" || part == "oracle"))
    }

    /// The module that a path leads to, and the name that it asks of that; `None` for another crate's.
    fn follow<'p>(&self, from: &Name, path: &'p [String]) -> Option<(Name, Option<&'p String>)> {
        let mut module = from.clone();
        for (index, part) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(part)].concat();
            match &**part {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ => return (index > 0).then_some((module, Some(part))),
            }
        }
        Some((module, None))
    }

    /// The module that defines what a path names.
    fn definition(&self, from: &Name, path: &[String]) -> Option<Name> {
        let (module, item) = self.follow(from, path)?;
        let mut exports =
            self.0[&module].split(';').filter(|statement| is_reexport(statement)).flat_map(paths);
        match exports.find(|export| export.last() == item) {
            Some(export) => self.definition(&module, &export),
            None => Some(module),
        }
    }

    /// A circle among the children of one module, a folder counting as one; the module's own file is `mod`.
    fn circle(&self) -> Option<BTreeSet<String>> {
        let mut edges = BTreeSet::new();
        for (from, code) in self.shipped() {
            let used = code.split(';').filter(|statement| !is_reexport(statement)).flat_map(paths);
            for to in used.filter_map(|path| self.definition(from, &path)).filter(|to| to != from) {
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let node = |name: &Name| {
                    format!("{}/{}", name[..shared].join("/"), name.get(shared).map_or("mod", |part| part))
                };
                edges.insert((node(from), node(&to)));
            }
        }
        // What is left once every edge into a dead end, or out of a mere start, has gone.
        loop {
            let before = edges.clone();
            edges.retain(|(from, to)| {
                before.iter().any(|edge| edge.0 == *to) && before.iter().any(|edge| edge.1 == *from)
            });
            if edges == before {
                return (!edges.is_empty())
                    .then(|| edges.iter().map(|(from, to)| format!("{from} -> {to}")).collect());
            }
        }
    }

    /// The shipped modules that have one of these words.
    fn users(&self, words: &[&str]) -> Vec<String> {
        let has = |code: &str, word: &str| {
            code.match_indices(word).any(|(at, _)| {
                !code[..at].ends_with(is_word) && !code[at + word.len()..].starts_with(is_word)
            })
        };
        self.shipped()
            .filter(|(_, code)| words.iter().any(|word| has(code, word)))
            .map(|(name, _)| name.join("/"))
            .collect()
    }
}

#[test]
fn the_checker_sees_a_circle_through_a_reexport() {
    let with = |inner: &'static str| {
        let outer = "mod a; mod b; pub use a::A; pub(crate) use b::{B, C};";
        Crate::new([
            ("lib.rs", ""),
            ("m/mod.rs", outer),
            ("m/a.rs", "use super::{x::{y, z}, C};"),
            ("m/b.rs", inner),
        ])
    };
    assert_eq!(with("// crate::m::A\nmod tests { use crate::m::A; }").circle(), None);
    assert_eq!(
        with("fn f() { crate::m::A::new() }").circle().unwrap(),
        ["m/a -> m/b".into(), "m/b -> m/a".into()].into()
    );
}

#[test]
fn no_imports_form_a_circle() {
    assert_eq!(Crate::read("src").circle(), None);
}

#[test]
fn each_module_uses_only_the_layers_below_it() {
    let library = Crate::read("src");
    for (name, code) in library.0.iter().filter(|(name, _)| !name.is_empty()) {
        let allowed = match BASE.iter().position(|base| *base == name[0]) {
            Some(place) => BASE[..place].to_vec(),
            None if name[0] == "cli" => PLUMBING.to_vec(),
            None => {
                [BASE, LAYERS.iter().find(|layer| layer.0 == name[0]).expect("each module has a layer").1]
                    .concat()
            }
        };
        for path in paths(code) {
            if let Some((used, _)) = library.follow(name, &path) {
                let is_allowed = match used.first() {
                    Some(layer) => *layer == name[0] || allowed.contains(&&**layer),
                    None => name[0] == "cli",
                };
                assert!(is_allowed, "{} uses {}", name.join("/"), path.join("::"));
            }
        }
    }
}

#[test]
fn each_concern_stays_in_its_place() {
    let library = Crate::read("src");
    let assert_only = |words: &[&str], may: &dyn Fn(&str) -> bool| {
        let mut users = library.users(words);
        users.retain(|user| !user.starts_with("cli"));
        assert!(!users.is_empty() && users.iter().all(|user| may(user)), "{words:?} in {users:?}");
    };
    let system = ["thread", "rayon_core", "Instant", "SystemTime", "fs", "File"];
    assert_only(&system, &|user| user == "files" || user.starts_with("solver/runtime"));
    assert_only(&["Model"], &|user| {
        !["engine", "symmetry", "presolve"].iter().any(|layer| user.starts_with(layer))
    });
    // The others only carry it there.
    let carriers = ["", "solver", "solver/strategy", "solver/facade", "solver/request", "bench/measurement"];
    assert_only(&["Strategy"], &|user| user == "solver/plan" || carriers.contains(&user));
    assert_eq!(library.users(&["cfg!(test)"]), [""; 0]);
}

#[test]
fn every_test_file_is_run() {
    let tests = Crate::read("tests");
    for name in tests.0.keys().filter(|name| name.len() == 1) {
        assert!(tests.0[&Name::new()].contains(&format!("mod {};", name[0])), "tests/main.rs lacks {name:?}");
    }
}
