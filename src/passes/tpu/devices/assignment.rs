//! Places the cores of one replica on a TPU system, from a topology and a device assignment.

use super::DeviceName;
use crate::ir::Attr;
use crate::passes::tpu::protos::Topology;
use prost::Message;
use rustc_hash::{FxHashMap, FxHashSet};

/// A core's x, y and z in the mesh, and its number on its chip.
type Coordinate = [i64; 4];

pub struct TpuSystem {
    /// The TPUs of each task, by task and then by id. There is at least one task, and all have as many.
    tasks: Vec<Vec<DeviceName>>,
    listed: FxHashSet<DeviceName>,
}

impl TpuSystem {
    pub fn find(names: &[DeviceName]) -> Result<Self, String> {
        let mut systems: Vec<_> = names.iter().filter(|name| name.is("TPU_SYSTEM") && name.id == Some(0)).collect();
        let first = **systems.first().ok_or("no TPU_SYSTEM devices found")?;
        if let Some(other) = systems.iter().find(|other| (other.job, other.replica) != (first.job, first.replica)) {
            let part = if other.job == first.job { "replicas" } else { "jobs" };
            return Err(format!("found TPU_SYSTEM devices with conflicting {part}: '{first}' and '{other}'"));
        }
        systems.sort_by_key(|system| system.task);
        systems.dedup();

        let mut by_host = FxHashMap::<DeviceName, Vec<DeviceName>>::default();
        for tpu in names.iter().filter(|name| name.is("TPU")) {
            by_host.entry(tpu.host()).or_default().push(*tpu);
        }
        let mut tasks: Vec<_> =
            systems.iter().map(|system| by_host.remove(&system.host()).unwrap_or_default()).collect();
        tasks.iter_mut().for_each(|tpus| tpus.sort_by_key(|tpu| tpu.id));
        let per_task = tasks[0].len();
        match tasks.iter().find(|tpus| tpus.len() != per_task) {
            Some(tpus) => {
                Err(format!("expected the number of TPU devices per host to be {per_task}, got {}", tpus.len()))
            }
            None => Ok(Self { tasks, listed: names.iter().copied().collect() }),
        }
    }

    pub fn first_tpu(&self) -> Result<DeviceName, String> {
        self.tasks[0].first().copied().ok_or_else(|| "no TPU devices found beside the TPU_SYSTEM device".into())
    }

    /// The host of each core.
    pub fn hosts(&self, topology: Attr, assignment: Attr, cores: usize) -> Result<Vec<Attr>, String> {
        let numbers = assignment.as_array().unwrap_or_default().iter().enumerate().map(|(index, item)| {
            item.as_i64().ok_or_else(|| format!("bad 'device_assignment' attribute at index {index}, not an int"))
        });
        let assignment: Vec<i64> = numbers.collect::<Result<_, _>>()?;
        let tpus = match topology.as_bytes().unwrap_or_default() {
            [] if !assignment.is_empty() => {
                return Err("'device_assignment' must not be set without a 'topology'".into());
            }
            [] if cores != 1 => {
                return Err(format!("without a 'topology', 'num_cores_per_replica' must be 1, got {cores}"));
            }
            [] => vec![self.first_tpu()?],
            topology => self.mesh(topology)?.place(&assignment, cores)?,
        };
        let listed_host = |host: DeviceName| match self.listed.contains(&host) {
            true => Ok(host.to_attr()),
            false => Err(format!("cannot find the device {host} in the devices list")),
        };
        tpus.into_iter().map(DeviceName::host).map(listed_host).collect()
    }

    fn mesh(&self, topology: &[u8]) -> Result<Mesh, String> {
        let topology =
            Topology::decode(topology).map_err(|_| "failed to parse the 'topology' attribute as a TopologyProto")?;
        let shape: Vec<i64> = topology.mesh_shape.iter().map(|&size| size.into()).collect();
        let shape = Coordinate::try_from(shape)
            .map_err(|shape| format!("the 'mesh_shape' of 'topology' must be rank 4, got rank {}", shape.len()))?;
        if shape.iter().any(|&size| size <= 0) {
            return Err(format!("each 'mesh_shape' dimension of 'topology' must be positive, got {shape:?}"));
        }
        let (tasks, per_task) = (self.tasks.len(), self.tasks[0].len());
        for (what, stated, available) in [
            ("'num_tasks'", i64::from(topology.num_tasks), tasks),
            ("'num_tpu_devices_per_task'", i64::from(topology.num_tpu_devices_per_task), per_task),
            ("the length of 'device_coordinates'", topology.device_coordinates.len() as i64, tasks * per_task * 4),
        ] {
            if stated != available as i64 {
                return Err(format!(
                    "{what} in 'topology' must be {available} for the available TPU devices, got {stated}"
                ));
            }
        }
        let numbers: Vec<i64> = topology.device_coordinates.iter().map(|&number| number.into()).collect();
        let coordinates = distinct_coordinates(&numbers, shape, "topology")?;
        Ok(Mesh { shape, tpus: coordinates.iter().copied().zip(self.tasks.iter().flatten().copied()).collect() })
    }
}

struct Mesh {
    shape: Coordinate,
    tpus: FxHashMap<Coordinate, DeviceName>,
}

impl Mesh {
    fn place(&self, assignment: &[i64], cores: usize) -> Result<Vec<DeviceName>, String> {
        if assignment.len() != cores * 4 {
            let length = assignment.len();
            return Err(format!("the length of 'device_assignment' must be 'num_cores_per_replica' * 4, got {length}"));
        }
        let tpu_at = |at: &Coordinate| {
            self.tpus.get(at).copied().ok_or_else(|| format!("no TPU device found for the device coordinate {at:?}"))
        };
        distinct_coordinates(assignment, self.shape, "device_assignment")?.iter().map(tpu_at).collect()
    }
}

fn distinct_coordinates<'a>(numbers: &'a [i64], shape: Coordinate, attr: &str) -> Result<&'a [Coordinate], String> {
    let (coordinates, _) = numbers.as_chunks();
    let mut seen = FxHashSet::default();
    for at in coordinates {
        if at.iter().zip(shape).any(|(number, size)| !(0..size).contains(number)) {
            return Err(format!("the device coordinate {at:?} in '{attr}' is outside of the mesh shape {shape:?}"));
        }
        if !seen.insert(at) {
            return Err(format!("'{attr}' has a duplicate device coordinate {at:?}"));
        }
    }
    Ok(coordinates)
}
