//! The kernel alone, and a device that fails. They need a device; lavapipe will do.

use std::sync::Arc;

use super::count::SharedCount;
use super::device::Device;
use super::lanes::{Lanes, Queued};
use super::program::Program;
use crate::engine::frontier::layout::StateLayout;
use crate::engine::frontier::sweep::{layout, new_counter};
use crate::engine::frontier::transitions::Transitions;
use crate::engine::roles::{Halt, Sweep, SweepSetup};
use crate::engine::tests::Serial;
use crate::model::matrix::Matrix;
use crate::oracle;
use crate::presolve::{find_order, reduce};
use crate::tuning::{self, Tuning};

static TINY: Tuning = Tuning::tiny();

/// The whole problem, with the ticket 7.
const WHOLE: Queued = [0, 0, 0, 0, 0, 7, 0, 0];

/// A narrow window puts most items in fields, and a wide one puts the fields across the halves of a word, or in a second word.
/// `None` if the kernel would not be given the problem.
fn program(matrix: &Matrix, window: u32) -> Option<Program> {
    let matrix = &reduce(matrix, &[]).filter(|rest| rest.matrix.option_count() > 0)?.matrix;
    let ranks = find_order(matrix, &TINY);
    let layout = StateLayout::with_window(matrix, |item| ranks[item as usize], Some(window)).ok()?;
    match layout.words() {
        1 => Program::new(matrix, &Transitions::<1>::new(matrix, &layout, &TINY), usize::MAX),
        2 => Program::new(matrix, &Transitions::<2>::new(matrix, &layout, &TINY), usize::MAX),
        _ => None,
    }
}

/// The count of one lane that has the whole problem for its task.
fn by_kernel(matrix: &Matrix, window: u32, steps: u32) -> Option<u64> {
    let mut lanes = Lanes::new(Device::shared().unwrap(), &program(matrix, window)?, 3, &TINY.gpu);
    lanes.start(&[WHOLE], steps);
    loop {
        while !lanes.has_ended(true) {}
        match lanes.finish().unwrap().done[..] {
            [] => lanes.start(&[], steps),
            [(7, count)] => return Some(count),
            ref other => panic!("{other:?}"),
        }
    }
}

#[test]
fn the_kernel_matches_brute_force_with_colours_bounds_and_any_window() {
    let mut solvable = 0;
    for seed in 0..900 {
        let (matrix, expected) = match seed % 30 {
            0 => (oracle::wide_matrix(seed, 400), oracle::by_backtracking as fn(&Matrix) -> oracle::Listing),
            1..15 => (oracle::small_matrix(seed), oracle::by_subsets as _),
            _ => (oracle::structured_matrix(seed), oracle::by_decisions as _),
        };
        let window = [1, 2, 5, 29, 30, 31, 60, 70, 93][fastrand::Rng::with_seed(seed).usize(..9)];
        if let Some(count) = by_kernel(&matrix, window, 37) {
            assert_eq!(count, expected(&matrix).len() as u64, "seed {seed}");
            solvable += usize::from(count > 0);
        }
    }
    assert!(solvable > 300, "{solvable}");
}

#[test]
fn a_dispatch_that_the_driver_cuts_short_changes_no_count() {
    // Lavapipe ends a loop after 65,535 passes, and this takes several times as many.
    assert_eq!(by_kernel(&oracle::dominoes(6, 8), 9, 1 << 20), Some(167_089));
}

#[test]
fn a_round_reports_its_steps_and_fails_if_a_lane_is_killed() {
    let program = program(&oracle::dominoes(6, 8), 9).unwrap();
    let mut lanes = Lanes::new(Arc::new(Device::open().unwrap()), &program, 3, &TINY.gpu);
    lanes.start(&[WHOLE], 50);
    while !lanes.has_ended(true) {}
    assert_eq!(lanes.finish().unwrap().steps, 50);

    lanes.kill_last_lane();
    lanes.start(&[], 50);
    while !lanes.has_ended(true) {}
    assert!(matches!(lanes.finish(), Err(Halt::DeviceFailed(_))));
}

fn shared_count(device: Arc<Device>, tuning: &'static Tuning) -> Result<SharedCount<1>, String> {
    let matrix = &oracle::dominoes(8, 8);
    let setup = SweepSetup { matrix, ranks: &find_order(matrix, tuning), window: None, tuning };
    let counter = new_counter(setup, layout(setup).unwrap(), None, &Serial::default());
    SharedCount::new(device, counter, setup).map_err(|refusal| refusal.0)
}

#[test]
fn a_lost_device_is_an_error_whenever_it_is_lost() {
    for steps in [0, 10, 20, 40, 80] {
        let device = Arc::new(Device::open().unwrap());
        let (mut count, serial) = (shared_count(device.clone(), &TINY).unwrap(), Serial::default());
        for _ in 0..steps {
            count.step(&serial).unwrap();
        }
        device.device.destroy();
        let halt = loop {
            assert!(count.position() < count.end(), "it finished with no device, lost after {steps} steps");
            if let Err(halt) = count.step(&serial) {
                break halt;
            }
        };
        assert!(matches!(halt, Halt::DeviceFailed(_)), "{halt:?}");
    }
}

#[test]
fn tables_that_outgrow_a_buffer_are_refused() {
    static SMALL: Tuning = Tuning { gpu: tuning::Gpu { most_buffer_bytes: 20_000, ..TINY.gpu }, ..TINY };
    let refusal = shared_count(Device::shared().unwrap(), &SMALL).err().unwrap();
    assert!(refusal.contains("tables of the problem's moves do not fit"), "{refusal}");
}
