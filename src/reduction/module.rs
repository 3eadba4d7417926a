//! The best case as IR: makes cuts in a copy, and says whether that is smaller and still valid.

use super::cutter::{Cut, Cutter};
use super::mend::{Mending, mend};
use super::search::{Case, Cuttable, Search};
use super::sites::{self, Finder};
use crate::analysis::{malformed_ops, verify};
use crate::dialects::read_tolerantly;
use crate::ir::{Attr, Change, Diagnostic, Dict, Ir, Op, OpExtras, Reason};
use crate::rewrite::{Journal, Rewriter};
use crate::syntax::{PrintOptions, print_to_string};

static REDUCED: Reason = Reason::new("reduced", "{0} is cut down");

pub struct Module {
    ir: Ir,
    /// A module that is broken to start with may stay so: that may be what the test is about.
    is_valid: bool,
    options: PrintOptions,
    mending: Mending,
}

/// With the module itself and implicit terminators.
pub fn op_count(module: &str) -> usize {
    size(&read_tolerantly(module.to_owned()).0)[0]
}

/// Ops, blocks and operands, in the order of their weight.
fn size(ir: &Ir) -> [usize; 3] {
    ir.walk(ir.root()).fold([0; 3], |[ops, blocks, operands], op| {
        let own: usize = ir.regions(op).iter().map(|&region| ir.blocks(region).count()).sum();
        [ops + 1, blocks + own, operands + ir.operand_count(op)]
    })
}

impl Module {
    pub fn shrink(search: &mut Search, options: PrintOptions, find: Finder, mending: Mending) {
        if search.is_stopped() {
            return;
        }
        let (ir, diagnostics) = read_tolerantly(search.best().module.clone());
        if mending.guess > 0 && !ir.walk(ir.root()).any(|op| ir.untyped_operand(op).is_some()) {
            return;
        }
        let (sets, is_valid) = (find(&ir), !diagnostics.iter().any(Diagnostic::is_error));
        search.sweep(Self { ir, is_valid, options, mending }, sets);
    }
}

impl Cuttable for Module {
    type Cut = Cut;

    fn cut(&self, best: &Case, cuts: &[Cut]) -> Option<(Self, Case)> {
        let mut ir = self.ir.clone();
        for cut in cuts {
            if let Cut::Attribute(op, name, None) = *cut {
                change_properties(&mut ir, op, |properties| properties.without(name));
            }
        }
        let why = REDUCED.of(ir.root());
        let made = Rewriter::new(&mut ir, &mut Journal::default()).rewrite(why, |edit| {
            Cutter::new(edit).make_all(cuts);
            mend(edit, &self.ir, self.mending)
        });
        made.ok()??;
        return_properties(&mut ir, &self.ir);
        if if self.is_valid { verify(&ir).is_err() } else { !malformed_ops(&ir).is_empty() } {
            return None;
        }
        let text = print_to_string(&ir, self.options);
        let is_smaller = (size(&ir), text.len(), &text) < (size(&self.ir), best.module.len(), &best.module);
        is_smaller.then(|| (Self { ir, ..*self }, best.with_module(text)))
    }

    fn is_open(&self, cut: &Cut) -> bool {
        !self.ir.is_erased(cut.op())
    }

    fn finer(&self, cut: &Cut) -> Vec<Vec<Cut>> {
        if let Cut::Erase(op) = *cut { sites::ops_in(&self.ir, op) } else { Vec::new() }
    }
}

fn change_properties(ir: &mut Ir, op: Op, change: impl FnOnce(Dict) -> Dict) {
    if let Some(properties) = ir.properties(op).and_then(Attr::as_dict).map(change) {
        let properties = (!properties.is_empty()).then(|| Attr::dict(properties));
        ir.set_extras(op, OpExtras { properties, inferred_syntax: None });
    }
}

/// An edit cannot change an unknown op's `<{…}>`, so it sets an attribute of the same name, which is moved there here.
fn return_properties(ir: &mut Ir, before: &Ir) {
    let is_changed = |op: Op| op.number() as usize > before.op_count() || before.attrs(op) != ir.attrs(op);
    for op in Vec::from_iter(ir.walk(ir.root()).filter(|&op| is_changed(op))) {
        let Some(properties) = ir.properties(op).and_then(Attr::as_dict) else { continue };
        let from = ir.attrs(op);
        let (moved, kept): (Vec<_>, Vec<_>) =
            from.entries().iter().copied().partition(|(name, _)| properties.get(name.as_str()).is_some());
        ir.apply(Change::Attrs { op, from, to: Dict::new(kept) });
        change_properties(ir, op, |old| Dict::new(old.entries().iter().copied().chain(moved)));
    }
}
