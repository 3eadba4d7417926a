//! Turns a sequence of accesses into the few edges that keep them in order.

use super::{Access, Resource};
use crate::ir::Op;
use crate::ir::limits::MAX_UNKNOWN_READ_EDGES;
use rustc_hash::FxHashMap;

#[derive(Default)]
struct History {
    last_write: Option<Op>,
    reads_since: Vec<Op>,
}

impl History {
    /// The reads already follow the last write, so a new write needs only them.
    fn conflicts(&self, is_read: bool) -> &[Op] {
        if is_read || self.reads_since.is_empty() { self.last_write.as_slice() } else { &self.reads_since }
    }

    fn record(&mut self, op: Op, is_read: bool) {
        if is_read {
            self.reads_since.push(op);
        } else {
            self.last_write = Some(op);
            self.reads_since.clear();
        }
    }
}

/// The accesses so far in one region.
#[derive(Default)]
pub struct Timeline {
    unknown: History,
    /// Only those touched since the last unknown write, which stands in for all before it.
    known: FxHashMap<Resource, History>,
    /// For each of these that was written, how many unknown reads came before the write.
    written: FxHashMap<Resource, usize>,
    channels: FxHashMap<Resource, History>,
    /// The edges to and from unknown reads since the last unknown write. Each may have one with every known write.
    unknown_read_edges: usize,
}

impl Timeline {
    /// Adds the ops that `op` must follow, in no particular order, and records its access.
    pub fn add(&mut self, op: Op, Access { resource, kinds }: Access, predecessors: &mut Vec<Op>) {
        let is_read = kinds.is_read_only();
        let is_barrier = self.unknown_read_edges > MAX_UNKNOWN_READ_EDGES && !resource.is_channel();
        if resource == Resource::Unknown || is_barrier {
            return self.add_unknown(op, is_read && !is_barrier, predecessors);
        }
        if !resource.is_channel() && !self.follows_unknown(resource, is_read) {
            predecessors.extend(self.unknown.conflicts(is_read));
            self.unknown_read_edges += if is_read { 0 } else { self.unknown.reads_since.len() };
        }
        let histories = if resource.is_channel() { &mut self.channels } else { &mut self.known };
        let history = histories.entry(resource).or_default();
        predecessors.extend(history.conflicts(is_read));
        history.record(op, is_read);
        if !is_read && !resource.is_channel() {
            self.written.insert(resource, self.unknown.reads_since.len());
        }
    }

    /// The last accesses of all channels, which the end of a graph must wait for.
    pub fn open_channels(&self) -> impl Iterator<Item = Op> + '_ {
        self.channels.values().flat_map(|history| history.conflicts(false)).copied()
    }

    fn add_unknown(&mut self, op: Op, is_read: bool, predecessors: &mut Vec<Op>) {
        let touched: Vec<Resource> =
            if is_read { self.written.keys().copied().collect() } else { self.known.keys().copied().collect() };
        if !touched.iter().any(|&resource| self.follows_unknown(resource, is_read)) {
            predecessors.extend(self.unknown.conflicts(is_read));
        }
        let histories = touched.iter().filter_map(|resource| self.known.get(resource));
        predecessors.extend(histories.flat_map(|history| history.conflicts(is_read)));
        self.unknown.record(op, is_read);
        self.unknown_read_edges += touched.len();
        if !is_read {
            // Fresh maps, as walking a cleared one costs its old capacity.
            (self.known, self.written, self.unknown_read_edges) = Default::default();
        }
    }

    /// Whether following this resource's accesses implies following the unknown ones.
    fn follows_unknown(&self, resource: Resource, is_read: bool) -> bool {
        let (written, unknown_reads) = (self.written.get(&resource), self.unknown.reads_since.len());
        if is_read {
            return written.is_some();
        }
        self.known.contains_key(&resource) && (unknown_reads == 0 || written == Some(&unknown_reads))
    }
}
