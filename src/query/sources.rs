//! The filters that ask an op's location.

use super::Item;
use super::functions::Call;
use crate::analysis::source::{SourceLines, StackFrame, name_scope};
use crate::ir::{Attr, Op};
use rustc_hash::FxHashMap;

/// The file goes by its whole path, or by any end of it after a slash. Any frame of the call stack counts.
pub fn from_file(call: &Call) -> Vec<Item> {
    let lines = SourceLines::new(call.ir);
    let is_named = |file: &str| {
        call.matches(0, file) || file.match_indices(['/', '\\']).any(|(at, _)| call.matches(0, &file[at + 1..]))
    };
    let is_on_line = |line: u32| call.arguments.range.as_ref().is_none_or(|range| range.contains(&(line as usize)));
    let fits = |frame: &StackFrame| is_on_line(frame.line) && is_named(frame.file);
    call.ops().filter(|&op| lines.frames(call.ir, op).iter().any(fits)).map(Item::Op).collect()
}

/// The argument may be any run of the scope's segments.
pub fn in_scope(call: &Call) -> Vec<Item> {
    let length = call.arguments.texts[0].split('/').count();
    let mut verdicts = FxHashMap::<Attr, bool>::default();
    let judge = |location| name_scope(location).windows(length).any(|run| call.matches(0, &run.join("/")));
    let mut fits = |location: Attr| *verdicts.entry(location).or_insert_with(|| judge(location));
    let is_in_scope = |&op: &Op| call.ir.location(op).is_some_and(&mut fits);
    call.ops().filter(is_in_scope).map(Item::Op).collect()
}
