//! Which kind of piece a motion carries each kind onto.

use foldhash::HashMap;

use super::keys::Apart;
use super::kind::Kind;

/// A set of cells goes by the sum of a random word for each, and a set of placements by the sum of a word for each of those.
pub(super) type Fingerprint = u64;

/// A kind's count, its rule and the fingerprint of all its placements on the whole board. Kinds with the same
/// profile can take each other's places.
pub(super) type Profile = ((u32, u32), Option<Apart>, Fingerprint);

pub(super) fn word(seed: u64) -> u64 {
    fastrand::Rng::with_seed(seed).u64(..)
}

pub(super) fn fingerprint(words: &[u64], cells: impl Iterator<Item = u32>) -> Fingerprint {
    cells.fold(0, |sum, cell| sum.wrapping_add(words[cell as usize]))
}

/// Each placement comes with its stock. Empty cells are passed over.
pub(super) fn profiles(
    kinds: &[Kind],
    placements: &mut dyn Iterator<Item = (usize, Fingerprint)>,
) -> Vec<Profile> {
    let mut profiles: Vec<Profile> = kinds.iter().map(|kind| (kind.count, kind.apart, 0)).collect();
    for (stock, cells) in placements {
        if let Some(profile) = profiles.get_mut(stock) {
            profile.2 = profile.2.wrapping_add(word(cells));
        }
    }
    profiles
}

/// Each stock's image, or else a kind that has none. Equal kinds pair off in order, and the empty cell stays itself.
pub(super) fn images(unmoved: &[Profile], moved: &[Profile]) -> Result<Vec<usize>, usize> {
    let mut unpaired = HashMap::<Profile, Vec<usize>>::default();
    for (kind, &profile) in unmoved.iter().enumerate().rev() {
        unpaired.entry(profile).or_default().push(kind);
    }
    let image = |(kind, profile)| unpaired.get_mut(profile).and_then(Vec::pop).ok_or(kind);
    moved.iter().enumerate().map(image).chain([Ok(moved.len())]).collect()
}
