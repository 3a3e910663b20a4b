//! Challenges on pages to print.

use super::drawing::{Drawing, GUTTER};
use crate::render::outline::Point;
use crate::render::rules::rules;
use crate::tiling::Challenge;

/// A4, at four pixels to a millimetre.
const PAGE: Point = [840.0, 1188.0];
const PIXELS_PER_MILLIMETRE: f64 = 4.0;
/// The foot is wide enough for US Letter paper to lose nothing but the page number.
const MARGIN: f64 = 60.0;
const FOOT: f64 = 90.0;
const HEAD: f64 = 44.0;
const BODY: Point = [PAGE[0] - 2.0 * MARGIN, PAGE[1] - MARGIN - HEAD - FOOT];
const TEXT: f64 = 16.0;
const GAP: f64 = 22.0;
const SOLID_SCALE: f64 = 0.5;

impl Challenge {
    /// An SVG document of A4 pages, one below the other. It numbers the challenges in the order given, each with its
    /// loose pieces beside it, and ends with the answers.
    pub fn booklet(challenges: &[Self]) -> String {
        let name = challenges.first().map_or("", |first| &first.given.layout().puzzle.name);
        let heading = |part: &str| {
            if name.is_empty() { part.to_owned() } else { format!("{name}: {}", part.to_lowercase()) }
        };
        let rules = challenges
            .first()
            .map(|first| first.given.layout())
            .map(|own| rules(&own.puzzle, &own.kinds))
            .unwrap_or_default();
        let rules = rules.iter().map(|rule| Drawing::label(rule, 0.9 * TEXT).fitted(BODY));
        let rules = Some(Drawing::flow(rules, BODY[0], [0.0, 0.3 * TEXT]).fitted([BODY[0], 0.3 * BODY[1]]))
            .filter(|rules| !rules.body.is_empty());
        let tasks = rules
            .into_iter()
            .chain(challenges.iter().zip(1..).map(|(challenge, number)| challenge.task(number)));
        let answers =
            Vec::from_iter(challenges.iter().zip(1..).map(|(challenge, number)| challenge.answer(number)));
        let across =
            answers.first().map_or(1, |answer| ((BODY[0] + GAP) / (answer.size[0] + GAP)) as usize).max(1);
        let mut answers = answers.into_iter().peekable();
        let answers = std::iter::from_fn(|| {
            answers.peek().is_some().then(|| Drawing::flow(answers.by_ref().take(across), BODY[0], [GAP; 2]))
        });
        let tasks = pages(tasks).into_iter().map(|body| (heading("Challenges"), body));
        let pages = tasks.chain(pages(answers).into_iter().map(|body| (heading("Answers"), body)));

        let mut booklet = Drawing::default();
        booklet.add("<style>@page { size: A4; margin: 0 }</style>".into());
        for (index, (heading, body)) in pages.enumerate() {
            let mut page = Drawing::blank(PAGE);
            page.place([MARGIN; 2], Drawing::label(&heading, 1.3 * TEXT).fitted([BODY[0], HEAD]));
            page.place([MARGIN, MARGIN + HEAD], body);
            page.text([PAGE[0] / 2.0, PAGE[1] - FOOT / 2.0], 0.8 * TEXT, "#666", &(index + 1).to_string());
            booklet.place([0.0, index as f64 * PAGE[1]], page);
        }
        let shown = booklet.size.map(|side| format!("{}mm", side / PIXELS_PER_MILLIMETRE));
        booklet.document(shown, "#fff")
    }

    fn task(&self, number: usize) -> Drawing {
        let picture = self.picture();
        // The layers of a solid need the whole width, so its pieces go below.
        let is_solid = picture.solid.is_some();
        let room = [BODY[0] * if is_solid { 1.0 } else { 0.48 }, 0.3 * BODY[1]];
        let board = picture
            .drawing(true, BODY[0] / SOLID_SCALE)
            .scaled(if is_solid { SOLID_SCALE } else { 0.8 })
            .fitted(room);
        let [left, down] = if is_solid { [0.0, board.size[1] + GUTTER] } else { [board.size[0] + GAP, 0.0] };
        let room = [BODY[0] - left, (board.size[1] - down).max(0.16 * BODY[1])];
        let pictures = self.loose_pictures();
        let loose = |scale: f64| {
            let drawings = pictures.iter().map(|picture| picture.drawing(true, 0.0));
            Drawing::flow(drawings, room[0] / scale, [1.5 * GUTTER, GUTTER]).scaled(scale)
        };
        let scales = std::iter::successors(Some(0.6), |scale| Some(0.9 * scale)).take(24);
        let loose = scales
            .map(loose)
            .find(|loose| loose.fit(room) == 1.0)
            .unwrap_or_else(|| loose(0.05).fitted(room));

        let mut task = Drawing::default();
        let label = Drawing::label(&format!("{number}"), 1.2 * TEXT);
        let beside = label.size[0] + TEXT;
        task.place([0.0; 2], label);
        task.place(
            [beside, 0.3 * TEXT],
            Drawing::label(&format!("difficulty {}", self.difficulty), 0.8 * TEXT),
        );
        task.place([0.0, 1.8 * TEXT], board);
        task.place([left, 1.8 * TEXT + down], loose);
        task
    }

    fn answer(&self, number: usize) -> Drawing {
        let picture = self.solution.picture();
        let columns = if picture.solid.is_some() { 1.0 } else { 3.0 };
        let room = [(BODY[0] + GAP) / columns - GAP - 1.0, 0.3 * BODY[1]];
        let mut answer = Drawing::label(&number.to_string(), TEXT);
        answer.place(
            [0.0, 1.4 * TEXT],
            picture
                .drawing(true, BODY[0] / SOLID_SCALE)
                .scaled(if picture.solid.is_some() { SOLID_SCALE } else { 0.6 })
                .fitted(room),
        );
        answer
    }
}

/// As many rows on each as fit.
fn pages(rows: impl Iterator<Item = Drawing>) -> Vec<Drawing> {
    let mut pages = Vec::<Drawing>::new();
    for row in rows {
        match pages.last_mut().filter(|page| page.size[1] + GAP + row.size[1] <= BODY[1]) {
            Some(page) => page.place([0.0, page.size[1] + GAP], row),
            None => pages.push(row),
        }
    }
    pages
}
