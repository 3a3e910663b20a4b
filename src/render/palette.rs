//! Colours that a 256-colour terminal and a printer both have, light enough for dark text.

/// Red, green and blue as levels of the terminal's colour cube, from 0 to 5.
const FIRST: [[u8; 3]; 16] = [
    [5, 1, 1],
    [1, 3, 5],
    [5, 4, 1],
    [1, 4, 2],
    [4, 2, 5],
    [5, 3, 1],
    [2, 5, 5],
    [5, 3, 4],
    [3, 4, 1],
    [3, 3, 5],
    [4, 3, 2],
    [0, 3, 3],
    [5, 5, 3],
    [4, 1, 3],
    [3, 5, 3],
    [2, 2, 3],
];

/// After so many, the colours repeat.
const COLOURS: usize = 120;

/// The levels of a colour. Past the chosen ones come the other light colours of the cube, but for
/// the greys, which are for cells that no piece covers.
fn levels(colour: usize) -> [u8; 3] {
    let cube = (0..125)
        .map(|n| [1 + n % 5, 1 + n / 5 % 5, 1 + n / 25])
        .filter(|levels| !FIRST.contains(levels) && *levels != [levels[0]; 3]);
    FIRST.into_iter().chain(cube).nth(colour % COLOURS).unwrap_or(FIRST[0])
}

/// The first colour from a kind's own that is not taken.
pub(super) fn pick(kind: usize, taken: impl Iterator<Item = usize> + Clone) -> usize {
    let choices = (kind..kind + FIRST.len()).map(|colour| colour % FIRST.len()).chain(FIRST.len()..COLOURS);
    choices
        .into_iter()
        .find(|&colour| !taken.clone().any(|other| other == colour))
        .unwrap_or(kind % FIRST.len())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Colour(pub [u8; 3]);

impl Colour {
    pub fn of_palette(colour: usize) -> Self {
        Self(levels(colour).map(|level| if level == 0 { 0 } else { 55 + 40 * level }))
    }

    /// The colour itself for 0, and otherwise a lighter one.
    pub fn tint(self, number: usize) -> Self {
        // Multiples of the golden ratio stay far apart.
        self.toward(0xff, 0.5 * (0.618 * number as f64).fract())
    }

    /// The nearest in the terminal's colour cube.
    pub fn terminal(self) -> u8 {
        let [red, green, blue] =
            self.0.map(|part| if part < 48 { 0 } else { (part.saturating_sub(35) / 40).max(1) });
        16 + 36 * red + 6 * green + blue
    }

    /// Whether text on it must be light.
    pub fn is_dark(self) -> bool {
        let [red, green, blue] = self.0.map(u32::from);
        3 * red + 6 * green + blue < 1100
    }

    /// So far on the way to a grey, from 0 to 1.
    pub fn toward(self, grey: u8, share: f64) -> Self {
        self.mixed(Self([grey; 3]), share)
    }

    /// The same for any other colour.
    pub fn mixed(self, other: Self, share: f64) -> Self {
        Self(
            [0, 1, 2].map(|part| {
                (f64::from(self.0[part]) * (1.0 - share) + f64::from(other.0[part]) * share) as u8
            }),
        )
    }
}

impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}
