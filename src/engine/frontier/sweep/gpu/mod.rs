//! A count on a graphics card.
//!
//! The sweep merges states until it has many, and [parks](super::parking) them. Each parked state is a *task*, under which
//! one of the device's threads searches depth first. Meanwhile the sweep goes on under one part on all cores, and parks
//! again whenever the device runs short.

mod count;
mod device;
mod lanes;
mod program;
mod tasks;
#[cfg(test)]
mod tests;

use super::{layered, layout, new_counter};
use crate::engine::roles::{CountingSweep, Halves, NewSweep, Resources, SweepSetup, Unsuited};
use count::SharedCount;
use device::Device;

/// The device's name, and the way to count on it.
pub(crate) fn open_gpu() -> Result<(String, NewSweep), Unsuited> {
    let parking_note = "the device searches under the sweep's states";
    Ok((Device::shared()?.name(), NewSweep { counting, layered, can_join: false, parking_note }))
}

/// A saved sweep may have halves. They are swept through to the end, as when a sweep parks.
fn counting(
    setup: SweepSetup,
    _: Option<&Halves>,
    resources: &dyn Resources,
) -> Result<Box<dyn CountingSweep>, Unsuited> {
    let too_wide = || Unsuited("the problem's frontier needs more than 128 bits; use auto".into());
    let (device, layout) = (Device::shared()?, layout(setup).map_err(|_| too_wide())?);
    match layout.words() {
        1 => Ok(Box::new(SharedCount::<1>::new(device, new_counter(setup, layout, None, resources), setup)?)),
        2 => Ok(Box::new(SharedCount::<2>::new(device, new_counter(setup, layout, None, resources), setup)?)),
        _ => Err(too_wide()),
    }
}
