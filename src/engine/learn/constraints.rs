//! A problem's items as constraints on the variables.

use super::literal::Literal;
use crate::model::matrix::{Columns, Entry, Item, Matrix};
use crate::model::pairs::Pairs;

/// An item whose bounds need counting.
pub(super) struct Counter {
    /// Variables, each with its weight.
    pub members: Vec<(u32, u32)>,
    pub heaviest: i64,
    /// How much more may be chosen, and how much more may be ruled out, before a bound is broken.
    pub room: [i64; 2],
    /// The true literals that have used each up, with their weights, in the order of the trail.
    pub counted: [Vec<(Literal, u32)>; 2],
    /// What each was at first.
    pub capacity: [i64; 2],
}

pub(super) struct Constraints {
    pub variables: usize,
    /// Each row is the variables of an item, of which at most one is true. Its items are the variables.
    pub exclusive: Matrix,
    /// The rows that each variable is in.
    pub exclusive_of: Columns,
    pub counters: Vec<Counter>,
    /// By variable: its counters, each with its weight. Empty if there are no counters.
    pub counters_of: Vec<Vec<(u32, u32)>>,
}

impl Constraints {
    /// Also gives `clause` each clause: that an item is covered, and that a colour is set just if an option has it.
    pub fn new(matrix: &Matrix, mut clause: impl FnMut(&[Literal])) -> Self {
        let options = matrix.option_count();
        let colours = Pairs::of_colours(matrix);
        let variables = options + colours.len();
        let mut members = vec![Vec::new(); matrix.items.len()];
        let mut supports =
            Vec::from_iter((options..variables).map(|colour| vec![Literal::new(colour as u32, false)]));
        for (option, entries) in (0..).zip(matrix.options()) {
            for &entry in entries {
                if let Some(colour) = colours.number(entry) {
                    supports[colour].push(Literal::new(option, true));
                    clause(&[Literal::new(option, false), Literal::new((options + colour) as u32, true)]);
                } else {
                    members[entry.item()].push((option, entry.mark.max(1)));
                }
            }
        }
        supports.iter().for_each(|support| clause(support));
        for (variable, (entry, _)) in (options as u32..).zip(colours.iter()) {
            members[entry.item()].push((variable, 1));
        }

        let mut exclusive = Matrix::new(vec![Item::Secondary; variables]);
        let mut counters = Vec::new();
        for (&item, members) in matrix.items.iter().zip(members) {
            let (lo, hi) = item.bounds();
            let total: i64 = members.iter().map(|member| i64::from(member.1)).sum();
            if lo == 1 {
                clause(&Vec::from_iter(members.iter().map(|member| Literal::new(member.0, true))));
            }
            if hi == 1 && members.len() > 1 {
                exclusive.push(members.iter().map(|member| Entry::once(member.0)));
            } else if lo > 1 || hi > 1 && i64::from(hi) < total {
                let heaviest = members.iter().map(|member| member.1).max().unwrap_or(0).into();
                let room = [hi.into(), total - i64::from(lo)];
                counters.push(Counter {
                    members,
                    heaviest,
                    room,
                    capacity: room,
                    counted: Default::default(),
                });
            }
        }
        let mut counters_of = vec![Vec::new(); if counters.is_empty() { 0 } else { variables }];
        for (number, counter) in (0..).zip(&counters) {
            counter
                .members
                .iter()
                .for_each(|&(variable, times)| counters_of[variable as usize].push((number, times)));
        }
        Self { variables, exclusive_of: Columns::new(&exclusive), exclusive, counters, counters_of }
    }
}
