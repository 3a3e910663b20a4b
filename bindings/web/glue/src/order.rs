//! An order of a module's functions in which they compress well.
//!
//! Gzip finds repeats only within the last 32 KB. Generic code has many near copies, so each function is put soon after
//! those that are most like it. That saves a fourteenth of the page, against the usual order by size.

use std::collections::{HashMap, VecDeque};

use walrus::{FunctionInfo, Module};
use wasmparser::{Parser, Payload};

/// Functions are compared by their *phrases*: the runs of so many bytes.
const PHRASE_BYTES: usize = 6;
/// About the phrases that gzip can look back on, when each function's repeats are left out.
const RECENT_PHRASES: usize = 12_000;

/// The section that has the functions' bodies.
pub fn code(wasm: &[u8]) -> Option<&[u8]> {
    Parser::new(0).parse_all(wasm).find_map(|payload| match payload {
        Ok(Payload::CodeSectionStart { range, .. }) => wasm.get(range),
        _ => None,
    })
}

/// The module must have been parsed from the file that has this [`code`].
pub fn arrange(code: &[u8], module: &Module, functions: &mut [FunctionInfo]) {
    let body = |function: &FunctionInfo| {
        let range = module.funcs.get(function.id()).kind.unwrap_local().original_range.clone();
        &code[range.expect("it was parsed")]
    };
    let order = chain(&Vec::from_iter(functions.iter().map(body)));
    let places = HashMap::<_, _>::from_iter(order.into_iter().map(|index| functions[index].id()).zip(0..));
    functions.sort_by_key(|function| places[&function.id()]);
}

/// The bodies' numbers. Next is always the one with the greatest share of its phrases among the recent ones.
fn chain(bodies: &[&[u8]]) -> Vec<usize> {
    let mut numbers = HashMap::new();
    let mut holders = Vec::<Vec<usize>>::new();
    let mut phrases = vec![Vec::new(); bodies.len()];
    for (body, bytes) in bodies.iter().enumerate() {
        for phrase in bytes.windows(PHRASE_BYTES) {
            let number = *numbers.entry(phrase).or_insert(holders.len());
            holders.resize(numbers.len(), Vec::new());
            if holders[number].last() != Some(&body) {
                holders[number].push(body);
                phrases[body].push(number);
            }
        }
    }
    // A common phrase will be near in any order, and a unique one in none.
    let worth = |phrase: usize| match holders[phrase].len() {
        1 => 0.0,
        holders => 1.0 / (holders as f64).sqrt(),
    };
    let totals = Vec::from_iter(phrases.iter().map(|own| own.iter().copied().map(worth).sum::<f64>() + 1.0));

    let (mut scores, mut copies) = (vec![0.0; bodies.len()], vec![0; holders.len()]);
    let mut recent = VecDeque::new();
    let mut order = Vec::from_iter(0..bodies.len());
    for place in 0..order.len() {
        let share = |&place: &usize| scores[order[place]] / totals[order[place]];
        let best = (place..order.len()).max_by(|a, b| f64::total_cmp(&share(a), &share(b)));
        order.swap(place, best.expect("one is left"));
        let mut tally = |phrase: usize, change: i32| {
            let was_recent = copies[phrase] > 0;
            copies[phrase] += change;
            if was_recent != (copies[phrase] > 0) {
                let gain = f64::from(change) * worth(phrase);
                holders[phrase].iter().for_each(|&holder| scores[holder] += gain);
            }
        };
        phrases[order[place]].iter().for_each(|&phrase| tally(phrase, 1));
        recent.extend(&phrases[order[place]]);
        recent.drain(..recent.len().saturating_sub(RECENT_PHRASES)).for_each(|phrase| tally(phrase, -1));
    }
    order
}
