//! Spares the verifier from checking an op against its table entry when one just like it has passed.

use super::verify_def::{verify_before_contents, verify_place, verify_region_shapes};
use crate::ir::{Dict, Ir, Op, OpDef, OpName, PassResult, Type};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const MAX_TYPES: usize = 4;

/// All that a table entry looks at in an op, but for its place and the blocks of its regions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Signature {
    name: OpName,
    attrs: Dict,
    /// Of operands, successors and regions.
    counts: [u32; 3],
    /// Of the operands, then of the results.
    types: [Option<Type>; MAX_TYPES],
}

impl Signature {
    #[inline]
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let (operands, results) = (ir.operands(op), ir.results(op));
        let operand_count = operands.len();
        if operand_count + results.len() > MAX_TYPES {
            return None;
        }
        let mut types = [None; MAX_TYPES];
        operands.enumerate().for_each(|(index, value)| types[index] = Some(ir.ty(value)));
        results.enumerate().for_each(|(index, value)| types[operand_count + index] = Some(ir.ty(value)));
        let counts = [operand_count as u32, ir.successor_count(op) as u32, ir.regions(op).len() as u32];
        Some(Self { name: ir.op_name(op), attrs: ir.attrs(op), counts, types })
    }
}

/// A cache in which a signature takes the place of any other with its hash. Its length is a power of two.
pub struct VerifiedSignatures(Vec<Option<Signature>>);

impl VerifiedSignatures {
    pub fn new(ir: &Ir) -> Self {
        Self(vec![None; ir.op_count().min(4096).next_power_of_two()])
    }

    #[inline]
    pub fn verify_before_contents(&mut self, ir: &Ir, op: Op, def: &OpDef) -> PassResult {
        let Some(signature) = Signature::of(ir, op) else { return verify_before_contents(ir, op, def) };
        let slot = FxBuildHasher.hash_one(signature) as usize & (self.0.len() - 1);
        if self.0[slot] == Some(signature) {
            verify_place(ir, op, def)?;
            return if ir.regions(op).is_empty() { Ok(()) } else { verify_region_shapes(ir, op, def) };
        }
        verify_before_contents(ir, op, def)?;
        self.0[slot] = Some(signature);
        Ok(())
    }
}
