//! Keeps one copy of each constant, at the start of the outermost region that its users can see.

use crate::ir::{Attr, Evidence, Ir, Op, PassResult, Reason, Region, Trait, Type};
use crate::rewrite::{At, NewOp, Rewriter};
use rustc_hash::FxHashMap;

static MERGED: Reason = Reason::new("constant-merged", "{0} is the same constant as {1}");
static HOISTED: Reason =
    Reason::new("constant-hoisted", "the constant {0} moves to the start of {1}, where all can share it");

/// The op that stands for a constant that an op of this dialect folded to.
pub fn materialize(ir: &Ir, dialect: &str, value: Attr, ty: Type) -> Option<NewOp> {
    Some(NewOp::new(ir.registry().constant_op(dialect, value, ty)?).attr("value", value).results([ty]))
}

/// Where the constants that are used in `region` belong; at the furthest, directly inside `root`.
pub fn constant_region(ir: &Ir, root: Op, mut region: Region) -> Region {
    while let Some(op) = ir.region_op(region).filter(|&op| op != root)
        && !ir.might_have_trait(op, Trait::IsolatedFromAbove)
        && !ir.has_trait(op, Trait::KeepsConstants)
        && let Some(outer) = ir.parent_region(op)
    {
        region = outer;
    }
    region
}

pub(super) struct ConstantPool {
    scope: Region,
    known: FxHashMap<Key, Op>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    region: Region,
    dialect: &'static str,
    value: Attr,
    ty: Type,
}

impl ConstantPool {
    pub fn new(scope: Region) -> Self {
        Self { scope, known: FxHashMap::default() }
    }

    /// False if the constant was a repeat, and is gone.
    pub fn admit(&mut self, rw: &mut Rewriter, op: Op) -> PassResult<bool> {
        let Some(key) = self.key(rw, op) else { return Ok(true) };
        if let Some(&first) = self.known.get(&key) {
            return rw.rewrite(MERGED.of((op, first)), |edit| edit.replace_op_with(op, first)).map(|()| false);
        }
        if let (Some(entry), Some(owner)) = (rw.entry_block(key.region), rw.region_op(key.region)) {
            let is_pooled = |other| self.key(rw, other).is_some_and(|key| self.known.get(&key) == Some(&other));
            if rw.parent_block(op) != Some(entry) || !rw.previous_op(op).is_none_or(is_pooled) {
                let why = HOISTED.of((op, owner)).seeing(Evidence::ParentRegionOfOp(op));
                rw.rewrite(why, |edit| edit.move_op(op, At::Start(entry)))?;
            }
        }
        self.known.insert(key, op);
        Ok(true)
    }

    fn key(&self, ir: &Ir, op: Op) -> Option<Key> {
        let result = ir.results(op).next()?;
        if !ir.has_trait(op, Trait::ConstantLike) {
            return None;
        }
        // Even one that no fold can read, such as `llvm.mlir.constant(1 : index) : i64`, is shared.
        let value = ir.attr(op, "value")?;
        let region = constant_region(ir, ir.region_op(self.scope)?, ir.parent_region(op)?);
        Some(Key { region, dialect: ir.dialect(op), value, ty: ir.ty(result) })
    }
}
