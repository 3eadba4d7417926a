//! Loads and stores, but for the transfers.

use super::views::*;
use super::{checked, require_result, require_same_elements, sizes};
use crate::ir::*;

pub static OPS: &[OpDef] = &[
    checked(Load::NAME, verify_load, "Reads a vector from consecutive elements of a buffer."),
    checked(Store::NAME, verify_store, "Writes a vector to consecutive elements of a buffer."),
    checked(MaskedLoad::NAME, verify_masked, "Reads the elements that a mask picks, and takes the rest from a vector."),
    checked(MaskedStore::NAME, verify_masked, "Writes the elements that a mask picks."),
    checked(ExpandLoad::NAME, verify_masked, "Reads consecutive elements into the places that a mask picks."),
    checked(CompressStore::NAME, verify_masked, "Writes the elements that a mask picks to consecutive places."),
    checked(Gather::NAME, verify_indexed, "Reads the elements at a vector of offsets."),
    checked(Scatter::NAME, verify_indexed, "Writes elements at a vector of offsets."),
];

pub fn verify_index_count(ir: &Ir, op: Op, base: Type, given: usize) -> PassResult {
    let rank = base.rank().ok_or_else(|| ir.op_error(op, "requires base to be a memref or ranked tensor type"))?;
    ir.require(op, given == rank, format_args!("requires {rank} indices"))
}

fn verify_plain(ir: &Ir, op: Op, base: Value, indices: usize, vector: Value) -> PassResult {
    let (base, vector) = (ir.ty(base), ir.ty(vector));
    if base.element() != Some(vector) {
        require_same_elements(ir, op, base, vector)?;
    }
    verify_index_count(ir, op, base, indices)
}

fn verify_load(ir: &Ir, op: Op) -> PassResult {
    let load = Load::wrap(op);
    verify_plain(ir, op, load.base(ir), load.indices(ir).len(), load.result(ir))
}

fn verify_store(ir: &Ir, op: Op) -> PassResult {
    let store = Store::wrap(op);
    verify_plain(ir, op, store.base(ir), store.indices(ir).len(), store.value_to_store(ir))
}

/// The vector is the one to store, or the one that fills the places that a load leaves out.
fn verify_with_mask(ir: &Ir, op: Op, base: Value, indices: usize, mask: Value, vector: Value) -> PassResult {
    verify_plain(ir, op, base, indices, vector)?;
    ir.require(op, sizes(ir.ty(mask)) == sizes(ir.ty(vector)), "expected the vector's shape to match the mask's")?;
    let loads = ir.result_types(op).any(Type::is_vector);
    if loads { require_result(ir, op, ir.ty(vector)) } else { Ok(()) }
}

fn verify_masked(ir: &Ir, op: Op) -> PassResult {
    let access = MaskedAccess::wrap(op);
    verify_with_mask(ir, op, access.base(ir), access.indices(ir).len(), access.mask(ir), access.vector(ir))
}

fn verify_indexed(ir: &Ir, op: Op) -> PassResult {
    let access = IndexedAccess::wrap(op);
    let are_alike = sizes(ir.ty(access.indices(ir))) == sizes(ir.ty(access.vector(ir)));
    ir.require(op, are_alike, "expected the vector's shape to match that of the indices")?;
    verify_with_mask(ir, op, access.base(ir), access.offsets(ir).len(), access.mask(ir), access.vector(ir))
}
