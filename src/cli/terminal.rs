//! Standard error: messages, and one line of status that they replace.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::escape::printable;

static HAS_STATUS: AtomicBool = AtomicBool::new(false);

/// Writes a message, with nothing in it that a terminal would obey but its line breaks.
pub fn say(message: impl Display) {
    draw(&Vec::from_iter(message.to_string().split('\n').map(printable)).join("\n"));
}

/// Writes text that may have colours of our own. If that fails, there is nowhere left to say so.
pub fn draw(picture: &str) {
    clear_status();
    let _ = writeln!(io::stderr(), "{picture}");
}

pub fn can_show_status() -> bool {
    io::stderr().is_terminal() && !is_dumb()
}

pub fn show_status(line: &str) {
    let columns = terminal_size::terminal_size_of(io::stderr()).map_or(80, |(width, _)| usize::from(width.0));
    let line: String = line.chars().take(columns.saturating_sub(1)).collect();
    HAS_STATUS.store(true, Relaxed);
    let _ = write!(io::stderr(), "\r{line}\x1b[K");
}

pub fn clear_status() {
    if HAS_STATUS.swap(false, Relaxed) {
        let _ = write!(io::stderr(), "\r\x1b[K");
    }
}

pub fn has_status() -> bool {
    HAS_STATUS.load(Relaxed)
}

/// A terminal that pictures go to.
#[derive(Clone, Copy)]
pub struct Screen {
    pub columns: usize,
    pub has_colour: bool,
}

impl Screen {
    pub fn of(stream: &impl IsTerminal) -> Option<Self> {
        stream.is_terminal().then(|| {
            let name = std::env::var("TERM").unwrap_or_default();
            let is_monochrome = is_dumb()
                || name.starts_with("vt") && !name.starts_with("vte")
                || name.is_empty() && cfg!(unix);
            let stated = || std::env::var("COLUMNS").ok()?.parse().ok().filter(|&columns| columns > 0);
            Self {
                columns: terminal_size::terminal_size()
                    .map(|(width, _)| width.0.into())
                    .or_else(stated)
                    .unwrap_or(80),
                has_colour: !is_monochrome
                    && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            }
        })
    }
}

/// Whether the terminal takes no escape codes. A Windows console is asked to take them, and may refuse.
fn is_dumb() -> bool {
    match std::env::var_os("TERM") {
        Some(name) if name == "dumb" => true,
        name => anstyle_query::windows::enable_ansi_colors() == Some(false) && name.is_none(),
    }
}
