//! Options as JSON: an object of lists, or a list of lists. Each inner list has one option's items.

use std::fmt;

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::json;
use super::matrix::is_data;
use crate::error::{Error, Result, quoted};
use crate::model::{Model, ModelBuilder};

/// Whether a text begins as an object does, or is lists of nothing but strings that are no cells of a matrix.
pub(super) fn is_plausible(text: &str) -> bool {
    let is_object =
        text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'));
    is_object
        || serde_json::from_str::<Vec<Vec<String>>>(text)
            .is_ok_and(|lists| !lists.is_empty() && !lists.iter().flatten().any(|item| is_data(item)))
}

/// Collects the options in their order, as slices of the text so that a fault in one can be pointed at.
struct Lists;

impl<'t> Visitor<'t> for Lists {
    type Value = Vec<&'t RawValue>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object or a list of options")
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose()).collect()
    }

    fn visit_map<A: MapAccess<'t>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let (mut names, mut lists) = (foldhash::HashSet::default(), Vec::new());
        while let Some((name, list)) = object.next_entry::<String, _>()? {
            if let Some(twice) = names.replace(name) {
                return Err(serde::de::Error::custom(format!("two options are named {}", quoted(&twice))));
            }
            lists.push(list);
        }
        Ok(lists)
    }
}

pub(super) fn parse<'t>(text: &'t str) -> Result<Model> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let lists = reader.deserialize_any(Lists).and_then(|lists| reader.end().map(|()| lists));
    let lists = lists.map_err(|fault| json::located(text, text, &fault))?;
    let items = |list: &'t RawValue| {
        let items = serde_json::from_str::<Vec<&RawValue>>(list.get());
        let items =
            items.map_err(|_| Error::input("an option in JSON is a list of items").on(text, list.get()))?;
        Ok(items.into_iter().map(RawValue::get).collect())
    };
    let lists: Vec<Vec<&str>> = lists.into_iter().map(items).collect::<Result<_>>()?;
    let is_row = |list: &Vec<&str>| {
        list.len() == lists[0].len() && list.iter().all(|item| is_data(item.trim_matches('"')))
    };
    if let Some(first) = lists.first().and_then(|list| list.first())
        && text.trim_start().starts_with('{')
        && lists.iter().all(is_row)
    {
        let cause =
            "these lists are rows of 0 and 1; list each option's items, or give the rows as a list of lists";
        return Err(Error::input(cause).on(text, first));
    }

    let mut builder = ModelBuilder::new();
    for list in lists {
        let mut draft = builder.draft();
        for item in list {
            let added = name(item).and_then(|name| {
                if !builder.has_item(&name) {
                    builder.primary(&name)?;
                }
                builder.extend(&mut draft, &name, None)
            });
            added.map_err(|error| error.on(text, item))?;
        }
        builder.finish(draft)?;
    }
    if builder.item_count() == 0 { Err(Error::input("there are no items")) } else { builder.build() }
}

/// The name of an item that is written as a string or a number. `1.0` is the item `1`.
fn name(item: &str) -> Result<String> {
    match serde_json::from_str(item) {
        Ok(serde_json::Value::String(name)) if name.contains(':') => {
            Err(Error::input("an item's name cannot have `:` in it; colours need the DLX format"))
        }
        Ok(serde_json::Value::String(name)) => Ok(name),
        Ok(serde_json::Value::Number(_)) => Ok(item.strip_suffix(".0").unwrap_or(item).into()),
        _ => Err(Error::input(format!("an item in JSON is a string or a number, not {}", quoted(item)))),
    }
}
