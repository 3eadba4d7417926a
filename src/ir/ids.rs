//! Four-byte names for the parts of a module.
//!
//! Nothing is ever removed from the slotmaps, so that an id outlives its op and history can name it.
//! Every slot therefore stays at version 1, and a key needs only its index.

use slotmap::{Key, KeyData};
use std::num::NonZeroU32;

macro_rules! define_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl $name {
            /// The id with this `number`; it may name nothing.
            #[inline]
            pub fn from_number(number: u32) -> Self {
                Self(NonZeroU32::new(number).unwrap_or(NonZeroU32::MAX))
            }

            /// Counts from 1 in order of creation, alike on every platform.
            #[inline]
            pub fn number(self) -> u32 {
                self.0.get()
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self(NonZeroU32::MAX)
            }
        }

        impl From<KeyData> for $name {
            #[inline]
            fn from(key: KeyData) -> Self {
                Self::from_number(key.as_ffi() as u32)
            }
        }

        // SAFETY: `data` returns the key that `from` was given, as every version is 1.
        unsafe impl Key for $name {
            #[inline]
            fn data(&self) -> KeyData {
                KeyData::from_ffi(1 << 32 | u64::from(self.number()))
            }
        }
    };
}

define_id!(Op);
define_id!(
    /// An op's result or a block's argument.
    Value
);
define_id!(Block);
define_id!(Region);

/// One operand of one op: MLIR's `OpOperand`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use(NonZeroU32);

impl Use {
    #[inline]
    pub(super) fn at_index(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index))
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A run of entries in one of the module's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Span {
    #[inline]
    pub(super) fn range(self) -> std::ops::Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }

    #[inline]
    pub(super) fn part(self, range: std::ops::Range<usize>) -> Self {
        Self { start: self.start + range.start as u32, len: range.len() as u32 }
    }

    #[inline]
    pub(super) fn uses(self) -> impl DoubleEndedIterator<Item = Use> + ExactSizeIterator + Clone {
        (self.start..self.start + self.len).map(Use::at_index)
    }
}
