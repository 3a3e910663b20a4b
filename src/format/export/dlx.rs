//! DLX text for Knuth's programs.

use std::io::{self, Write};

use super::comments::{BANNER, COST, explain};
use crate::model::Model;
use crate::model::matrix::Item;
use crate::model::pairs::Pairs;

const DIGITS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Numbers in base 62, lowest digit first.
fn digits(number: usize) -> impl Iterator<Item = char> {
    std::iter::successors(Some(number), |rest| Some(rest / 62).filter(|&rest| rest > 0))
        .map(|rest| DIGITS[rest % 62].into())
}

pub(super) fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    let matrix = model.matrix();
    writeln!(out, "| {BANNER}")?;
    // A plain name stays. The others get a number after `_`, which no plain name has.
    let is_plain = |name: &str| {
        (1..=8).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b",.-+=[]".contains(&byte))
    };
    let numbered = |item: usize| String::from_iter(['_'].into_iter().chain(digits(item)));
    let short = |item: usize| {
        Some(model.item_name(item)).filter(|name| is_plain(name)).map_or_else(|| numbered(item), String::from)
    };
    let names: Vec<String> = (0..matrix.items.len()).map(short).collect();
    for (item, short) in names.iter().enumerate().filter(|name| name.1.starts_with('_')) {
        explain(out, "|", short, model.item_name(item))?;
    }

    // Each item numbers its own colours. One with more than 62 has further items for the higher digits.
    let colours = Pairs::of_colours(matrix);
    for (entry, rank) in colours.iter() {
        let short = format!("{}:{}", names[entry.item()], String::from_iter(digits(rank)));
        explain(out, "|", &short, model.colour_name(entry.mark))?;
    }
    let higher = |item: usize| {
        (1..digits(colours.count(item).max(1) - 1).count())
            .map(move |place| format!("{}_{place}", numbered(item)))
    };

    // DLX3 takes no upper bound of 0, so such an item becomes secondary, and the option of `__fixed`
    // takes it. That option is in every solution, and also has the fixed cost.
    let is_barred = |item: usize| matches!(matrix.items[item], Item::Primary { hi: 0, .. });
    let totals = matrix.column_totals();
    let primary = |item: usize| match matrix.items[item] {
        Item::EXACT => Some(names[item].clone()),
        Item::Primary { lo, hi: hi @ 1.. } => {
            Some(format!("{lo}:{}|{}", totals[item].clamp(lo.max(1).into(), hi.into()), names[item]))
        }
        _ => None,
    };
    let mut header: Vec<String> = (0..names.len()).filter_map(primary).collect();
    let has_fixed = model.fixed_cost() != 0 || header.is_empty() || (0..names.len()).any(is_barred);
    let has_bounds = header.iter().any(|item| item.contains('|'));
    header.extend(has_fixed.then(|| "__fixed".into()));
    let secondary = (0..names.len()).filter(|&item| primary(item).is_none());
    let secondary: Vec<String> =
        secondary.flat_map(|item| [names[item].clone()].into_iter().chain(higher(item))).collect();
    header.extend((!secondary.is_empty()).then(|| "|".into()));
    writeln!(out, "{}", [header, secondary].concat().join(" "))?;

    // None of Knuth's programs reads negative or decimal costs, or costs with bounds. They pass over a comment.
    let is_inline = !has_bounds
        && model.cost_places() == 0
        && (0..matrix.option_count())
            .map(|option| model.cost(option))
            .chain([model.fixed_cost()])
            .all(|cost| cost >= 0);
    let cost = |cost: i64| {
        let amount = model.amount(cost);
        (cost != 0).then(|| if is_inline { format!("|{amount}") } else { format!("\n{COST}{amount}") })
    };
    for (number, option) in matrix.options().enumerate() {
        let mut words = Vec::new();
        for entry in option {
            let names = [names[entry.item()].clone()].into_iter().chain(higher(entry.item()));
            match colours.rank(*entry) {
                Some(colour) => words.extend(
                    names
                        .zip(digits(colour).chain(std::iter::repeat('0')))
                        .map(|(name, digit)| format!("{name}:{digit}")),
                ),
                None if entry.mark > 1 && !is_barred(entry.item()) => {
                    words.extend(names.take(1).map(|name| format!("{}|{name}", entry.mark)))
                }
                None => words.extend(names.take(1)),
            }
        }
        match words.is_empty() {
            true => writeln!(out, "| option {number} is empty, so later ones move up")?,
            false => writeln!(
                out,
                "{}",
                Vec::from_iter(words.into_iter().chain(cost(model.cost(number)))).join(" ")
            )?,
        }
    }
    if has_fixed {
        let barred = (0..names.len()).filter(|&item| is_barred(item)).map(|item| names[item].clone());
        writeln!(
            out,
            "{}",
            Vec::from_iter(["__fixed".into()].into_iter().chain(barred).chain(cost(model.fixed_cost())))
                .join(" ")
        )?;
    }
    Ok(())
}
