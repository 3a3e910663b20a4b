//! The elements of a BurrTools file, within the limits on size and nesting.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;
use std::str::FromStr;

use flate2::read::MultiGzDecoder;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::error::{Error, Result, quoted};
use crate::escape::printable;
use crate::limits;

/// What BurrTools has worked out. It can be most of a file.
const SKIPPED: [&str; 3] = ["solutions", "assembler", "comment"];
const MOST_ELEMENTS: usize = 1_000_000;

/// The web page passes only text, which never begins like this. Saying so leaves the decoder out of it.
pub(super) fn is_gzipped(bytes: &[u8]) -> bool {
    !cfg!(all(feature = "draft", target_arch = "wasm32")) && bytes.starts_with(&[0x1f, 0x8b])
}

pub(super) fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let mut unpacked = Cow::Borrowed(bytes);
    if is_gzipped(bytes) {
        let mut all = Vec::new();
        let read = MultiGzDecoder::new(bytes).take(limits::UNPACKED_BYTES + 1).read_to_end(&mut all);
        read.map_err(|cause| Error::input(format!("this gzipped file is damaged: {cause}")))?;
        unpacked = all.into();
    }
    if unpacked.len() as u64 > limits::UNPACKED_BYTES {
        return Err(Error::input(format!(
            "unpacked, this file has more than {} MB",
            limits::UNPACKED_BYTES >> 20
        )));
    }
    Ok(unpacked)
}

pub(super) struct Element<'t> {
    text: &'t str,
    /// Of its start tag.
    span: Range<usize>,
    pub name: String,
    attributes: Vec<(String, String)>,
    pub content: String,
    children: Vec<Element<'t>>,
}

impl<'t> Element<'t> {
    /// The one at the top.
    pub fn parse(text: &'t str) -> Result<Self> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut open = Vec::<Self>::new();
        let (mut skipped_depth, mut elements) = (0, 0);
        loop {
            let start = reader.buffer_position() as usize;
            let event = reader.read_event();
            let span = start..reader.buffer_position() as usize;
            let fault = |cause: String| Error::input(cause).at(text, span.clone());
            match event.map_err(|cause| fault(format!("bad XML: {}", printable(&cause.to_string()))))? {
                Event::Start(_) if open.len() + skipped_depth == limits::NESTING => {
                    return Err(fault(format!("its elements are nested more than {} deep", limits::NESTING)));
                }
                Event::Start(tag)
                    if skipped_depth > 0 || !open.is_empty() && SKIPPED.contains(&tag.name().0) =>
                {
                    skipped_depth += 1
                }
                Event::Start(_) if elements == MOST_ELEMENTS => {
                    return Err(fault(format!("it has more than {MOST_ELEMENTS} elements")));
                }
                Event::Start(tag) => {
                    elements += 1;
                    open.push(Self::new(text, span, &tag)?);
                }
                Event::End(_) if skipped_depth > 0 => skipped_depth -= 1,
                Event::End(_) => match (open.pop(), open.last_mut()) {
                    (Some(element), Some(parent)) => parent.children.push(element),
                    (element, _) => {
                        return element.ok_or_else(|| fault("bad XML: this ends no element".into()));
                    }
                },
                Event::Eof => return Err(fault("bad XML: the file ends before `</puzzle>`".into())),
                Event::Text(_) | Event::GeneralRef(_) | Event::CData(_) if skipped_depth == 0 => {
                    open.last_mut().into_iter().for_each(|element| element.content += &text[span.clone()]);
                }
                _ => {}
            }
        }
    }

    fn new(text: &'t str, span: Range<usize>, tag: &BytesStart) -> Result<Self> {
        let mut element = Self {
            text,
            span,
            name: tag.name().0.into(),
            attributes: Vec::new(),
            content: String::new(),
            children: Vec::new(),
        };
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| element.fault(format!("bad XML: {cause}")))?;
            let value =
                attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
            element.attributes.push((attribute.key.0.into(), value.into()));
        }
        Ok(element)
    }

    pub fn fault(&self, cause: impl Into<String>) -> Error {
        Error::input(cause).at(self.text, self.span.clone())
    }

    pub fn children(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The elements called `name` inside the children called `list`.
    pub fn list(&self, list: &str, name: &str) -> Vec<&Self> {
        self.children(list).flat_map(|list| list.children(name)).collect()
    }

    /// `None` also if it is empty.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|attribute| attribute.0 == name)
            .map(|attribute| attribute.1.trim())
            .filter(|value| !value.is_empty())
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse = |value: &str| {
            value.parse().map_err(|_| self.fault(format!("`{name}` cannot be {}", quoted(value))))
        };
        self.attribute(name).map(parse).transpose()
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Result<T> {
        self.number(name)?.ok_or_else(|| self.fault(format!("this {} has no `{name}`", quoted(&self.name))))
    }
}
