//! The meshes and shardings of Shardy, which a sharded JAX export holds beside VHLO.

use super::unknown;
use crate::bytecode::entries::{AttrKind, Attribute, Fields, plain_attr, spelled};
use crate::bytecode::reader::Decoded;
use crate::bytecode::spelling::{joined, quoted};

/// The attributes of the ops that JAX makes, in the order in which they are stored.
pub fn attribute_names(op: &[u8]) -> Option<&'static [&'static str]> {
    Some(match op {
        b"mesh" => &["mesh", "sym_name"],
        b"sharding_constraint" | b"reshard" => &["sharding"],
        b"sharding_group" => &["group_id"],
        b"manual_computation" => &["in_shardings", "manual_axes", "out_shardings"],
        _ => return None,
    })
}

/// The text that an attribute has inside another.
fn part(input: &mut Fields) -> Decoded<String> {
    let attr = input.attr()?;
    match &attr.kind {
        AttrKind::Part(text) if attr.text.starts_with("#sdy.mesh<") => Ok(format!("mesh{text}")),
        AttrKind::Part(text) => Ok(text.clone()),
        _ if attr.text.starts_with(['@', '"']) => Ok(attr.text.clone()),
        _ => unknown(input),
    }
}

/// `, name={…}`, unless there are no axes.
fn named_axes(input: &mut Fields, name: &str) -> Decoded<String> {
    let axes = input.list(part)?;
    Ok(if axes.is_empty() { String::new() } else { format!(", {name}={{{}}}", joined(axes)) })
}

pub fn attribute<'a>(code: u64, input: &mut Fields<'_, 'a>) -> Decoded<Attribute<'a>> {
    let (mnemonic, body) = match code {
        0 => ("manual_axes", format!("{{{}}}", joined(input.list(part)?))),
        1 => ("mesh_axis", format!("{}={}", quoted(input.string()?), input.signed()?)),
        2 => match (joined(input.list(part)?), joined(input.signed_list()?)) {
            (axes, devices) if devices.is_empty() => ("mesh", format!("<[{axes}]>")),
            (axes, devices) => ("mesh", format!("<[{axes}], device_ids=[{devices}]>")),
        },
        3 => ("sub_axis_info", format!("({}){}", input.signed()?, input.signed()?)),
        4 => match (quoted(input.string()?), input.optional_attr()?.as_ref().map(|info| &info.kind)) {
            (name, None) => ("axis_ref", name),
            (name, Some(AttrKind::Part(info))) => ("axis_ref", format!("{name}:{info}")),
            _ => return unknown(input),
        },
        5 => {
            let mut axes = input.list(part)?;
            axes.extend((!input.bool()?).then(|| "?".to_owned()));
            let (priority, has_priority) = input.flagged()?;
            let priority = if has_priority { format!("p{priority}") } else { String::new() };
            ("dimension_sharding", format!("{{{}}}{priority}", joined(axes)))
        }
        6 | 15 => {
            let (mesh, dimensions, replicated) =
                (part(input)?, joined(input.list(part)?), named_axes(input, "replicated")?);
            let unreduced = if code == 15 { named_axes(input, "unreduced")? } else { String::new() };
            ("sharding", format!("<{mesh}, [{dimensions}]{replicated}{unreduced}>"))
        }
        7 | 16 => return Ok(plain_attr(format!("#sdy.sharding_per_value<[{}]>", joined(input.list(part)?)))),
        _ => return unknown(input),
    };
    let text = if body.starts_with('<') { format!("#sdy.{mnemonic}{body}") } else { format!("#sdy<{mnemonic}{body}>") };
    Ok(spelled(text, AttrKind::Part(body)))
}
