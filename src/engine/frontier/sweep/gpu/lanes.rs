//! One problem's buffers on the device. A *lane* is one of its threads, and a *round* is one dispatch and the reading of its results.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytemuck::cast_slice;
use wgpu::BufferUsages as Usage;

use super::device::Device;
use super::program::Program;
use crate::engine::roles::Halt;
use crate::tuning;

/// As in the kernel.
const WORKGROUP: usize = 64;
/// The words of a `Round` before its results, and the places of some among them.
const HEAD: usize = 16;
const STEPS: usize = 7;
const NUMBER: usize = 8;
const TAKEN: usize = 10;
/// The longest wait for a round between looks at the deadline.
const WAIT: Duration = Duration::from_millis(20);

/// A `Task` of the kernel: a key, a position and a ticket, with padding.
pub(super) type Queued = [u32; 8];

pub(super) struct Report {
    /// The ticket and the count of each task that is done.
    pub done: Vec<(u32, u64)>,
    pub nodes: u64,
    /// The steps that all lanes took. A step may only turn a page, and so reach no node.
    pub steps: u64,
}

pub(super) struct Lanes {
    device: Arc<Device>,
    tuning: &'static tuning::Gpu,
    count: usize,
    kernel: wgpu::ComputePipeline,
    bindings: wgpu::BindGroup,
    queue: wgpu::Buffer,
    round: wgpu::Buffer,
    rows: wgpu::Buffer,
    reading: wgpu::Buffer,
    /// The words of a `Round` that never change.
    constants: [u32; STEPS],
    number: u32,
    /// The tasks in the queue, and those that lanes have, as of the last report.
    queued: usize,
    busy: usize,
    /// While a round is under way. It is set when that can be read.
    outcome: Option<Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>>,
}

/// The bytes in a lane's state and stack.
fn lane_bytes(program: &Program) -> usize {
    16 * (3 + 2 * program.depth as usize)
}

/// As many as the device wants, and its buffers have room for; `None` if that is too few.
pub(super) fn lane_count(device: &Device, program: &Program, tuning: &tuning::Gpu) -> Option<usize> {
    let bytes = lane_bytes(program).max(size_of::<Queued>() * (tuning.queued_per_lane + 1));
    let (wanted, most) = (device.lanes(tuning), device.most_buffer_bytes(tuning) / bytes);
    (most >= wanted.min(WORKGROUP)).then_some(wanted.min(most))
}

impl Lanes {
    pub fn new(device: Arc<Device>, program: &Program, count: usize, tuning: &'static tuning::Gpu) -> Self {
        let buffer = |bytes: usize, usage: Usage| {
            let (size, usage) = (bytes as u64, usage | Usage::COPY_DST);
            device.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let filled = |bytes: &[u8]| {
            let buffer = buffer(bytes.len(), Usage::STORAGE);
            device.queue.write_buffer(&buffer, 0, bytes);
            buffer
        };
        let tables = [cast_slice(&program.positions), cast_slice(&program.pages), cast_slice(&program.moves)];
        let tables = Vec::from_iter(tables.into_iter().chain([cast_slice(&program.tables)]).map(filled));
        let queue = buffer(size_of::<Queued>() * count * tuning.queued_per_lane, Usage::STORAGE);
        let round_bytes = 4 * HEAD + 16 * count * (tuning.queued_per_lane + 1);
        let round = buffer(round_bytes, Usage::STORAGE | Usage::COPY_SRC);
        let rows = buffer(count * lane_bytes(program), Usage::STORAGE);

        let kernel = device.kernel(program.is_wide, program.has_counters).clone();
        let bound = (0..).zip(tables.iter().chain([&queue, &round, &rows]));
        let entry = |(binding, buffer)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::Buffer::as_entire_binding(buffer),
        };
        let bindings = device.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &kernel.get_bind_group_layout(0),
            entries: &Vec::from_iter(bound.map(entry)),
        });
        let [a, b, c, d] = program.window;
        Self {
            reading: buffer(round_bytes, Usage::MAP_READ),
            constants: [a, b, c, d, program.end, count as u32, program.depth],
            device,
            tuning,
            count,
            kernel,
            bindings,
            queue,
            round,
            rows,
            number: 0,
            queued: 0,
            busy: 0,
            outcome: None,
        }
    }

    pub fn busy(&self) -> usize {
        self.busy
    }

    /// The tasks that the queue has room for.
    pub fn room(&self) -> usize {
        self.count * self.tuning.queued_per_lane - self.queued
    }

    pub fn is_running(&self) -> bool {
        self.outcome.is_some()
    }

    /// Adds tasks to the queue, and begins a round of so many steps unless there is nothing to do. None may be under way.
    pub fn start(&mut self, tasks: &[Queued], steps: u32) {
        let Device { device, queue, .. } = &*self.device;
        if !tasks.is_empty() {
            queue.write_buffer(&self.queue, (size_of::<Queued>() * self.queued) as u64, cast_slice(tasks));
        }
        self.queued += tasks.len();
        if self.queued + self.busy == 0 {
            return;
        }
        self.number = self.number.wrapping_add(1).max(1);
        let mut head = [0; HEAD];
        head[..STEPS].copy_from_slice(&self.constants);
        head[STEPS..TAKEN].copy_from_slice(&[steps, self.number, self.queued as u32]);
        queue.write_buffer(&self.round, 0, cast_slice(&head));
        // A round is one submission, since some drivers make a second wait for the first.
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.kernel);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.dispatch_workgroups(self.count.div_ceil(WORKGROUP) as u32, 1, 1);
        drop(pass);
        encoder.copy_buffer_to_buffer(&self.round, 0, &self.reading, 0, self.report_bytes());
        queue.submit([encoder.finish()]);
        let outcome = self.outcome.insert(Arc::default()).clone();
        self.reading
            .map_async(wgpu::MapMode::Read, ..self.report_bytes(), move |mapped| drop(outcome.set(mapped)));
    }

    fn report_bytes(&self) -> u64 {
        (4 * HEAD + 16 * (self.queued + self.busy)) as u64
    }

    /// Whether a round has ended, and waits to be read. With `waits`, it blocks for up to [`WAIT`].
    pub fn has_ended(&self, waits: bool) -> bool {
        let Some(outcome) = &self.outcome else { return false };
        self.device.poll(waits.then_some(WAIT));
        outcome.get().is_some() || self.device.check().is_err()
    }

    /// Reads a round that has ended.
    pub fn finish(&mut self) -> Result<Report, Halt> {
        let device = self.device.clone();
        let outcome = self.outcome.take().and_then(|outcome| outcome.get().cloned());
        device.check()?;
        outcome.expect("the round has ended").map_err(|cause| device.fail(cause))?;
        let bytes =
            self.reading.get_mapped_range(..self.report_bytes()).map_err(|cause| device.fail(cause))?;
        let report = self.read(cast_slice(&bytes)).ok_or_else(|| device.fail("its results make no sense"));
        drop(bytes);
        self.reading.unmap();
        report
    }

    fn read(&mut self, words: &[u32]) -> Option<Report> {
        let [taken, finished, nodes, has_overflowed, ended, steps] =
            std::array::from_fn(|field| words[TAKEN + field] as usize);
        let results = words[HEAD..].as_chunks::<4>().0.get(..finished)?;
        let taken = taken.min(self.queued);
        self.queued -= taken;
        self.busy = (self.busy + taken).checked_sub(finished)?;
        let is_whole = words[NUMBER] == self.number
            && ended == self.count
            && has_overflowed == 0
            && self.busy <= self.count;
        let done = |&[ticket, low, high, flag]: &[u32; 4]| {
            (flag == self.number).then_some((ticket, u64::from(high) << 32 | u64::from(low)))
        };
        let done = results.iter().map(done).collect::<Option<_>>()?;
        is_whole.then_some(Report { done, nodes: nodes as u64, steps: steps as u64 })
    }

    /// As if the driver killed the last lane in every round.
    #[cfg(test)]
    pub fn kill_last_lane(&mut self) {
        self.constants[5] -= 1;
    }

    /// Forgets every task. No round may be under way.
    pub fn clear(&mut self) {
        let mut encoder = self.device.device.create_command_encoder(&Default::default());
        encoder.clear_buffer(&self.rows, 0, None);
        self.device.queue.submit([encoder.finish()]);
        (self.queued, self.busy) = (0, 0);
    }
}
