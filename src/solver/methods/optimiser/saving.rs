//! A search for the cheapest solutions, to its checkpoint and back. Records go by the model's numbers.

use super::state::{Optimiser, SymmetryUse};
use crate::engine::branch_bound::{Decision, Node};
use crate::error::Result;
use crate::presolve::{Coverage, Residual};
use crate::store::Best;

impl Optimiser<'_> {
    pub fn record(&self) -> Best {
        let (whole, incumbents, open) = (self.whole, self.globals.incumbents, &self.open);
        let Residual { origin: options, item_origin: items, .. } = whole;
        let code = |decision: &Decision| match *decision {
            Decision::Force(option) => [0, options[option as usize], 0],
            Decision::Exclude(option) => [1, options[option as usize], 0],
            Decision::Together(a, b) => [2, items[a as usize], items[b as usize]],
            Decision::Apart(a, b) => [3, items[a as usize], items[b as usize]],
        };
        let wanted = open.nodes().filter(|node| node.bound <= incumbents.limit());
        Best {
            is_symmetric: matches!(self.symmetry, SymmetryUse::Settled),
            rounds: open.rounds(),
            solutions: incumbents
                .solutions()
                .iter()
                .map(|held| whole.widen(held.1.iter().copied()).collect())
                .collect(),
            nodes: wanted.map(|node| (node.bound, node.decisions.iter().map(code).collect())).collect(),
        }
    }

    /// Takes up a search that was saved.
    pub fn resume(&mut self, saved: &Best) -> Result<()> {
        self.load(saved).ok_or_else(|| self.context.runtime.checkpoint.damaged())?;
        if saved.is_symmetric {
            self.symmetry = SymmetryUse::Settled;
        }
        // The root's reduced costs are not saved, and its basis is a good start for every node.
        let leader = &mut self.processors[0];
        let mut root = saved.nodes.iter().any(|node| !node.1.is_empty()).then(Node::root);
        while let Some(node) = root
            && leader.root.is_none()
            && !self.globals.budget.must_stop()
        {
            root = leader.process(self.globals, node, i64::MIN).pop();
        }
        Ok(())
    }

    /// Fills the incumbents and the open list; `None` if the record does not fit the problem.
    fn load(&mut self, saved: &Best) -> Option<()> {
        let (whole, globals) = (self.whole, self.globals);
        let option = |number: u32| whole.origin.binary_search(&number).ok().map(|place| place as u32);
        let item = |number: u32| whole.item_origin.binary_search(&number).ok().map(|place| place as u32);
        for solution in &saved.solutions {
            let options: Vec<u32> = solution.iter().copied().map(option).collect::<Option<_>>()?;
            Coverage::of(&whole.matrix, options.iter().copied()).filter(Coverage::is_complete)?;
            globals.incumbents.offer(globals.problem, options);
        }
        let decision = |&[kind, a, b]: &[u32; 3]| match kind {
            0 => option(a).map(Decision::Force),
            1 => option(a).map(Decision::Exclude),
            2 => Some(Decision::Together(item(a)?, item(b)?)),
            3 => Some(Decision::Apart(item(a)?, item(b)?)),
            _ => None,
        };
        let node = |(bound, decisions): &(i64, Vec<[u32; 3]>)| {
            Some(Node::new(
                decisions.iter().map(decision).collect::<Option<_>>()?,
                (*bound).clamp(-1 << 60, 1 << 60),
            ))
        };
        self.open.resume(saved.nodes.iter().map(node).collect::<Option<_>>()?, saved.rounds);
        Some(())
    }
}
