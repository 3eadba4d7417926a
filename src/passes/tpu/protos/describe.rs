//! The protocol buffers in an op's attributes, put into words.

use super::compile_metadata::Argument;
use super::{CompileMetadata, Sharding, ShardingKind, Topology};
use crate::dialects::func::{ARGUMENT_ATTRS, RESULT_ATTRS};
use crate::dialects::tf;
use crate::ir::{Attr, Ir, Op};
use crate::passes::tpu::attributes::{SHARDING, SHARDING_V2};
use prost::Message;

/// A longer list ends in an ellipsis.
const MAX_LISTED: usize = 16;

/// TensorFlow's `DataType`, by number.
const ELEMENT_TYPES: [&str; 24] = [
    "invalid",
    "f32",
    "f64",
    "i32",
    "ui8",
    "i16",
    "i8",
    "string",
    "complex64",
    "i64",
    "i1",
    "qint8",
    "quint8",
    "qint32",
    "bf16",
    "qint16",
    "quint16",
    "ui16",
    "complex128",
    "f16",
    "resource",
    "variant",
    "ui32",
    "ui64",
];

/// A label, and what stands under it; `None` if that is malformed.
pub type Decoded = (String, Option<String>);

/// At most `limit` lines for each attribute.
pub fn decoded_attrs(ir: &Ir, op: Op, limit: usize) -> Vec<Decoded> {
    let mut lines = Vec::new();
    for &(name, attr) in ir.attrs(op).entries() {
        let name = name.as_str();
        let items = attr.as_array().unwrap_or_default().iter().copied().enumerate();
        match (ir.name(op), name, attr.as_bytes()) {
            (_, SHARDING | SHARDING_V2 | "mhlo.sharding", Some(_))
            | (tf::XlaSharding::NAME, "sharding", Some([_, ..]))
            | (tf::XlaSpmdFullToShardShape::NAME | tf::XlaSpmdShardToFullShape::NAME, "manual_sharding", Some(_)) => {
                lines.push((name.into(), describe_attr(attr)));
            }
            (_, "input_sharding_configuration" | "output_sharding_configuration", _) => {
                let side = name.trim_end_matches("_sharding_configuration");
                lines.extend(items.take(limit).map(|(index, item)| (format!("{side} {index}"), describe_attr(item))));
            }
            (_, ARGUMENT_ATTRS | RESULT_ATTRS, _) => {
                let side = if name == ARGUMENT_ATTRS { "argument" } else { "result" };
                let sharded = items.filter_map(|(index, item)| Some((index, item.as_dict()?.get("mhlo.sharding")?)));
                lines.extend(sharded.take(limit).map(|(index, item)| (format!("{side} {index}"), describe_attr(item))));
            }
            (_, "topology", Some(bytes @ [_, ..])) if ir.dialect(op).starts_with("tf") => match Topology::decode(bytes)
            {
                Ok(topology) => lines.extend(topology_lines(&topology).take(limit)),
                Err(_) => lines.push((name.into(), None)),
            },
            (tf::TPUCompileMlir::NAME, "metadata", Some(bytes)) => match CompileMetadata::decode(bytes) {
                Ok(metadata) => lines.extend(metadata_lines(&metadata).take(limit)),
                Err(_) => lines.push((name.into(), None)),
            },
            _ => {}
        }
    }
    lines
}

fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    let mut words: Vec<String> = items.into_iter().take(MAX_LISTED + 1).map(|item| item.to_string()).collect();
    if let Some(extra) = words.get_mut(MAX_LISTED) {
        *extra = "…".into();
    }
    words.join(separator)
}

fn describe_attr(attr: Attr) -> Option<String> {
    describe_sharding(&Sharding::from_attr(attr)?)
}

fn describe_bytes(sharding: &[u8]) -> Option<String> {
    describe_sharding(&Sharding::decode(sharding).ok()?)
}

fn describe_sharding(sharding: &Sharding) -> Option<String> {
    Some(match ShardingKind::try_from(sharding.kind).ok()? {
        ShardingKind::Replicated => "whole, on every core".into(),
        ShardingKind::Maximal => format!("whole, on core {}", sharding.devices.first()?),
        ShardingKind::Manual => "sharded by hand".into(),
        ShardingKind::Unknown => "left to the compiler".into(),
        ShardingKind::Unreduced => "a partial sum on each core".into(),
        ShardingKind::Tuple => {
            let elements = sharding.elements.iter().take(MAX_LISTED + 1).map(describe_sharding);
            format!("({})", joined(elements.collect::<Option<Vec<_>>>()?, "; "))
        }
        ShardingKind::Tiled => {
            let (tiles, groups) = sharding.tiles.split_at(sharding.tensor_rank());
            let shared =
                if groups.is_empty() { String::new() } else { format!(" (each shared by {})", joined(groups, "×")) };
            format!("{} tiles{shared} over cores {}", joined(tiles, "×"), joined(sharding.cores()?, ", "))
        }
    })
}

fn topology_lines(topology: &Topology) -> impl Iterator<Item = Decoded> + '_ {
    let per_task = usize::try_from(topology.num_tpu_devices_per_task).unwrap_or(1).max(1);
    let mesh = format!("{} (x, y, z, core)", joined(&topology.mesh_shape, "×"));
    let tasks = format!("{}, with {} TPUs each", topology.num_tasks, topology.num_tpu_devices_per_task);
    let devices = topology.device_coordinates.chunks(4).enumerate().map(move |(index, at)| {
        (format!("task {}, TPU {}", index / per_task, index % per_task), Some(format!("at ({})", joined(at, ", "))))
    });
    [("mesh".into(), Some(mesh)), ("tasks".into(), Some(tasks))].into_iter().chain(devices)
}

fn metadata_lines(metadata: &CompileMetadata) -> impl Iterator<Item = Decoded> + '_ {
    let spmd = if metadata.use_spmd { ", under SPMD" } else { "" };
    let counts = [
        ("replicas".into(), Some(metadata.num_replicas.to_string())),
        ("cores per replica".into(), Some(format!("{}{spmd}", metadata.num_cores_per_replica))),
    ];
    let arguments = metadata.arguments.iter().enumerate();
    let results = metadata.results.iter().enumerate();
    counts
        .into_iter()
        .chain(arguments.map(|(index, argument)| (format!("argument {index}"), describe_argument(argument))))
        .chain(results.map(|(index, result)| (format!("result {index}"), describe_bytes(result.sharding()))))
}

/// `tensorflow.TensorShapeProto`
#[derive(Clone, PartialEq, Message)]
struct Shape {
    #[prost(message, repeated, tag = "2")]
    dimensions: Vec<Dimension>,
    #[prost(bool, tag = "3")]
    is_unranked: bool,
}

#[derive(Clone, PartialEq, Message)]
struct Dimension {
    #[prost(int64, tag = "1")]
    size: i64,
}

fn describe_argument(argument: &Argument) -> Option<String> {
    let shape = Shape::decode(argument.shape()).ok()?;
    let size = |dimension: &Dimension| if dimension.size < 0 { "?x".into() } else { format!("{}x", dimension.size) };
    let sizes = if shape.is_unranked { "*x".into() } else { joined(shape.dimensions.iter().map(size), "") };
    let element = usize::try_from(argument.dtype).ok().and_then(|number| ELEMENT_TYPES.get(number));
    let element = element.map_or_else(|| format!("type#{}", argument.dtype), |&name| name.into());
    let notes = [
        (argument.kind == 2, "; a variable"),
        (argument.kind == 3, "; a constant"),
        (argument.is_same_across_replicas, "; the same in all replicas"),
        (argument.unrestricted_layout, "; in any layout"),
    ];
    let notes: String = notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).collect();
    Some(format!("{sizes}{element}; {}{notes}", describe_bytes(argument.sharding())?))
}

#[cfg(test)]
mod tests {
    use super::decoded_attrs;
    use expect_test::expect;

    #[test]
    fn each_kind_of_proto_is_put_into_words() {
        let text = r#"
            %0:2 = "tf._TPUCompileMlir"() {
              metadata = "\0A\16\08\01\12\04\12\02\08\04\18\02\22\08\08\01\1A\01\01\22\01\00H\01\12\00\18\02 \01"
            } : () -> (tensor<!tf_type.string>, tensor<3x!tf_type.string>)
            "tf.A"() {topology = "\0A\04\01\01\01\02\10\01\18\02\22\08\00\00\00\00\00\00\00\01"} : () -> ()
            "tf.B"() {_XlaSharding = "\01\02", topology = "\0A\09"} : () -> ()
            "tf.C"() {input_sharding_configuration = ["", "{devices=[2,1,16]<=[32] last_tile_dim_replicate}"]} : () -> ()
            func.func private @f(i1, i1 {mhlo.sharding = "{{manual}, {maximal device=1}}"})
        "#;
        let ir = crate::dialects::read(text.to_owned()).unwrap();
        let lines = ir.walk(ir.root()).flat_map(|op| decoded_attrs(&ir, op, 10));
        let line = |(label, words): super::Decoded| format!("{label}: {}\n", words.as_deref().unwrap_or("malformed"));
        expect![[r#"
            replicas: 2
            cores per replica: 1
            argument 0: 4xf32; whole, on core 0; a variable; in any layout
            result 0: whole, on every core
            mesh: 1×1×1×2 (x, y, z, core)
            tasks: 1, with 2 TPUs each
            task 0, TPU 0: at (0, 0, 0, 0)
            task 0, TPU 1: at (0, 0, 0, 1)
            _XlaSharding: malformed
            topology: malformed
            input 0: whole, on every core
            input 1: 2×1 tiles (each shared by 16) over cores 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, …
            argument 1: (sharded by hand; whole, on core 1)
        "#]]
        .assert_eq(&lines.map(line).collect::<String>());
    }
}
