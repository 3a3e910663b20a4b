//! Knuth's DLX text.

use super::export::comments::{BANNER, COST};
use super::text::decode;
use crate::decimal::Decimal;
use crate::error::{Error, Result, quoted};
use crate::model::matrix::NO_TOP;
use crate::model::{Draft, Model, ModelBuilder};

impl Model {
    /// Reads Knuth's DLX format: a line of items, then a line for each option.
    ///
    /// ```
    /// let model = polycover::Model::from_dlx("A 2:3|B | X\nA B X:red |5\nB X:red\n")?;
    /// assert_eq!((model.item_count(), model.option_count(), model.cost(0)), (3, 2, 5));
    /// # Ok::<(), polycover::Error>(())
    /// ```
    pub fn from_dlx(text: impl AsRef<[u8]>) -> Result<Self> {
        parse(&decode(text.as_ref())?)
    }
}

pub(super) fn parse(text: &str) -> Result<Model> {
    let is_export = text
        .trim_start()
        .strip_prefix("| ")
        .is_some_and(|rest| rest.lines().next().map(str::trim_end) == Some(BANNER));
    let counts =
        |line: &&str| !line.is_empty() && !line.starts_with('|') || is_export && line.starts_with(COST);
    let lines = || text.lines().map(str::trim).filter(counts);
    let as_written = parse_lines(text, &mut lines());
    // xcover's comments begin with `/`, and so may an item's name. A line that works as the items is those, unless
    // it begins with a bare `//` that no option has.
    let Some(first) = lines().next().filter(|line| line.starts_with('/')) else { return as_written };
    let has_first_item = |model: &Model| model.matrix().entries().iter().any(|entry| entry.item == 0);
    if as_written.as_ref().is_ok_and(|model| first_name(first) != "//" || has_first_item(model)) {
        return as_written;
    }
    match parse_lines(text, &mut lines().skip_while(|line| line.starts_with('/'))) {
        Err(_) if as_written.is_ok() || !first.starts_with("//") => as_written,
        // What follows a comment may be one line of another format.
        Ok(model) if model.option_count() == 0 => as_written,
        uncommented => uncommented,
    }
}

fn parse_lines<'t>(text: &'t str, lines: &mut dyn Iterator<Item = &'t str>) -> Result<Model> {
    let mut lines = lines.peekable();
    let header =
        lines.next().ok_or_else(|| Error::input("there are no items: the first line must name them"))?;
    let mut builder = ModelBuilder::new();
    let mut secondary = false;
    for word in header.split_whitespace() {
        declare(&mut builder, word, &mut secondary).map_err(|error| error.on(text, word))?;
    }
    while let Some(line) = lines.next() {
        if line.starts_with("//") && !builder.has_item(first_name(line)) {
            continue;
        }
        let (mut draft, mut cost) = (builder.draft(), Decimal::default());
        for word in line.split_whitespace() {
            let read = match word.strip_prefix('|') {
                Some(amount) => add_cost(&mut cost, amount),
                None => add_item(&mut builder, &mut draft, word),
            };
            read.map_err(|error| doubt_header(error, header).on(text, word))?;
        }
        if let Some(comment) = lines.next_if(|line| line.starts_with(COST)) {
            add_cost(&mut cost, &comment[COST.len()..]).map_err(|error| error.on(text, comment))?;
        }
        let added = builder.finish(draft).and_then(|option| builder.set_decimal_cost(option, cost));
        added.map_err(|error| error.on(text, line))?;
    }
    builder.check_totals().map_err(|error| error.on(text, header))?;
    builder.build()
}

fn first_name(line: &str) -> &str {
    line.split(|c: char| c.is_whitespace() || c == ':').next().unwrap_or_default()
}

/// A fault in an option often comes from a first line that was meant as something else.
fn doubt_header(error: Error, header: &str) -> Error {
    if header.starts_with(['#', '%']) || header.contains(',') && !header.contains(' ') {
        return error.noting(&format!(
            "the items were read from {}: spaces part them, and a comment begins with `|`",
            quoted(header)
        ));
    }
    error
}

fn declare(builder: &mut ModelBuilder, word: &str, secondary: &mut bool) -> Result<()> {
    if let Some(rest) = word.strip_prefix('|') {
        if std::mem::replace(secondary, true) {
            return Err(Error::input("only one `|` may begin the secondary items"));
        }
        return if rest.is_empty() { Ok(()) } else { declare(builder, rest, secondary) };
    }
    // Knuth writes bounds as `1:3|name`, and miniexact as `name:1;3`.
    let (name, bounds, mark) = match (word.split_once('|'), word.split_once(':')) {
        (Some((bounds, name)), _) => (name, Some(bounds), ':'),
        (_, Some((name, bounds)))
            if !name.is_empty() && bounds.chars().all(|c| c.is_ascii_digit() || c == ';') =>
        {
            (name, Some(bounds), ';')
        }
        _ => (word, None, ':'),
    };
    if name.is_empty() {
        return Err(Error::input(
            "a `|` stands alone before the secondary items, or between bounds and a name as in `2:3|name`",
        ));
    }
    if name.contains([':', '|']) {
        return Err(Error::input(
            "an item's name cannot have `:` or `|` in it; bounds are written like `2:3|name`",
        ));
    }
    match (bounds, *secondary) {
        (None, false) => builder.primary(name),
        (None, true) => builder.secondary(name),
        (Some(_), true) => {
            Err(Error::input(format!("item {} is secondary, so it cannot have bounds", quoted(name))))
        }
        (Some(bounds), false) => {
            let (lo, hi) = bounds.split_once(mark).unwrap_or((bounds, bounds));
            builder.bounded(name, bound(lo)?..=if hi.is_empty() && mark == ':' { NO_TOP } else { bound(hi)? })
        }
    }
}

pub(super) fn bound(digits: &str) -> Result<u32> {
    let fault = |_| {
        Error::input(format!("the bound {} is not a whole number from 0 to {}", quoted(digits), u32::MAX))
    };
    digits.parse().map_err(fault)
}

/// Reads `name`, `name:colour` or `weight|name`. A colour may have any mark in it.
fn add_item(builder: &mut ModelBuilder, draft: &mut Draft, word: &str) -> Result<()> {
    let Some(place) = word.bytes().position(|byte| matches!(byte, b':' | b'|')) else {
        return builder.extend(draft, word, None).map_err(|error| match word.starts_with('$') {
            true if !builder.has_item(word) => error.noting("a cost is written like `|5`"),
            _ => error,
        });
    };
    match (&word[..place], word.as_bytes()[place], &word[place + 1..]) {
        (_, b':', "") => Err(Error::input("a colour must follow the colon")),
        (name, b':', colour) => builder.extend(draft, name, Some(colour)),
        (name, _, cost)
            if builder.has_item(name)
                && !builder.has_item(first_name(cost))
                && name.parse::<u32>().is_err() =>
        {
            Err(Error::input(
                "a weight comes before its item, as in `8|hours`, and a cost after a space, as in `a |5`",
            ))
        }
        (digits, _, entry) => {
            let weight = digits.parse().map_err(|_| {
                Error::input(format!(
                    "the weight {} is not a whole number from 1 to {}",
                    quoted(digits),
                    u32::MAX
                ))
            })?;
            let (name, colour) =
                entry.split_once(':').map_or((entry, None), |(name, colour)| (name, Some(colour)));
            builder.extend(draft, name, colour)?;
            builder.weigh_last(draft, weight)
        }
    }
}

fn add_cost(cost: &mut Decimal, amount: &str) -> Result<()> {
    let amount = amount
        .parse()
        .map_err(|error: Error| error.noting("a `|` in an option begins a cost, as in `|5`"))?;
    *cost =
        cost.checked_add(amount).ok_or_else(|| Error::input("this option's costs add up beyond ±2^53"))?;
    Ok(())
}
