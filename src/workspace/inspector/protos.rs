//! The shardings, topologies and compile metadata in an op's attributes, decoded.

use super::{MAX_ENTRIES, section};
use crate::ir::Op;
use crate::passes::decoded_attrs;
use crate::workspace::phrasing::{plain, quiet};
use crate::workspace::protocol::{Entry, Section};
use crate::workspace::scene::Lens;

pub fn decoded(lens: Lens, op: Op) -> Option<Section> {
    let lines = decoded_attrs(&lens, op, MAX_ENTRIES + 1);
    let malformed = lines.iter().filter(|(_, words)| words.is_none()).count();
    let summary = if malformed == 0 { String::new() } else { format!("{malformed} malformed") };
    let has_any = !lines.is_empty();
    let entries = lines.into_iter().map(|(label, words)| {
        Entry::Field(label, vec![words.map_or_else(|| quiet("malformed: it cannot be decoded"), plain)])
    });
    has_any.then(|| section("Decoded attributes", summary, entries))
}
