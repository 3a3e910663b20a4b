//! Sharing a count between the sweep and the device.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::device::Device;
use super::lanes::{Lanes, Report, lane_count};
use super::program::Program;
use super::tasks::Tasks;
use crate::engine::frontier::sweep::counter::Counter;
use crate::engine::frontier::sweep::snapshot;
use crate::engine::roles::{Budget, CountingSweep, Halt, Resources, Shares, Sweep, SweepSetup, Unsuited};
use crate::tuning;

/// About what a card searches in a tick.
const NODES_PER_TICK: u64 = 10;

pub(super) struct SharedCount<const N: usize> {
    counter: Counter<N>,
    tasks: Tasks<N>,
    device: Arc<Device>,
    program: Program,
    tuning: &'static tuning::Gpu,
    lane_count: usize,
    /// `None` until there are tasks.
    lanes: Option<Lanes>,
    /// The device takes no states from before this position, since tasks from there have proved too long. It only rises.
    least_position: u32,
    /// The steps of each lane in a round, and when the last round began.
    steps: u32,
    began: Duration,
    /// The rounds since the tasks' length was last judged, and the tasks that those finished.
    rounds: u32,
    finished: usize,
    /// The nodes that the device has searched, and that have not been reported.
    nodes: u64,
}

/// Resources under which the sweep also pauses when the device needs more tasks.
struct Beside<'a>(&'a dyn Resources, Option<&'a Lanes>);

impl Resources for Beside<'_> {
    fn budget(&self) -> &dyn Budget {
        self.0.budget()
    }

    fn must_pause(&self) -> bool {
        self.0.must_pause() || self.1.is_some_and(|lanes| lanes.has_ended(false))
    }

    fn now(&self) -> Duration {
        self.0.now()
    }

    fn workers(&self) -> usize {
        self.0.workers()
    }

    fn spread(&self, work: &(dyn Fn() + Sync)) {
        self.0.spread(work);
    }

    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl<const N: usize> SharedCount<N> {
    pub fn new(device: Arc<Device>, counter: Counter<N>, setup: SweepSetup) -> Result<Self, Unsuited> {
        let tuning = &setup.tuning.gpu;
        let most_bytes = device.most_buffer_bytes(tuning);
        let too_large =
            |what| Unsuited(format!("{what} do not fit in a buffer of {} MB; use auto", most_bytes >> 20));
        let program = Program::new(setup.matrix, &counter.tables.transitions, most_bytes)
            .ok_or_else(|| too_large("the tables of the problem's moves"))?;
        let lane_count =
            lane_count(&device, &program, tuning).ok_or_else(|| too_large("the stacks of its searches"))?;
        Ok(Self {
            counter,
            tasks: Tasks::default(),
            device,
            program,
            tuning,
            lane_count,
            lanes: None,
            least_position: 0,
            steps: tuning.least_steps,
            began: Duration::ZERO,
            rounds: 0,
            finished: 0,
            nodes: 0,
        })
    }

    fn is_swept(&self) -> bool {
        self.counter.position() == self.counter.end()
    }

    /// Ends a round if the device has, and begins the next. Returns the ticks of the one that ended.
    fn turn_device(&mut self, resources: &dyn Resources) -> Result<u64, Halt> {
        let waits = self.is_swept();
        let report = match &mut self.lanes {
            Some(lanes) if lanes.has_ended(waits) => Some(lanes.finish()?),
            Some(lanes) if lanes.is_running() => return Ok(0),
            _ => None,
        };
        let Some(report) = report else {
            self.make_tasks();
            self.start_round(resources);
            return Ok(0);
        };
        let ticks = report.nodes.div_ceil(NODES_PER_TICK);
        self.fit_steps(resources.now().saturating_sub(self.began), report.steps);
        self.rounds += 1;
        self.finished += report.done.len();
        // Unless it is to stop, the device goes on while its results are added up and more tasks are made.
        let must_recall = self.must_recall(&report);
        if !must_recall {
            self.start_round(resources);
        }
        self.credit(report)?;
        if must_recall {
            self.recall();
        }
        self.make_tasks();
        Ok(ticks)
    }

    /// Devices differ a thousandfold, so the length of a round follows the clock. It grows only after a round in which most lanes
    /// worked, since an idle one says nothing of the speed.
    fn fit_steps(&mut self, took: Duration, steps: u64) {
        let tuning = self.tuning;
        if took > 2 * tuning.round_time {
            self.steps = (self.steps / 2).max(tuning.least_steps);
        } else if took < tuning.round_time / 2 && 2 * steps > self.lane_count as u64 * u64::from(self.steps) {
            self.steps = (2 * self.steps).min(tuning.most_steps);
        }
    }

    fn start_round(&mut self, resources: &dyn Resources) {
        if !self.tasks.ready.is_empty() && self.lanes.is_none() {
            self.lanes = Some(Lanes::new(self.device.clone(), &self.program, self.lane_count, self.tuning));
        }
        if let Some(lanes) = &mut self.lanes {
            let stay = self.tasks.ready.len().saturating_sub(lanes.room());
            lanes.start(&self.tasks.ready[stay..], self.steps);
            self.began = resources.now();
            self.tasks.ready.truncate(stay);
        }
    }

    fn credit(&mut self, report: Report) -> Result<(), Halt> {
        let (count, share) = self
            .tasks
            .finish(&report.done)
            .ok_or_else(|| self.device.fail("it finished a task that it was not given"))?;
        self.counter.tables.count += count;
        self.counter.shares.done += share;
        self.nodes += report.nodes;
        Ok(())
    }

    /// Whether the sweep should take back the tasks that are not done, and cut them smaller. One lane is far slower than
    /// one core, so it should if they are too long, if they would keep the cores idle for long, and if only a few are left.
    fn must_recall(&mut self, report: &Report) -> bool {
        let busy = self.lanes.as_ref().map_or(0, Lanes::busy);
        let is_due = self.rounds >= self.tuning.patience;
        let are_long = busy > self.lane_count / 2 && self.finished < self.lane_count / 2;
        let keeps_cores_waiting = self.is_swept() && self.finished < self.tasks.len();
        let is_stuck = is_due && (are_long || keeps_cores_waiting);
        if is_due {
            (self.rounds, self.finished) = (0, 0);
        }
        if is_stuck {
            let position = self.tasks.position().unwrap_or(0).max(self.least_position);
            let rest = f64::from(self.program.end.saturating_sub(position));
            self.least_position = position + 1 + (rest * self.tuning.deepening) as u32;
        }
        is_stuck || self.is_swept() && self.tasks.len() <= self.lane_count / 4 + report.done.len()
    }

    /// No round may be under way.
    fn recall(&mut self) {
        self.lanes.iter_mut().for_each(Lanes::clear);
        // A parking under way fills the last level, so these go first.
        self.counter.levels.insert(0, std::mem::take(&mut self.tasks).to_level());
        self.counter.count_parked_bytes();
        if self.is_swept() {
            self.counter.take_parts();
        }
    }

    /// Gets a queueful of tasks ready from parked states. If those run out, the sweep parks its own.
    fn make_tasks(&mut self) {
        let wanted = self.lane_count * self.tuning.queued_per_lane;
        let Self { counter, tasks, least_position, .. } = self;
        loop {
            tasks.issue(wanted, counter.hubs.as_ref());
            if tasks.has_waiting() || counter.parking.is_some() {
                return;
            }
            let is_deep = |position: Option<u32>| position.is_none_or(|position| position >= *least_position);
            let mut levels = counter.levels.iter_mut().rev();
            let parked = levels.find_map(|level| {
                Some((level.parts.pop_if(|part| is_deep(part.position()))?, level.part_share))
            });
            let Some((part, share)) = parked else { break };
            counter.count_parked_bytes();
            tasks.add(part, share);
        }
        // Before the device has begun, the sweep merges more states, which saves more than the idle device loses.
        let least_states = if self.lanes.is_none() { self.tuning.least_first_states } else { 0 };
        let per_lane = if self.lanes.is_none() {
            self.tuning.first_states_per_lane
        } else {
            self.tuning.states_per_lane
        };
        if tasks.ready.len() < wanted
            && counter.tables.position >= *least_position
            && counter.states() >= least_states.max(per_lane * self.lane_count)
        {
            counter.begin_parking(counter.tables.tuning.parts);
        }
    }
}

impl<const N: usize> Sweep for SharedCount<N> {
    fn position(&self) -> usize {
        self.counter.position() - usize::from(self.is_swept() && self.tasks.len() > 0)
    }

    fn end(&self) -> usize {
        self.counter.end()
    }

    fn states(&self) -> usize {
        self.counter.states()
    }

    fn bytes(&self) -> usize {
        self.counter.bytes() + self.tasks.bytes()
    }

    fn step(&mut self, resources: &dyn Resources) -> Result<u64, Halt> {
        let ticks = self.turn_device(resources)?;
        resources.budget().spend(ticks);
        if self.is_swept() {
            return Ok(ticks);
        }
        Ok(ticks + self.counter.step(&Beside(resources, self.lanes.as_ref()))?)
    }

    fn count(&self) -> BigUint {
        self.counter.count()
    }

    fn take_searched_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }
}

/// Its snapshots are a plain sweep's, so any strategy and any build can take them up.
impl<const N: usize> CountingSweep for SharedCount<N> {
    fn shares(&self) -> Option<Shares> {
        let Shares { done, active } = self.counter.shares;
        (self.lanes.is_some() || !self.counter.levels.is_empty())
            .then_some(Shares { done, active: active + self.tasks.share })
    }

    fn has_hubs(&self) -> bool {
        self.counter.has_hubs()
    }

    fn signature(&self) -> Vec<u64> {
        self.counter.signature()
    }

    fn save(&self, write: &mut dyn FnMut(u64)) {
        snapshot::save(&self.counter, Some(&self.tasks.to_level()), write);
    }

    fn restore(
        &mut self,
        read: &mut dyn FnMut() -> Option<u64>,
        resources: &dyn Resources,
    ) -> Result<(), Halt> {
        self.counter.restore(read, resources)
    }

    fn divide(&mut self, snapshots: usize, resources: &dyn Resources) -> Result<Vec<Vec<u64>>, Halt> {
        self.lanes = None;
        self.recall();
        self.counter.divide(snapshots, resources)
    }
}
