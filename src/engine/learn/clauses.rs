//! Clauses, each watched by two of its literals, and the deletion of learnt ones.

use super::literal::Literal;
use crate::sort;
use crate::tuning;

/// A clause is these words, and then its literals. The first two of those watch it.
const LENGTH: usize = 0;
/// The levels among its literals when it was learnt; 0 for one of the problem's own.
const GLUE: usize = 1;
/// The deletions that it will outlive for having been used.
const CREDIT: usize = 2;
/// Where the last search for a new watch ended.
const CURSOR: usize = 3;
pub(super) const HEADER: usize = 4;

/// Stands for a clause of two literals, which is nothing but its watches.
pub(super) const BINARY: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Watch {
    /// Another literal of the clause. While that is true, the clause need not be read.
    pub blocker: Literal,
    pub clause: u32,
}

pub(super) struct Clauses {
    pub words: Vec<u32>,
    /// By literal, the clauses to visit when it becomes false.
    pub watches: Vec<Vec<Watch>>,
}

impl Clauses {
    pub fn new(variables: usize) -> Self {
        Self { words: Vec::new(), watches: vec![Vec::new(); 2 * variables] }
    }

    /// Adds a clause of at least two literals. Returns its place, or [`BINARY`].
    pub fn add(&mut self, literals: &[Literal], glue: u32) -> u32 {
        let clause = if literals.len() == 2 { BINARY } else { self.words.len() as u32 };
        if clause != BINARY {
            self.words.extend([literals.len() as u32, glue, 1, 2]);
            self.words.extend(literals.iter().map(|literal| literal.0));
        }
        self.watch(clause, [literals[0], literals[1]]);
        clause
    }

    fn watch(&mut self, clause: u32, [one, other]: [Literal; 2]) {
        self.watches[one.index()].push(Watch { blocker: other, clause });
        self.watches[other.index()].push(Watch { blocker: one, clause });
    }

    pub fn literals(&self, clause: u32) -> impl Iterator<Item = Literal> {
        let start = clause as usize;
        self.words[start + HEADER..][..self.words[start + LENGTH] as usize].iter().map(|&word| Literal(word))
    }

    /// A clause's cursor, and its literals.
    #[inline(always)]
    pub fn open(words: &mut [u32], clause: u32) -> (&mut u32, &mut [u32]) {
        let (header, rest) = words[clause as usize..].split_at_mut(HEADER);
        let length = header[LENGTH] as usize;
        (&mut header[CURSOR], &mut rest[..length])
    }

    /// Notes that a clause has taken part in a conflict.
    pub fn credit(&mut self, clause: u32, tuning: &tuning::Learning) {
        let header = &mut self.words[clause as usize..];
        header[CREDIT] = if header[GLUE] <= tuning.useful_glue { 2 } else { 1 };
    }

    /// Deletes the worse part of the learnt clauses that have not been used lately. Clauses move, so none may be
    /// the reason for a literal above the first level.
    pub fn reduce(&mut self, tuning: &tuning::Learning) {
        let mut kept = Vec::new();
        let mut idle = Vec::new();
        let mut start = 0;
        while start < self.words.len() {
            let header = &mut self.words[start..];
            if header[GLUE] <= tuning.lasting_glue || header[CREDIT] > 0 { &mut kept } else { &mut idle }
                .push(start);
            header[CREDIT] = header[CREDIT].saturating_sub(1);
            start += HEADER + header[LENGTH] as usize;
        }
        sort::by_key(&mut idle, |&start| (self.words[start + GLUE], self.words[start + LENGTH]));
        kept.extend(&idle[..(idle.len() as f64 * tuning.kept_share) as usize]);
        kept.sort_unstable();

        self.watches.iter_mut().for_each(|watches| watches.retain(|watch| watch.clause == BINARY));
        let mut end = 0;
        for start in kept {
            let length = HEADER + self.words[start + LENGTH] as usize;
            self.words.copy_within(start..start + length, end);
            self.watch(end as u32, [0, 1].map(|place| Literal(self.words[end + HEADER + place])));
            end += length;
        }
        self.words.truncate(end);
    }
}
