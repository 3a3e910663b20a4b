//! The device, through wgpu. A process opens it once, and again only if it has failed.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use crate::engine::roles::{Halt, Unsuited};
use crate::sync::lock;
use crate::tuning;

static OPEN: Mutex<Option<Arc<Device>>> = Mutex::new(None);

pub(super) struct Device {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    info: wgpu::AdapterInfo,
    /// The first thing that went wrong. Nothing that it gives is believed after that.
    fault: Arc<OnceLock<String>>,
    /// For each setting of the kernel's two constants.
    kernels: [OnceLock<wgpu::ComputePipeline>; 4],
}

impl Device {
    pub fn shared() -> Result<Arc<Self>, Unsuited> {
        let mut open = lock(&OPEN);
        match open.as_ref().filter(|device| device.fault.get().is_none()) {
            Some(device) => Ok(device.clone()),
            None => Ok(open.insert(Arc::new(Self::open()?)).clone()),
        }
    }

    pub fn open() -> Result<Self, Unsuited> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options)).map_err(|_| {
            Unsuited(
                "found no device; install your card's Vulkan, Metal or DirectX 12 driver, or use auto".into(),
            )
        })?;
        let info = adapter.get_info();
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| Unsuited(format!("cannot open {}: {cause}", info.name)))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |_, cause| drop(on_loss.set(format!("it was lost. {cause}"))));
        Ok(Self { device, queue, info, fault, kernels: Default::default() })
    }

    pub fn name(&self) -> String {
        let is_software = self.info.device_type == wgpu::DeviceType::Cpu;
        let caveat = if is_software { "; it is software, and slower than auto" } else { "" };
        format!("{}, through {:?}{caveat}", self.info.name, self.info.backend)
    }

    /// The searches that keep it busy.
    pub fn lanes(&self, tuning: &tuning::Gpu) -> usize {
        match self.info.device_type {
            wgpu::DeviceType::DiscreteGpu => tuning.card_lanes,
            wgpu::DeviceType::Cpu => tuning.software_lanes,
            _ => tuning.integrated_lanes,
        }
    }

    pub fn most_buffer_bytes(&self, tuning: &tuning::Gpu) -> usize {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(tuning.most_buffer_bytes)
            as usize
    }

    pub fn kernel(&self, is_wide: bool, has_counters: bool) -> &wgpu::ComputePipeline {
        self.kernels[2 * usize::from(is_wide) + usize::from(has_counters)].get_or_init(|| {
            let constants = &[("IS_WIDE", is_wide.into()), ("HAS_COUNTERS", has_counters.into())];
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &self.device.create_shader_module(wgpu::include_wgsl!("kernel.wgsl")),
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
                cache: None,
            })
        })
    }

    /// Takes note of work that has ended, after waiting at most so long for it.
    pub fn poll(&self, wait: Option<Duration>) {
        if self.fault.get().is_some() {
            return;
        }
        let poll = match wait {
            Some(_) => wgpu::PollType::Wait { submission_index: None, timeout: wait },
            None => wgpu::PollType::Poll,
        };
        // wgpu panics if the driver reports a loss here.
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(poll))) {
            Ok(Ok(_) | Err(wgpu::PollError::Timeout)) => {}
            Ok(Err(cause)) => drop(self.fail(cause)),
            Err(_) => drop(self.fail("it was lost")),
        }
    }

    /// Notes a fault, and gives the first that there has been.
    pub fn fail(&self, cause: impl ToString) -> Halt {
        let cause = self.fault.get_or_init(|| cause.to_string());
        Halt::DeviceFailed(format!("{} failed: {}", self.info.name, cause.trim_end()))
    }

    pub fn check(&self) -> Result<(), Halt> {
        self.fault.get().map_or(Ok(()), |cause| Err(self.fail(cause)))
    }
}
