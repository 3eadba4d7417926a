//! The pieces of state that ops touch, and how they touch them.

use crate::ir::{EffectKind, Op, Value};
use std::collections::BTreeMap;

/// Two different resources never overlap, except that `Unknown` may be any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Resource {
    Unknown,
    /// Whatever of this kind is allocated without a name, such as every `TensorArray`.
    Kind(&'static str),
    /// What a handle refers to, named by the first value that holds it.
    Handle(Value),
    /// State that needs no handle, such as a channel. `instance` tells two of one kind apart.
    Implicit {
        kind: &'static str,
        instance: &'static str,
    },
    /// State that no other op shares.
    Private(Op),
}

impl Resource {
    /// Channels are ordered only among themselves: not even an unknown op can touch them.
    pub(super) fn is_channel(self) -> bool {
        matches!(self, Self::Implicit { kind: "Send" | "Recv", .. })
    }
}

/// A set of effect kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    pub const ALL: Self = Self(0b1111);

    pub fn only(kind: EffectKind) -> Self {
        Self(1 << kind as u8)
    }

    pub fn is_read_only(self) -> bool {
        self == Self::only(EffectKind::Read)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub resource: Resource,
    pub kinds: Kinds,
}

/// All that an op does, by resource.
#[derive(Clone, Default)]
pub(super) struct Footprint(BTreeMap<Resource, Kinds>);

impl Footprint {
    pub fn add(&mut self, resource: Resource, kinds: Kinds) {
        self.0.entry(resource).or_default().0 |= kinds.0;
    }

    pub fn add_all(&mut self, other: &Self) {
        other.0.iter().for_each(|(&resource, &kinds)| self.add(resource, kinds));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The accesses that constrain order. An allocation does not, and one of `Unknown` covers those like it.
    pub fn ordered_accesses(&self) -> Vec<Access> {
        let orders = |kinds: &Kinds| *kinds != Kinds::only(EffectKind::Allocate);
        let unknown = self.0.get(&Resource::Unknown).copied().filter(orders);
        let is_covered = |kinds: Kinds| unknown.is_some_and(|unknown| !unknown.is_read_only() || kinds.is_read_only());
        let accesses = self.0.iter().map(|(&resource, &kinds)| Access { resource, kinds });
        accesses
            .filter(|access| orders(&access.kinds))
            .filter(|access| access.resource == Resource::Unknown || !is_covered(access.kinds))
            .collect()
    }
}
