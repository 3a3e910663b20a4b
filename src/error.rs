//! The crate's one error type.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::count::Count;
use crate::escape::printable;
use crate::solution::Solution;

/// The result of anything that can fail or be cut short.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of failure an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The problem is malformed, or past a stated limit.
    Input,
    /// The chosen strategy cannot do this job.
    Unsupported,
    /// The system refused a resource, such as a thread.
    System,
    /// A limit ended the run, so the answer is unknown.
    Stopped,
}

/// What ended a run early; see [`Error::stop_reason`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StopReason {
    /// The [time limit](crate::Solver::time_limit).
    Time,
    /// The [memory limit](crate::Solver::memory_limit), or the default one.
    Memory,
    /// A [`Stopper`](crate::Stopper).
    Cancelled,
    /// The [limit in ticks](crate::Solver::tick_limit).
    Ticks,
    /// The [strategy](crate::Strategy::Beam) found nothing, and cannot prove that there is nothing.
    GaveUp,
}

impl StopReason {
    pub(crate) fn cause(self) -> &'static str {
        match self {
            Self::Time => "the time limit ended the run",
            Self::Memory => "the memory limit ended the run",
            Self::Cancelled => "the run was interrupted",
            Self::Ticks => "the limit in ticks ended the run",
            Self::GaveUp => "the strategy found nothing and gave up",
        }
    }
}

/// What would settle an [`Error`]. Its message names no flag or keyword, so each front end puts this in its own words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Name the file's [format](crate::Source::format).
    NameFormat,
    /// Name this format, if that is what the file is.
    ReadAs(&'static str),
    /// Say that the first row is a [header](crate::Source::header), if it is.
    SayHeader,
    /// Say either that the first row is a header, or that it is [none](crate::Source::no_header).
    SayWhetherHeader,
    /// Choose a [problem](crate::Source::problem) of the file.
    ChooseProblem,
    /// Load [all problems](crate::Source::load_all) of the file.
    LoadAll,
    /// Name the board's lattice.
    NameLattice,
    /// Give an item of the option the bounds 0 to 1, in place of making it secondary.
    MakeOptional,
    /// Leave out the setting with this name, which has no meaning for the problem.
    Omit(&'static str),
}

/// Why there is no answer. An error in a text shows the offending line when displayed.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    stop_reason: Option<StopReason>,
    cause: String,
    /// A line to show after the excerpt.
    advice: Option<String>,
    remedy: Option<Remedy>,
    file: Option<String>,
    excerpt: Option<Excerpt>,
    partial: Option<Count>,
    unproved: Vec<Solution>,
    lower_bound: Option<i64>,
}

/// The part of a line around a fault.
#[derive(Clone, Debug)]
struct Excerpt {
    line: usize,
    before: String,
    fault: String,
    after: String,
}

/// Characters shown of each part of an excerpt; lines can be megabytes long.
const SHOWN: usize = 48;

impl Error {
    pub(crate) fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            stop_reason: None,
            cause: cause.into(),
            advice: None,
            remedy: None,
            file: None,
            excerpt: None,
            partial: None,
            unproved: Vec::new(),
            lower_bound: None,
        }))
    }

    pub(crate) fn input(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, cause)
    }

    pub(crate) fn stopped(reason: StopReason) -> Self {
        let mut error =
            Self::new(ErrorKind::Stopped, format!("{}, so the answer is unknown", reason.cause()));
        error.0.stop_reason = Some(reason);
        error
    }

    /// Points at a range of bytes in `text`, unless the error already has a place.
    pub(crate) fn at(mut self, text: &str, span: Range<usize>) -> Self {
        let boundary = |at: usize| (0..=at.min(text.len())).rfind(|&i| text.is_char_boundary(i)).unwrap_or(0);
        let start = boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |i| i + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |i| start + i);
        let end = boundary(span.end).clamp(start, line_end);
        let before = &text[line_start..start];
        self.0.excerpt.get_or_insert_with(|| Excerpt {
            line: text[..start].matches('\n').count() + 1,
            before: match before.char_indices().nth_back(SHOWN) {
                Some((cut, _)) => format!("…{}", printable(&before[cut..])),
                None => printable(before),
            },
            fault: shortened(&text[start..end]),
            after: shortened(&text[end..line_end]),
        });
        self
    }

    /// Points at `part`, which must be a slice of `text`.
    pub(crate) fn on(self, text: &str, part: &str) -> Self {
        let start = (part.as_ptr() as usize).wrapping_sub(text.as_ptr() as usize);
        debug_assert!(start <= text.len());
        self.at(text, start..start.saturating_add(part.len()))
    }

    /// Points at a range of bytes in `text`, in place of wherever the error pointed.
    pub(crate) fn moved_to(mut self, text: &str, span: Range<usize>) -> Self {
        self.0.excerpt = None;
        self.at(text, span)
    }

    /// Adds a remark to the cause.
    pub(crate) fn noting(mut self, remark: &str) -> Self {
        self.0.cause.extend(["; ", remark]);
        self
    }

    pub(crate) fn advising(mut self, advice: String) -> Self {
        self.0.advice = Some(advice);
        self
    }

    pub(crate) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    /// What would settle it, if a setting would.
    pub fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    /// Names the file that the faulty text came from.
    #[must_use]
    pub fn in_file(mut self, name: impl Into<String>) -> Self {
        self.0.file = Some(name.into());
        self
    }

    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// For a run that was [stopped](ErrorKind::Stopped): what ended it. `None` for any other error, and for
    /// a [`JobFolder`](crate::JobFolder) whose jobs have not all finished.
    pub fn stop_reason(&self) -> Option<StopReason> {
        self.0.stop_reason
    }

    /// For a count that was [stopped](ErrorKind::Stopped): the answer is at least this.
    pub fn partial_count(&self) -> Option<&Count> {
        self.0.partial.as_ref()
    }

    /// For a search for the best that was [stopped](ErrorKind::Stopped): the cheapest solutions that
    /// it had found, cheapest first. Cheaper ones may exist. Of a great many, only the first are kept.
    pub fn best_so_far(&self) -> &[Solution] {
        &self.0.unproved
    }

    /// For a search for the best that was [stopped](ErrorKind::Stopped): no solution costs less, in
    /// [the model's units](crate::Model::cost_places).
    pub fn lower_bound(&self) -> Option<i64> {
        self.0.lower_bound
    }

    pub(crate) fn with_best(mut self, solutions: Vec<Solution>, lower_bound: i64) -> Self {
        (self.0.unproved, self.0.lower_bound) = (solutions, Some(lower_bound));
        self
    }

    /// Changes the partial count of a stopped run, as the part that it counted joins the whole.
    pub(crate) fn map_partial(mut self, change: impl FnOnce(Count) -> Count) -> Self {
        if self.kind() == ErrorKind::Stopped {
            self.0.partial = Some(change(self.0.partial.take().unwrap_or_default()));
        }
        self
    }

    pub(crate) fn without_partial(mut self) -> Self {
        self.0.partial = None;
        self
    }

    /// The offending line, from 1, if the fault lies in a text.
    pub fn line(&self) -> Option<usize> {
        self.0.excerpt.as_ref().map(|excerpt| excerpt.line)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.0.file, self.line()) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", printable(file))?,
            (Some(file), None) => write!(f, "{}: ", printable(file))?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.0.cause)?;
        if let Some(Excerpt { line, before, fault, after }) = &self.0.excerpt {
            let (margin, indent) = (line.to_string().len(), before.width());
            let marks = "^".repeat(fault.width().max(1));
            write!(f, "\n  {line} | {before}{fault}{after}\n  {:margin$} | {:indent$}{marks}", "", "")?;
        }
        self.0.advice.iter().try_for_each(|advice| write!(f, "\n{advice}"))
    }
}

impl std::error::Error for Error {}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(SHOWN) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}

/// A user's word as it stands in a message.
pub(crate) fn quoted(word: &str) -> String {
    format!("`{}`", shortened(word))
}

/// The end of a message that offers the known word nearest to a misspelt one, if any is near.
pub(crate) fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const NEAR: f64 = 0.5;
    let word = shortened(word).to_lowercase();
    let likeness = |known: &str| {
        let known = shortened(known).to_lowercase();
        let is_abbreviation =
            word.len().min(known.len()) >= 3 && (word.starts_with(&known) || known.starts_with(&word));
        strsim::normalized_damerau_levenshtein(&word, &known).max(if is_abbreviation { NEAR } else { 0.0 })
    };
    let nearest =
        known.into_iter().reduce(|best, next| if likeness(next) > likeness(best) { next } else { best })?;
    (likeness(nearest) >= NEAR).then(|| format!("; the nearest is {}", quoted(nearest)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_file_line_and_fault() {
        let text = "a b\na\nb\ttypo c\n";
        let error = Error::input("unknown").on(text, &text[8..12]).in_file("p.dlx");
        assert_eq!(error.to_string(), "p.dlx, line 3: unknown\n  3 | b typo c\n    |   ^^^^");
    }

    #[test]
    fn marks_line_up_under_wide_characters() {
        let text = "가로 세로";
        assert!(Error::input("").on(text, &text[7..]).to_string().ends_with("|      ^^^^"));
    }

    #[test]
    fn only_near_words_are_suggested() {
        let offers = ["peices", "January", "spin"].map(|word| suggestion(word, ["flip", "pieces", "Jan"]));
        assert_eq!(
            offers,
            [Some("; the nearest is `pieces`".into()), Some("; the nearest is `Jan`".into()), None]
        );
    }

    #[test]
    fn long_lines_and_escapes_are_tamed() {
        let text = format!("{}\u{1b}{}", "é".repeat(999), "x".repeat(999));
        let shown = Error::input("bad").at(&text, 1997..1999).to_string();
        assert!(shown.len() < 300 && !shown.contains('\u{1b}'), "{shown}");
    }
}
