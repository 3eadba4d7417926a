//! These passes find ops by name, and rely on the verifier for their operands and regions.

use crate::ir::{Ir, Op, PassResult};

/// An op whose text does not match its table entry is read as an unknown op, which nothing verifies.
pub fn require_known_syntax(ir: &Ir, root: Op) -> PassResult {
    let is_misspelled = |&op: &Op| {
        ir.kept_text(op).is_some()
            && matches!(ir.dialect(op), "tf" | "tf_device")
            && ir.registry().resolve(ir.name(op)).def().is_some()
    };
    let cause = "is not written in its own syntax, so the pass cannot tell what its operands mean";
    ir.walk(root).find(is_misspelled).map_or(Ok(()), |op| Err(ir.op_error(op, cause)))
}
