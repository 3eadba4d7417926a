//! Where an op came from, as `loc(…)` tells it.

use super::{Attr, AttrKind};
use smallvec::SmallVec;

/// File names and names are string attributes; the other attributes, but `metadata`, are locations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    Unknown,
    /// `start` and `end` are a line and a column; they are equal for a point.
    File {
        file: Attr,
        start: (u32, u32),
        end: (u32, u32),
    },
    Name {
        name: Attr,
        child: Attr,
    },
    CallSite {
        callee: Attr,
        caller: Attr,
    },
    Fused {
        metadata: Option<Attr>,
        parts: Box<[Attr]>,
    },
}

impl Location {
    /// Visits the attributes that are printed as such inside this location.
    #[inline]
    pub fn for_each_part(&self, mut visit: impl FnMut(Attr)) {
        match self {
            Self::Unknown | Self::File { .. } => {}
            Self::Name { child, .. } if matches!(child.as_location(), Some(Self::Unknown)) => {}
            Self::Name { child, .. } => visit(*child),
            Self::CallSite { callee, caller } => [*callee, *caller].into_iter().for_each(visit),
            Self::Fused { metadata, parts } => metadata.iter().chain(parts).copied().for_each(visit),
        }
    }

    pub fn parts(&self) -> SmallVec<[Attr; 2]> {
        let mut parts = SmallVec::new();
        self.for_each_part(|part| parts.push(part));
        parts
    }
}

impl Attr {
    pub fn location(location: Location) -> Self {
        Self::new(AttrKind::Location(location))
    }

    pub fn unknown_location() -> Self {
        Self::location(Location::Unknown)
    }

    /// Fuses as MLIR does: repeats and unknowns drop out, and like fusions are flattened.
    pub fn fused_location(locations: &[Attr], metadata: Option<Attr>) -> Self {
        let mut parts = indexmap::IndexSet::<Attr, rustc_hash::FxBuildHasher>::default();
        for &location in locations {
            match location.as_location() {
                Some(Location::Fused { metadata: inner, parts: nested }) if *inner == metadata => {
                    parts.extend(nested.iter().copied())
                }
                Some(Location::Unknown) => {}
                _ => parts.extend([location]),
            }
        }
        if parts.is_empty() {
            parts.insert(Self::unknown_location());
        }
        if parts.len() == 1 && metadata.is_none() {
            return parts[0];
        }
        Self::location(Location::Fused { metadata, parts: parts.into_iter().collect() })
    }

    #[inline]
    pub fn as_location(self) -> Option<&'static Location> {
        match self.kind() {
            AttrKind::Location(location) => Some(location),
            _ => None,
        }
    }

    /// The caller, if this is a call site or a name for one.
    #[inline]
    pub fn caller(self) -> Option<Attr> {
        let unnamed = if let Location::Name { child, .. } = self.as_location()? { *child } else { self };
        if let Location::CallSite { caller, .. } = unnamed.as_location()? { Some(*caller) } else { None }
    }

    /// The first file, line and column in a location; of a call site, the callee's.
    pub fn source_position(self) -> Option<(&'static str, u32, u32)> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut pending = vec![self];
        while let Some(next) = pending.pop() {
            match next.as_location() {
                Some(Location::File { file, start, .. }) => return Some((file.as_str()?, start.0, start.1)),
                Some(location) if seen.insert(next) => pending.extend(location.parts().into_iter().rev()),
                _ => {}
            }
        }
        None
    }
}

#[cfg(not(target_arch = "wasm32"))]
impl super::Ir {
    /// Gives each op and argument that has no location its place in the file, as MLIR's parser does.
    pub fn locate_in_source(&mut self, file: &str, place: &dyn Fn(u32) -> (u32, u32)) {
        let file = Attr::string(file);
        let point = |start| Attr::location(Location::File { file, start, end: start });
        let is_done = |&op: &super::Op| self.location(op).is_some() && self.regions(op).is_empty();
        for op in self.walk(self.root()).filter(|op| !is_done(op)).collect::<Vec<_>>() {
            let written = std::iter::once(op).chain(self.ancestors(op)).find_map(|op| self.offset(op));
            let location = self.location(op).unwrap_or_else(|| point(written.map_or((0, 0), place)));
            self.set_location(op, location);
            let blocks = self.regions(op).iter().flat_map(|&region| self.blocks(region));
            for argument in blocks.flat_map(|block| self.arguments(block)).copied().collect::<Vec<_>>() {
                let own = self.argument_location(argument).or_else(|| Some(point(place(self.name_offset(argument)?))));
                self.set_argument_location(argument, own.unwrap_or(location));
            }
        }
    }
}
