//! Parts of an SVG document that know their size, and ways to arrange them. Lengths are in pixels.

use unicode_width::UnicodeWidthStr;

use crate::render::outline::Point;
use crate::render::xml::Escaped;

/// Pixels to a cell.
pub(super) const UNIT: f64 = 40.0;
/// Between the parts of one picture.
pub(super) const GUTTER: f64 = 0.35 * UNIT;
pub(super) const SMALL_TEXT: f64 = 0.35 * UNIT;
pub(super) const INK: &str = "#222";
/// For what stands on the background. It is `INK`, unless a page on a dark background has set another.
pub(super) const BARE_INK: &str = "currentColor";
/// About the width of a letter, as a share of its height.
const LETTER: f64 = 0.62;

#[derive(Default)]
pub(super) struct Drawing {
    pub body: String,
    pub size: Point,
}

impl Drawing {
    pub fn blank(size: Point) -> Self {
        Self { body: String::new(), size }
    }

    /// A line of text, or nothing if there are no words.
    pub fn label(words: &str, height: f64) -> Self {
        if words.is_empty() {
            return Self::default();
        }
        let mut label = Self::blank([LETTER * height * words.width() as f64, 1.3 * height]);
        label.text(label.size.map(|side| side / 2.0), height, BARE_INK, words);
        label
    }

    pub fn add(&mut self, element: String) {
        self.body.extend([&element, "\n"]);
    }

    /// Text centred on a point.
    pub fn text(&mut self, [x, y]: Point, height: f64, colour: &str, words: &str) {
        let baseline = y + 0.36 * height;
        self.add(format!(
            r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{height:.1}" fill="{colour}">{}</text>"#,
            Escaped(words)
        ));
    }

    /// Puts another in, and grows to hold it.
    pub fn place(&mut self, [x, y]: Point, other: Self) {
        if [x, y] == [0.0; 2] || other.body.is_empty() {
            self.body += &other.body;
        } else {
            self.body.extend([
                &format!("<g transform=\"translate({x:.1} {y:.1})\">\n"),
                &other.body,
                "</g>\n",
            ]);
        }
        self.size = [self.size[0].max(x + other.size[0]), self.size[1].max(y + other.size[1])];
    }

    pub fn scaled(self, factor: f64) -> Self {
        let size = self.size.map(|side| side * factor);
        if factor == 1.0 {
            self
        } else {
            Self { body: format!("<g transform=\"scale({factor:.4})\">\n{}</g>\n", self.body), size }
        }
    }

    /// The factor, up to 1, that makes it fit a box.
    pub fn fit(&self, [width, height]: Point) -> f64 {
        (width / self.size[0]).min(height / self.size[1]).min(1.0)
    }

    pub fn fitted(self, room: Point) -> Self {
        let factor = self.fit(room);
        self.scaled(factor)
    }

    /// One below the other, centred. Empty ones leave no gap.
    pub fn stack(parts: impl IntoIterator<Item = Self>, gap: f64) -> Self {
        let parts = Vec::from_iter(parts.into_iter().filter(|part| !part.body.is_empty()));
        let width = parts.iter().map(|part| part.size[0]).fold(0.0, f64::max);
        let mut stack = Self::blank([width, 0.0]);
        for part in parts {
            let top = if stack.body.is_empty() { 0.0 } else { stack.size[1] + gap };
            stack.place([(width - part.size[0]) / 2.0, top], part);
        }
        stack
    }

    /// From left to right in rows of at most this width, each standing on its row's line.
    pub fn flow(parts: impl IntoIterator<Item = Self>, width: f64, gap: Point) -> Self {
        let mut rows = Vec::<Vec<(f64, Self)>>::new();
        for part in parts.into_iter().filter(|part| !part.body.is_empty()) {
            let left =
                rows.last().and_then(|row| row.last()).map(|(left, last)| left + last.size[0] + gap[0]);
            match (rows.last_mut(), left) {
                (Some(row), Some(left)) if left + part.size[0] <= width + 0.5 => row.push((left, part)),
                _ => rows.push(vec![(0.0, part)]),
            }
        }
        let mut flow = Self::default();
        for row in rows {
            let top = if flow.body.is_empty() { 0.0 } else { flow.size[1] + gap[1] };
            let bottom = top + row.iter().map(|part| part.1.size[1]).fold(0.0, f64::max);
            row.into_iter().for_each(|(left, part)| flow.place([left, bottom - part.size[1]], part));
        }
        flow
    }

    /// A whole document. The pair is its width and height with their unit.
    pub fn document(self, [across, down]: [String; 2], background: &str) -> String {
        let [width, height] = self.size.map(f64::ceil);
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{across}" height="{down}" viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle" color="{INK}">
<rect width="{width}" height="{height}" fill="{background}"/>
{}</svg>
"##,
            self.body
        )
    }
}
