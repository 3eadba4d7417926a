//! Shows the ops of a StableHLO portable artifact as StableHLO.
//!
//! An artifact holds VHLO, in which each op has a version (`gather_v2`), every attribute is present, lists are tensors,
//! and structured attributes are spread over several. A later version of an op only adds attributes whose default is
//! empty, so one set of rules, by the attribute's name, serves all versions. Types and attribute values are already
//! those of StableHLO: see `encodings/vhlo.rs`.

use super::encodings::{elements, stablehlo};
use super::entries::{AttrKind, Attribute, NamedAttrs, TypeKind, plain_attr};
use super::spelling::{joined, key};
use crate::dialects::stablehlo::{DEFAULT_ACCURACY, numbers};

pub const DIALECT: &[u8] = b"vhlo";

/// A line for each set of attributes: the ops that have it, a colon, and the attributes.
const OPS: &str = include_str!("vhlo_ops.txt");

/// In the order in which they are stored.
pub fn attribute_names(op: &[u8]) -> Option<Vec<&'static str>> {
    let mut lines = OPS.lines().filter_map(|line| line.split_once(':'));
    let (_, names) = lines.find(|(ops, _)| ops.split(' ').any(|name| name.as_bytes() == op))?;
    Some(names.split_whitespace().collect())
}

pub struct Op<'a> {
    pub name: String,
    pub inherent: NamedAttrs<'a>,
    pub others: NamedAttrs<'a>,
}

/// `None` for an op that is newer than our table, or whose attributes are not as they should be.
pub fn to_stablehlo<'a>(
    versioned: &[u8],
    properties: &NamedAttrs<'a>,
    attrs: &NamedAttrs<'a>,
    is_in_function: bool,
) -> Option<Op<'a>> {
    let names = attribute_names(versioned)?;
    let op = std::str::from_utf8(versioned).ok()?.rsplit_once("_v")?.0;
    // Before bytecode had properties, they were among the other attributes.
    let is_inherent = |entry: &(&[u8], _)| names.iter().any(|name| name.as_bytes() == entry.0);
    let (mut spread, others): (NamedAttrs, NamedAttrs) = properties.iter().chain(attrs).cloned().partition(is_inherent);
    let mut inherent = gather_structures(op, &mut spread)?;
    let has_layouts = spread.iter().any(|(name, value)| name.ends_with(b"_layouts") && value.text != "[]");
    for (name, value) in spread {
        if !(is_default(op, name, &value) || (name.ends_with(b"_layouts") && !has_layouts)) {
            inherent.push((name, converted(name, value)?));
        }
    }
    inherent.sort_by_key(|entry| entry.0);
    let is_func = matches!(op, "func" | "call") || (op == "return" && is_in_function);
    Some(Op { name: format!("{}.{op}", if is_func { "func" } else { "stablehlo" }), inherent, others })
}

fn take<'a>(attrs: &mut NamedAttrs<'a>, name: &str) -> Option<Attribute<'a>> {
    Some(attrs.remove(attrs.iter().position(|entry| entry.0 == name.as_bytes())?).1)
}

fn integers(value: &Attribute) -> Option<Vec<i64>> {
    match value.kind {
        AttrKind::Integer(value) => Some(vec![value]),
        _ => elements::integers(value),
    }
}

/// Takes out the attributes that are fields of one in StableHLO, and gives those.
fn gather_structures<'a>(op: &str, spread: &mut NamedAttrs<'a>) -> Option<NamedAttrs<'a>> {
    let mut gathered: NamedAttrs = Vec::new();
    let mut lists = |fields: &[&str]| -> Option<Vec<Vec<i64>>> {
        fields.iter().map(|field| take(spread, field).map_or(Some(Vec::new()), |value| integers(&value))).collect()
    };
    let numbers = match op {
        "convolution" | "dynamic_conv" => Some(("dimension_numbers", &numbers::CONVOLUTION)),
        "gather" | "dynamic_gather" => Some(("dimension_numbers", &numbers::GATHER)),
        "scatter" => Some(("scatter_dimension_numbers", &numbers::SCATTER)),
        "dot_general" => Some(("dot_dimension_numbers", &numbers::DOT)),
        _ => None,
    };
    if let Some((name, structure)) = numbers {
        gathered.push((name.as_bytes(), stablehlo::structure(structure, &lists(structure.fields)?)));
    }
    let channel = lists(&["channel_id", "channel_type"])?;
    if matches!(op, "send" | "recv") || channel[0].iter().any(|&id| id != 0) {
        gathered.push((b"channel_handle", stablehlo::structure(&numbers::CHANNEL, &channel)));
    }
    let algorithm: Vec<_> = stablehlo::ALGORITHM_FIELDS.iter().filter_map(|field| take(spread, field)).collect();
    if algorithm.iter().any(|value| value.text != "none") {
        let text = |value: &Attribute| match value.kind {
            AttrKind::Integer(number) => number.to_string(),
            _ => value.text.clone(),
        };
        gathered.push((b"algorithm", stablehlo::algorithm(algorithm.iter().map(text))));
    }
    Some(gathered)
}

/// Whether StableHLO leaves the attribute out.
fn is_default(op: &str, name: &[u8], value: &Attribute) -> bool {
    let is_all = |wanted: i64| integers(value).is_some_and(|all| !all.is_empty() && all.iter().all(|&it| it == wanted));
    match (op, name) {
        ("dynamic_conv", b"padding") => true,
        ("triangular_solve" | "collective_permute", _) => false,
        ("sort", b"dimension") => is_all(-1),
        (
            _,
            b"window_strides" | b"lhs_dilation" | b"rhs_dilation" | b"base_dilations" | b"window_dilations"
            | b"api_version",
        ) => is_all(1),
        (_, b"padding" | b"window_reversal" | b"version") => is_all(0),
        (_, b"known_expanding_dimensions" | b"known_nonexpanding_dimensions" | b"source_target_pairs") => {
            integers(value).is_some_and(|all| all.is_empty())
        }
        (_, b"precision_config") => {
            matches!(&value.kind, AttrKind::Array(items) if items.iter().all(|item| item.text.ends_with(" DEFAULT>")))
        }
        (_, b"compare_type") => value.text.ends_with(" NOTYPE>"),
        (_, b"result_accuracy") => value.text == DEFAULT_ACCURACY,
        (
            _,
            b"call_target_name" | b"einsum_config" | b"name" | b"sym_name" | b"operand_layouts" | b"result_layouts",
        ) => false,
        _ => matches!(value.text.as_str(), "false" | "\"\"" | "[]" | "{}"),
    }
}

fn symbol(value: &Attribute) -> Option<String> {
    let AttrKind::String(name) = value.kind else { return None };
    Some(format!("@{}", key(name)))
}

fn converted<'a>(name: &[u8], value: Attribute<'a>) -> Option<Attribute<'a>> {
    Some(plain_attr(match (name, &value.kind) {
        (b"callee" | b"decomposition", _) => symbol(&value)?,
        (b"called_computations", AttrKind::Array(items)) => {
            format!("[{}]", joined(items.iter().map(symbol).collect::<Option<Vec<_>>>()?))
        }
        (b"use_global_device_ids" | b"has_dynamic_root", _) => "unit".into(),
        (b"value" | b"padding" | b"replica_groups" | b"source_target_pairs", _) => return Some(value),
        (_, AttrKind::Elements(ty, _)) => {
            let (TypeKind::Shaped(_, element), values) = (&ty.kind, integers(&value)?) else { return None };
            let separator = if values.is_empty() { "" } else { ": " };
            match element.text.as_str() {
                "i1" => format!("array<i1{separator}{}>", joined(values.iter().map(|&value| value != 0))),
                _ => format!("array<i64{separator}{}>", joined(values)),
            }
        }
        _ => return Some(value),
    }))
}
