//! How large a type or attribute is once written out. Parts are shared, so a few aliases can
//! stand for an enormous tree; each interned entry knows its extent without a walk.

#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub depth: u32,
    /// Roughly the length of its text.
    pub bytes: u64,
}

impl Extent {
    /// That of the whole, with one more part.
    pub(super) fn around(self, part: Self) -> Self {
        Self { depth: self.depth.max(part.depth.saturating_add(1)), bytes: self.bytes.saturating_add(part.bytes) }
    }

    pub(super) const fn leaf(bytes: usize) -> Self {
        Self { depth: 1, bytes: bytes as u64 + 4 }
    }
}

/// An interned value with its extent, whose fields are spelled out so that the serial number takes no room.
pub(super) struct Measured<T> {
    pub value: T,
    pub serial: u32,
    depth: u32,
    bytes: u64,
}

impl<T> Measured<T> {
    pub const fn new(Extent { depth, bytes }: Extent, value: T, serial: u32) -> Self {
        Self { value, serial, depth, bytes }
    }

    pub fn extent(&self) -> Extent {
        Extent { depth: self.depth, bytes: self.bytes }
    }
}
