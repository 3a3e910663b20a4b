//! Bounds on the copies of several pieces together.

use foldhash::HashMap;

use super::Puzzle;
use crate::error::{Error, quoted, suggestion};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Group {
    /// Ascending.
    pub kinds: Vec<usize>,
    /// The fewest and the most copies, placed ones included.
    pub count: (u32, u32),
}

impl Puzzle {
    /// An error comes with the index of the group at fault.
    pub(crate) fn checked_groups(&self) -> Result<Vec<Group>, (usize, Error)> {
        let names = || self.pieces.iter().map(|piece| &*piece.name);
        let numbers: HashMap<&str, usize> =
            names().take_while(|_| !self.groups.is_empty()).zip(0..).collect();
        let mut groups = Vec::new();
        for (index, (members, count)) in self.groups.iter().enumerate() {
            let fault = |cause: String| (index, Error::input(format!("group {} {cause}", index + 1)));
            let number = |name: &String| {
                numbers.get(&**name).copied().ok_or_else(|| {
                    let offer = suggestion(name, names()).unwrap_or_default();
                    fault(format!("names {}, which is no piece of the puzzle{offer}", quoted(name)))
                })
            };
            let mut kinds: Vec<usize> = members.iter().map(number).collect::<Result<_, _>>()?;
            crate::sort::by(&mut kinds, Ord::cmp);
            if kinds.is_empty() {
                return Err(fault("names no piece".into()));
            } else if let Some(pair) = kinds.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(fault(format!("names {} twice", quoted(&self.pieces[pair[0]].name))));
            }
            let count = count.ok_or_else(|| fault("has an empty range as its count".into()))?;
            groups.push(Group { kinds, count });
        }
        Ok(groups)
    }
}

/// Whether a permutation of the kinds carries each group onto one with the same count.
pub(super) fn are_kept(groups: &[Group], images: &[usize]) -> bool {
    groups.iter().all(|group| {
        let kinds = crate::sort::set_of(group.kinds.iter().map(|&kind| images[kind]));
        groups.contains(&Group { kinds, count: group.count })
    })
}
