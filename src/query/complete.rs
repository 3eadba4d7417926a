//! Offers ways to finish the call that is being typed.

use super::functions::Takes;
use super::parse::{functions_on, parse};
use crate::analysis::source::{all_frames, name_scope};
use crate::ir::Ir;
use std::collections::BTreeSet;

const MAX_COMPLETIONS: usize = 30;
/// Names are gathered from this many ops, so that typing stays quick in a large module.
const MAX_SAMPLED_OPS: usize = 50_000;

/// Whole queries that extend the text, each with a few words on it.
pub fn completions(ir: &Ir, text: &str) -> Vec<(String, &'static str)> {
    if text.matches('"').count() % 2 == 1 {
        return text.rsplit_once("(\"").map(|(call, typed)| names(ir, call, typed)).unwrap_or_default();
    }
    let (chain, typed) = match text.rsplit_once('.') {
        _ if parse(text).is_ok() => (text, ""),
        Some(parts) => parts,
        None => ("", text),
    };
    let (kind, joint) = match parse(chain) {
        _ if chain.is_empty() => (None, ""),
        Ok(query) => (Some(query.kind), "."),
        Err(_) => return Vec::new(),
    };
    let offers = functions_on(kind).filter(|function| function.name.starts_with(typed.trim())).map(|function| {
        let brackets = match function.takes {
            Takes::Texts(..) | Takes::TextAndNumber => "(\"",
            Takes::Comparison | Takes::Filters => "(",
            Takes::Nothing | Takes::OptionalNumber => "()",
        };
        (format!("{chain}{joint}{}{brackets}", function.name), function.summary)
    });
    offers.collect()
}

fn names(ir: &Ir, call: &str, typed: &str) -> Vec<(String, &'static str)> {
    let ops = ir.walk(ir.root()).take(MAX_SAMPLED_OPS);
    let names: BTreeSet<&str> = match call.rsplit(['.', '(']).next().map(str::trim) {
        Some("op" | "isa") => ops.map(|op| ir.written_name(op)).collect(),
        Some("hasAttr") => {
            let dicts = ops.flat_map(|op| {
                [ir.attrs(op), ir.properties(op).and_then(crate::ir::Attr::as_dict).unwrap_or_default()]
            });
            dicts.flat_map(crate::ir::Dict::entries).map(|entry| entry.0.as_str()).collect()
        }
        Some("fromFile" | "fromLine") => {
            ops.filter_map(|op| ir.location(op)).flat_map(all_frames).map(|frame| frame.file).collect()
        }
        Some("inScope") => ops.filter_map(|op| ir.location(op)).flat_map(name_scope).collect(),
        _ => BTreeSet::new(),
    };
    let close = if call.ends_with("fromLine") { ", " } else { ")" };
    names
        .into_iter()
        .filter(|name| name.starts_with(typed))
        .take(MAX_COMPLETIONS)
        .map(|name| (format!("{call}(\"{name}\"{close}"), ""))
        .collect()
}
