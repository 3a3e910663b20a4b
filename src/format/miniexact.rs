//! The two formats of the solver miniexact: items by name, and items by number.

use super::dlx::bound;
use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::model::{Model, ModelBuilder};

const MARKS: [char; 7] = ['<', '>', '[', ']', ':', ';', '$'];

/// Whether a text begins as either format does.
pub(super) fn is_plausible(text: &str) -> bool {
    let is_markup = text.trim_start().starts_with("<?") || text.contains("</");
    is_numbered(text) || text.trim_start().starts_with('<') && text.contains('>') && !is_markup
}

pub(super) fn is_numbered(text: &str) -> bool {
    let words = Vec::from_iter(text.split_whitespace().take(3));
    matches!(words[..], ["p", "xc" | "xcc", count] if count.starts_with(|c: char| c.is_ascii_digit()))
}

pub(super) fn parse(text: &str) -> Result<Model> {
    let mut tokens = Tokens { text, rest: text.trim_start(), last: &text[..0] };
    let mut builder = ModelBuilder::new();
    let read = if tokens.accept("p") {
        numbered(&mut tokens, &mut builder)
    } else {
        named(&mut tokens, &mut builder)
    };
    read.map_err(|error| error.on(text, tokens.last))?;
    builder.build()
}

/// Names and marks. An error is shown at the last one taken.
struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
    last: &'a str,
}

impl<'a> Tokens<'a> {
    fn peek(&self) -> &'a str {
        let end =
            self.rest.find(|c: char| c.is_whitespace() || MARKS.contains(&c)).unwrap_or(self.rest.len());
        &self.rest[..if self.rest.starts_with(MARKS) { 1 } else { end }]
    }

    fn take(&mut self) -> Option<&'a str> {
        self.last = Some(self.peek()).filter(|token| !token.is_empty())?;
        self.rest = self.rest[self.last.len()..].trim_start();
        Some(self.last)
    }

    fn accept(&mut self, token: &str) -> bool {
        self.peek() == token && self.take().is_some()
    }

    fn word(&mut self, wanted: &str) -> Result<&'a str> {
        match self.take() {
            Some(word) if !word.starts_with(MARKS) => Ok(word),
            Some(mark) => Err(Error::input(format!("expected {wanted}, not {}", quoted(mark)))),
            None => Err(Error::input(format!("the file ends before {wanted}"))),
        }
    }

    fn number(&mut self, wanted: &str) -> Result<i64> {
        let word = self.word(wanted)?;
        word.parse().map_err(|_| Error::input(format!("expected {wanted}, not {}", quoted(word))))
    }
}

/// `< a b:2;3 > [ x ] a x:red $5;`
fn named(tokens: &mut Tokens, builder: &mut ModelBuilder) -> Result<()> {
    if !tokens.accept("<") {
        tokens.take();
        return Err(Error::input("a miniexact file begins with `<`, `p xc` or `p xcc`"));
    }
    while !tokens.accept(">") {
        let name = tokens.word("an item or `>`")?;
        let lo = if tokens.accept(":") { Some(bound(tokens.word("a bound")?)?) } else { None };
        let has_range = lo.is_some() && (tokens.accept(";") || tokens.accept(":"));
        let lo = lo.unwrap_or(1);
        builder.bounded(name, lo..=if has_range { bound(tokens.word("a bound")?)? } else { lo })?;
    }
    if tokens.accept("[") {
        while !tokens.accept("]") {
            builder.secondary(tokens.word("an item or `]`")?)?;
        }
    }
    let is_unpunctuated = !tokens.rest.contains(';') && tokens.rest.trim_end().contains('\n');
    if is_unpunctuated {
        tokens.take();
        return Err(Error::input("each option must end with `;`"));
    }
    while !tokens.rest.is_empty() {
        let mut draft = builder.draft();
        let mut cost = 0;
        loop {
            let name = tokens.word("an item")?;
            let colour = if tokens.accept(":") { Some(tokens.word("a colour")?) } else { None };
            builder.extend(&mut draft, name, colour).map_err(|error| error.on(tokens.text, name))?;
            if tokens.accept("$") {
                cost = tokens.number("a cost")?;
            }
            if tokens.accept(";") || tokens.rest.is_empty() {
                break;
            }
        }
        let option = builder.finish(draft)?;
        builder.set_cost(option, cost)?;
    }
    Ok(())
}

/// `p xcc 2 1`, and then options such as `1 3 -7 $5 0`, in which -7 is a colour for item 3.
fn numbered(tokens: &mut Tokens, builder: &mut ModelBuilder) -> Result<()> {
    if !["xc", "xcc"].contains(&tokens.word("`xc` or `xcc`")?) {
        return Err(Error::input("expected `xc` or `xcc`"));
    }
    // A short file must not make us set memory aside for items that it could never mention.
    let most = limits::ITEMS.min(tokens.text.len() + 1_000_000) as i64;
    for kind in ["primary", "secondary"] {
        let count = tokens.number(&format!("the number of {kind} items"))?;
        if !(0..=most).contains(&count) {
            return Err(Error::input(format!("a file of this length cannot have {count} items")));
        }
        for _ in 0..count {
            let name = (builder.item_count() + 1).to_string();
            if kind == "primary" { builder.primary(name) } else { builder.secondary(name) }?;
        }
    }
    while !tokens.rest.is_empty() {
        let mut draft = builder.draft();
        let mut cost = 0;
        while !tokens.accept("0") {
            if tokens.accept("$") {
                cost = tokens.number("a cost")?;
                continue;
            }
            let item = tokens.number("an item's number, or the 0 that ends an option")?;
            let colour = if tokens.rest.starts_with('-') { Some(tokens.number("a colour")?) } else { None };
            let colour = colour.map(|colour| colour.unsigned_abs().to_string());
            builder.extend(&mut draft, &item.to_string(), colour.as_deref())?;
        }
        let option = builder.finish(draft)?;
        builder.set_cost(option, cost)?;
    }
    Ok(())
}
