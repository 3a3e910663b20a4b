//! What both charts draw with. Lengths are in pixels.

use indexmap::IndexSet;
use unicode_width::UnicodeWidthStr;

use crate::bench::comparison::Block;
use crate::render::Escaped;

pub(super) const WIDTH: f64 = 760.0;
pub(super) const MARGIN: f64 = 16.0;
pub(super) const LINE: f64 = 22.0;
pub(super) const GRID: &str = r##"stroke="#ddd""##;
pub(super) const START: &str = "";
pub(super) const MIDDLE: &str = r#"text-anchor="middle""#;
pub(super) const END: &str = r#"text-anchor="end""#;
pub(super) const BOLD: &str = r#"font-weight="bold""#;
/// About the width of a letter.
pub(super) const LETTER: f64 = 7.4;
/// Colours that most colour-blind readers can tell apart.
const COLOURS: [&str; 10] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c6d31", "#882255", "#777777",
    "#999933",
];

pub(super) struct Canvas<'a> {
    body: String,
    /// How far down the drawing has got.
    pub bottom: f64,
    strategies: IndexSet<&'a str>,
    /// The powers of ten, of seconds, at the ends of the axis.
    decades: [i32; 2],
}

impl<'a> Canvas<'a> {
    pub fn new(blocks: &[Block<'a>]) -> Self {
        let rows = || blocks.iter().flat_map(|block| &block.rows);
        let timed = rows().filter(|row| row.is_finished() || row.is_stopped());
        let powers = timed.flat_map(|row| row.range).map(|seconds| seconds.clamp(1e-6, 1e9).log10());
        let low = powers.clone().reduce(f64::min).unwrap_or(0.0) - 0.1;
        let high = powers.reduce(f64::max).unwrap_or(0.0);
        Self {
            body: String::new(),
            bottom: MARGIN,
            strategies: rows().map(|row| row.strategy).collect(),
            decades: [low.floor() as i32, high.ceil() as i32],
        }
    }

    /// A strategy's place among all, which picks its colour and its marker.
    pub fn index(&self, strategy: &str) -> usize {
        self.strategies.get_index_of(strategy).unwrap_or(0)
    }

    pub fn colour(&self, strategy: &str) -> &'static str {
        COLOURS[self.index(strategy) % COLOURS.len()]
    }

    /// Where a time lies on the axis, from 0 to 1.
    pub fn place(&self, seconds: f64) -> f64 {
        let [low, high] = self.decades.map(f64::from);
        ((seconds.max(1e-6).log10() - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// The places and the labels of the powers of ten.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let label = |power: i32| match power {
            ..-3 => format!("{} µs", 10f64.powi(power + 6)),
            -3..0 => format!("{} ms", 10f64.powi(power + 3)),
            _ => format!("{} s", 10f64.powi(power)),
        };
        let [low, high] = self.decades;
        (low..=high).map(|power| (f64::from(power - low) / f64::from(high - low), label(power))).collect()
    }

    pub fn add(&mut self, element: String) {
        self.body.extend([&element, "\n"]);
    }

    pub fn line(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2], style: &str) {
        self.add(format!(r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" {style}/>"#));
    }

    /// Text whose middle is at the height `y`.
    pub fn text(&mut self, [x, y]: [f64; 2], style: &str, words: &str) {
        self.add(format!(r#"<text x="{x:.1}" y="{:.1}" {style}>{}</text>"#, y + 4.0, Escaped(words)));
    }

    /// A line of text below all that has been drawn.
    pub fn paragraph(&mut self, style: &str, words: &str) {
        self.text([MARGIN, self.bottom + LINE / 2.0], style, words);
        self.bottom += LINE;
    }

    pub fn finish(self) -> String {
        let height = (self.bottom + MARGIN).ceil();
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#222">
<rect width="{WIDTH}" height="{height}" fill="#fff"/>
{}</svg>
"##,
            self.body
        )
    }
}

/// A name that takes at most so many columns. Paths differ at their ends, so its start is cut.
pub(super) fn fitted(name: &str, columns: usize) -> String {
    if name.width() <= columns {
        return name.into();
    }
    let ends = name.char_indices().rev().map(|(start, _)| &name[start..]);
    format!("…{}", ends.take_while(|end| end.width() < columns).last().unwrap_or(""))
}
