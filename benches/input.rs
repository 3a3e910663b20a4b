//! The parsers, the adapters and the exports: `cargo bench --bench input -- parse/dlx`

#[path = "../tests/common/mod.rs"]
mod common;

use std::time::Duration;

use criterion::{Criterion, Throughput};
use polycover::{Example, Export, Fill, Format, Model, Puzzle, Source};

/// A line for each option, from its items' numbers.
fn lines(model: &Model, line: impl Fn(Vec<usize>) -> String) -> String {
    (0..model.option_count())
        .map(|option| line(model.numbered_option(option).map(|entry| entry.0).collect()) + "\n")
        .collect()
}

fn joined(words: impl Iterator<Item = impl ToString>, separator: &str) -> String {
    Vec::from_iter(words.map(|word| word.to_string())).join(separator)
}

fn parsers(criterion: &mut Criterion) {
    let dlx = common::scrambled_tiling("6x10", "pentominoes", 1);
    let model = common::model(&dlx);
    let (items, options) = (model.item_count(), model.option_count());
    let matrix = lines(&model, |own| joined((0..items).map(|item| u8::from(own.contains(&item))), ","));
    let orlib =
        lines(&model, |own| format!("1 {} {}", own.len(), joined(own.iter().map(|item| item + 1), " ")));
    let names = |own: &mut dyn Iterator<Item = usize>| joined(own.map(|item| format!("i{item}")), " ");
    let miniexact = lines(&model, |own| names(&mut own.into_iter()) + ";");
    let mut group = criterion.benchmark_group("parse");
    for (format, text) in [
        (Format::Dlx, dlx),
        (Format::Matrix, matrix),
        (Format::Orlib, format!("{items} {options}\n{orlib}")),
        (Format::Miniexact, format!("< {} >\n{miniexact}", names(&mut (0..items)))),
        (Format::Sudoku, "123456789".to_owned() + &".".repeat(72)),
        (Format::Puzzle, Example::find("calendar").unwrap().text().into()),
    ] {
        group.throughput(Throughput::Bytes(text.len() as u64));
        let source = Source::new("problem", text).format(format);
        group.bench_function(format.to_string(), |bencher| bencher.iter(|| source.load().unwrap()));
    }
    for (name, parse) in [
        ("boardcover", (|text| drop(Puzzle::from_boardcover(text).unwrap())) as fn(&str)),
        ("fill", |text| drop(Fill::parse(text).unwrap())),
    ] {
        let text = Example::find(name).unwrap().text();
        group.throughput(Throughput::Bytes(text.len() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| parse(text)));
    }
    group.finish();
    for format in [Export::Dlx, Export::Lp, Export::Cnf] {
        let name = format!("export/{format:?}").to_lowercase();
        criterion
            .bench_function(&name, |bencher| bencher.iter(|| model.export(format, std::io::sink()).unwrap()));
    }
}

fn adapters(criterion: &mut Criterion) {
    for example in Example::ALL {
        if let Ok(puzzle) = Puzzle::from_toml(example.text()) {
            let build = || puzzle.tiler().unwrap().model().option_count();
            criterion.bench_function(&format!("tiling/{}", example.name()), |bencher| bencher.iter(build));
        }
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let mut grid =
        || -> Vec<Vec<u8>> { (0..200).map(|_| (0..200).map(|_| rng.u8(0..2)).collect()).collect() };
    let fill = Fill::new(&grid(), &grid()).unwrap();
    for (name, fill) in [("fill/exact", fill.clone()), ("fill/loose", fill.loose(true))] {
        criterion.bench_function(name, |bencher| bencher.iter(|| fill.solve().filled()));
    }
}

fn main() {
    let brief = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = brief.sample_size(20).configure_from_args();
    parsers(&mut criterion);
    adapters(&mut criterion);
    criterion.final_summary();
}
