//! An op that hands values to functions or regions: a loop, a conditional or a call.

use crate::analysis::callee_reference;
use crate::ir::{Attr, Block, Ir, Op, SymbolTables};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Loop,
    Branch,
    Call,
}

#[derive(Clone)]
pub struct Site {
    pub op: Op,
    pub shape: Shape,
    /// The entry blocks of its functions or regions. A loop's body comes before its condition.
    pub bodies: Vec<Block>,
}

impl Site {
    /// `None` also if one of its functions has no body here.
    pub fn of(ir: &Ir, tables: &mut SymbolTables, op: Op) -> Option<Self> {
        ir.def(op)?;
        let named = |names: &[&str]| names.iter().map(|name| ir.attr(op, name)).collect::<Option<Vec<Attr>>>();
        let regions = || ir.regions(op).iter().map(|&region| ir.entry_block(region));
        let (shape, functions) = match ir.name(op) {
            "tf.WhileRegion" => {
                return Some(Self { op, shape: Shape::Loop, bodies: regions().rev().collect::<Option<_>>()? });
            }
            "tf.IfRegion" | "tf.CaseRegion" => {
                return Some(Self { op, shape: Shape::Branch, bodies: regions().collect::<Option<_>>()? });
            }
            "tf.While" => (Shape::Loop, named(&["body", "cond"])?),
            "tf.If" => (Shape::Branch, named(&["then_branch", "else_branch"])?),
            "tf.Case" => (Shape::Branch, ir.attr(op, "branches")?.as_array()?.to_vec()),
            _ => (Shape::Call, vec![callee_reference(ir, op)?]),
        };
        let bodies = functions.into_iter().map(|function| ir.body(tables.resolve(ir, op, function)?));
        Some(Self { op, shape, bodies: bodies.collect::<Option<_>>()? })
    }

    pub fn has_regions(&self, ir: &Ir) -> bool {
        !ir.regions(self.op).is_empty()
    }

    /// How many operands come before those that are handed on.
    pub fn first_passed(&self) -> usize {
        usize::from(self.shape == Shape::Branch)
    }

    /// The bodies whose results become the op's.
    pub fn result_bodies(&self) -> &[Block] {
        if self.shape == Shape::Loop { &self.bodies[..1] } else { &self.bodies }
    }
}

pub fn is_identity(ir: &Ir, op: Op) -> bool {
    matches!(ir.name(op), "tf.Identity" | "tf.IdentityN") && ir.operand_count(op) == ir.result_count(op)
}
