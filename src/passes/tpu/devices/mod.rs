//! The devices that a module lists, and the hosts that serve a cluster's cores.

mod assignment;
mod name;

pub use name::DeviceName;

use super::attributes::{cores_per_replica, string_attr};
use crate::dialects::tf_device;
use crate::ir::{Attr, Ir, Op, PassResult, View};
use assignment::TpuSystem;
use rustc_hash::FxHashMap;

/// What a replicate calls the first core of each replica, and that core's host.
pub const FIRST_CORE_ALIAS: &str = "TPU_REPLICATED_CORE_0";
pub const FIRST_HOST_ALIAS: &str = "TPU_REPLICATED_HOST_0";

/// The `tf.devices` of a module.
pub struct Devices {
    has_tpu: bool,
    /// The host when there is no TPU.
    first_cpu: Option<DeviceName>,
    system: Result<TpuSystem, String>,
    /// By topology, device assignment and number of cores.
    known_hosts: FxHashMap<(Attr, Attr, usize), Vec<Attr>>,
}

impl Devices {
    pub fn of(ir: &Ir, module: Op) -> PassResult<Self> {
        let names = listed_names(ir.attr(module, "tf.devices")).map_err(|message| ir.op_error(module, message))?;
        let cpus = || names.iter().filter(|name| name.is("CPU") && name.id.unwrap_or(0) == 0);
        Ok(Self {
            has_tpu: names.iter().any(|name| name.is("TPU")),
            first_cpu: cpus().rfind(|name| name.job == Some("chief")).or_else(|| cpus().next()).copied(),
            system: TpuSystem::find(&names),
            known_hosts: FxHashMap::default(),
        })
    }

    /// The host of each of the cluster's cores; never empty.
    pub fn hosts(&mut self, ir: &Ir, cluster: Op) -> PassResult<Vec<Attr>> {
        let cores = cores_per_replica(ir, cluster)?.unwrap_or(1);
        if tf_device::Replicate::enclosing(ir, cluster).is_some() {
            return Ok((0..cores).map(|core| Attr::string(&format!("TPU_REPLICATED_HOST_{core}"))).collect());
        }
        if !self.has_tpu {
            let missing = || ir.op_error(cluster, "has ops for the host, but 'tf.devices' lists no CPU:0 host device");
            return Ok(vec![self.first_cpu.ok_or_else(missing)?.to_attr()]);
        }
        let missing = |name| ir.op_error(cluster, format_args!("requires attribute '{name}'"));
        let topology = string_attr(ir, cluster, "topology").ok_or_else(|| missing("topology"))?;
        let assignment = ir.attr(cluster, "device_assignment").filter(|attr| attr.as_array().is_some());
        let key = (topology, assignment.ok_or_else(|| missing("device_assignment"))?, cores);
        if let Some(hosts) = self.known_hosts.get(&key) {
            return Ok(hosts.clone());
        }
        let hosts = self.system.as_ref().map_err(String::clone).and_then(|system| system.hosts(key.0, key.1, cores));
        let hosts = hosts.map_err(|cause| {
            ir.error(cluster, format_args!("error in fetching TPU compilation and execution devices: {cause}"))
        })?;
        self.known_hosts.insert(key, hosts.clone());
        Ok(hosts)
    }

    pub fn first_tpu(&self) -> Result<DeviceName, String> {
        self.system.as_ref().map_err(String::clone)?.first_tpu()
    }

    pub fn has_tpu(&self) -> bool {
        self.has_tpu
    }
}

fn listed_names(list: Option<Attr>) -> Result<Vec<DeviceName>, String> {
    let Some(list) = list else { return Ok(Vec::new()) };
    let parse = |text: &'static str| {
        DeviceName::parse(text)
            .ok_or_else(|| format!("has a bad 'tf.devices' attribute: '{text}' is not a valid device"))
    };
    if let Some(dict) = list.as_dict() {
        return dict.entries().iter().map(|(name, _)| parse(name.as_str())).collect();
    }
    let items = list.as_array().ok_or("has an unsupported 'tf.devices' attribute: it is no array or dictionary")?;
    let not_text = |index| format!("has a bad 'tf.devices' attribute: the entry at index {index} is not a string");
    items.iter().enumerate().map(|(index, item)| parse(item.as_str().ok_or_else(|| not_text(index))?)).collect()
}
