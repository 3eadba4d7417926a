//! An op that hands values to functions or regions: a loop, a conditional or a call.

use crate::analysis::callee_reference;
use crate::dialects::tf;
use crate::ir::{Block, Ir, Op, SymbolTables, View};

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
        let regions = || ir.regions(op).iter().map(|&region| ir.entry_block(region));
        let (shape, functions) = match ir.name(op) {
            tf::WhileRegion::NAME => {
                return Some(Self { op, shape: Shape::Loop, bodies: regions().rev().collect::<Option<_>>()? });
            }
            tf::IfRegion::NAME | tf::CaseRegion::NAME => {
                return Some(Self { op, shape: Shape::Branch, bodies: regions().collect::<Option<_>>()? });
            }
            tf::While::NAME => (Shape::Loop, vec![tf::While::wrap(op).body(ir)?, tf::While::wrap(op).cond(ir)?]),
            tf::If::NAME => (Shape::Branch, vec![tf::If::wrap(op).then_branch(ir)?, tf::If::wrap(op).else_branch(ir)?]),
            tf::Case::NAME => (Shape::Branch, tf::Case::wrap(op).branches(ir)?.to_vec()),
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

/// Whether the op is of a kind that `Site::of` accepts.
pub fn is_site(ir: &Ir, op: Op) -> bool {
    tf::Loop::is(ir, op) || tf::Branch::is(ir, op) || tf::BranchRegion::is(ir, op) || callee_reference(ir, op).is_some()
}

pub fn is_identity(ir: &Ir, op: Op) -> bool {
    tf::AnyIdentity::is(ir, op) && ir.operand_count(op) == ir.result_count(op)
}
