//! How large a type or attribute is once written out. Parts are shared, so a few aliases can
//! stand for an enormous tree; each interned entry knows its extent without a walk.

#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub depth: u32,
    /// Roughly the length of its text.
    pub bytes: u64,
}

impl Extent {
    /// An item that holds `bytes` of its own, around `parts`.
    pub(super) fn around(bytes: usize, parts: impl IntoIterator<Item = Extent>) -> Self {
        parts.into_iter().fold(Self::leaf(bytes), |whole, part| Self {
            depth: whole.depth.max(part.depth.saturating_add(1)),
            bytes: whole.bytes.saturating_add(part.bytes),
        })
    }

    pub(super) const fn leaf(bytes: usize) -> Self {
        Self { depth: 1, bytes: bytes as u64 + 4 }
    }
}

/// An interned value with its extent.
pub(super) struct Measured<T> {
    pub value: T,
    pub extent: Extent,
}
