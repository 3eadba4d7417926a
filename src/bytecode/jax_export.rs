//! Finds the module in what JAX's `Exported.serialize()` writes: a FlatBuffer, one field of whose root table holds it.

use super::MAGIC;
use std::ops::Range;

/// Where a table's list of field offsets has that of `mlir_module_serialized`.
const MODULE_SLOT: usize = 30;

/// The range is cut short if the file is, so that the error is about the bytecode.
pub fn find_module(bytes: &[u8]) -> Option<Range<usize>> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let half = |at: usize| Some(usize::from(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?)));
    let table = word(0)? as usize;
    let slots = table.checked_add_signed((word(table)? as i32 as isize).checked_neg()?)?;
    if half(slots)? < MODULE_SLOT + 2 {
        return None;
    }
    let field = table + half(slots + MODULE_SLOT)?;
    let vector = field.checked_add(word(field)? as usize)?;
    let (len, start) = (word(vector)? as usize, vector + 4);
    bytes[start..].starts_with(MAGIC).then(|| start..bytes.len().min(start.saturating_add(len)))
}
