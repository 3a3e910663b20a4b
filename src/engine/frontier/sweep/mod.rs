//! The top-left rule, breadth first: equal states are merged and their counts added, so the cost
//! follows the width of the frontier and not the number of solutions.

mod backward;
mod blocks;
mod cheapest;
mod counter;
mod forward;
#[cfg(feature = "gpu")]
pub(in crate::engine) mod gpu;
mod join;
mod kept;
mod layer;
mod lists;
mod odds;
mod parking;
mod semiring;
mod snapshot;
mod successors;
mod table;
mod tally;
mod trace;
mod unranking;

use std::any::Any;

use num_bigint::BigUint;

use super::layout::{StateLayout, with_words};
use super::transitions::Transitions;
use crate::engine::roles::{
    CostLimit, CountingSweep, Engine, Halt, Halves, Index, LayeredSweep, NewSweep, Purpose, Resources,
    Shares, Sweep, SweepSetup, Tracer, Unsuited,
};
use backward::Layers;
use counter::Counter;
use forward::Forward;
use join::Join;
use semiring::{Counting, MinPlus, Semiring};
use trace::Trace;
use unranking::Unranker;

pub(in crate::engine) struct FrontierSweep;

impl Engine for FrontierSweep {
    fn name(&self) -> &'static str {
        "sweep"
    }

    fn sweep(&self) -> Option<NewSweep> {
        let parking_note =
            "the sweep has filled the memory, so it goes on under a part of its states at a time";
        Some(NewSweep { counting, layered, can_join: true, parking_note })
    }
}

fn layout(SweepSetup { matrix, ranks, window, .. }: SweepSetup) -> Result<StateLayout, Unsuited> {
    StateLayout::with_window(matrix, |item| ranks[item as usize], window)
}

fn counting(
    setup: SweepSetup,
    halves: Option<&Halves>,
    resources: &dyn Resources,
) -> Result<Box<dyn CountingSweep>, Unsuited> {
    let layout = layout(setup)?;
    let join = halves.map(|halves| Join::new(halves, setup.matrix, &layout));
    Ok(with_words!(layout.words(), N => Box::new(new_counter::<N>(setup, layout, join, resources))))
}

fn new_counter<const N: usize>(
    SweepSetup { matrix, tuning, .. }: SweepSetup,
    layout: StateLayout,
    join: Option<Join>,
    resources: &dyn Resources,
) -> Counter<N> {
    let tables = Forward::new(Transitions::new(matrix, &layout, tuning), Counting, false, tuning, resources);
    Counter::new(layout, tables, join, resources)
}

fn layered(
    setup: SweepSetup,
    cost_limit: Option<CostLimit>,
    resources: &dyn Resources,
) -> Result<Box<dyn LayeredSweep>, Unsuited> {
    fn started<const N: usize, T: Semiring>(mut sweep: Forward<N, T>) -> Box<dyn LayeredSweep> {
        sweep.add_start();
        Box::new(sweep)
    }
    let SweepSetup { matrix, tuning, .. } = setup;
    let layout = layout(setup)?;
    Ok(with_words!(layout.words(), N => {
        let transitions = Transitions::<N>::new(matrix, &layout, tuning);
        match cost_limit {
            None => started(Forward::new(transitions, Counting, true, tuning, resources)),
            Some(limit) => started(Forward::new(transitions, MinPlus(limit), true, tuning, resources)),
        }
    }))
}

/// For each option, the solutions that have it, from a finished count that has [kept its layers](Purpose::Odds). With
/// [`Halves`], the second half's options get 0. It is no method of the count, since every program that counts would then contain it.
pub(crate) fn sweep_odds(
    sweep: Box<dyn CountingSweep>,
    resources: &dyn Resources,
) -> Result<Vec<BigUint>, Halt> {
    let any: Box<dyn Any> = sweep;
    let words = (1..=16).find(|&words| with_words!(words, N => any.is::<Counter<N>>()));
    with_words!(words.unwrap_or_default(), N => {
        odds::odds::<N>(*any.downcast().expect("it is a count on the cores"), resources)
    })
}

impl<const N: usize, T: Semiring> Sweep for Forward<N, T> {
    fn position(&self) -> usize {
        self.position as usize
    }

    fn end(&self) -> usize {
        self.transitions.end() as usize
    }

    fn states(&self) -> usize {
        self.next_layer_states()
    }

    fn bytes(&self) -> usize {
        self.table_bytes()
    }

    fn step(&mut self, resources: &dyn Resources) -> Result<u64, Halt> {
        let ticks = self.expand_layer(resources);
        if *self.is_full.get_mut() { Err(Halt::OutOfMemory) } else { Ok(ticks) }
    }

    fn count(&self) -> BigUint {
        self.count.clone()
    }
}

impl<const N: usize, T: Semiring> LayeredSweep for Forward<N, T> {
    fn into_cheapest(
        self: Box<Self>,
        costs: &[i64],
        take: &mut dyn FnMut(Vec<u32>) -> bool,
        resources: &dyn Resources,
    ) -> Result<(), Halt> {
        let layers = Layers { transitions: self.transitions, tables: self.kept.unwrap_or_default() };
        cheapest::visit(layers, costs, take, resources)
    }

    fn into_index(self: Box<Self>, resources: &dyn Resources) -> Result<Box<dyn Index>, Halt> {
        let layers = Layers { transitions: self.transitions, tables: self.kept.unwrap_or_default() };
        Ok(Box::new(Unranker::new(layers, resources.budget())?))
    }
}

impl<const N: usize> CountingSweep for Counter<N> {
    fn shares(&self) -> Option<Shares> {
        (!self.levels.is_empty()).then_some(self.shares)
    }

    fn has_hubs(&self) -> bool {
        self.hubs.is_some()
    }

    fn keep_layers(&mut self, purpose: Purpose) {
        self.keep(purpose);
    }

    fn into_tracer(self: Box<Self>) -> Option<Box<dyn Tracer>> {
        let count = u64::try_from(&self.tables.count).ok()?;
        Some(Box::new(Trace::new(self.tables.transitions, self.hubs?, self.kept?, count)))
    }

    fn signature(&self) -> Vec<u64> {
        self.layout.signature().collect()
    }

    fn save(&self, write: &mut dyn FnMut(u64)) {
        snapshot::save(self, None, write);
    }

    fn restore(
        &mut self,
        read: &mut dyn FnMut() -> Option<u64>,
        resources: &dyn Resources,
    ) -> Result<(), Halt> {
        snapshot::restore(self, read, resources)
    }

    fn divide(&mut self, snapshots: usize, resources: &dyn Resources) -> Result<Vec<Vec<u64>>, Halt> {
        while self.park(resources).is_some() {}
        self.begin_parking(snapshots);
        while self.park(resources).is_some() {
            if resources.budget().must_stop() {
                return Err(Halt::Stopped);
            }
        }
        Ok(snapshot::of_parts(self, snapshots))
    }
}
