//! Opens a view of the first release, which holds ids, rewrite numbers and rows as that release counted them.
//!
//! It knew fewer ops. An op that is known now may bring implicit ops, which take ids, and lets passes make more
//! rewrites. So the document is read and run once more with only the ops of that release known. There the numbers
//! mean what they meant, and can be turned into a record of today's format.

use super::{EarlierTexts, ViewRecord};
use crate::dialects::REGISTRY;
use crate::ir::{Context, Ir, Op};
use crate::workspace::Session;
use crate::workspace::document::Document;
use crate::workspace::protocol::{Progress, ViewState};

/// A dialect on each line, then its ops; or `*` for one whose table is as it was.
const RELEASE_1_OPS: &str = include_str!("release-1-ops.txt");

fn was_known(name: &str) -> bool {
    let Some((dialect, op)) = name.split_once('.') else { return false };
    let ops = RELEASE_1_OPS.lines().find_map(|line| line.strip_prefix(dialect)?.strip_prefix(": "));
    ops.is_some_and(|ops| ops == "*" || ops.split(' ').any(|listed| listed == op))
}

/// Whether the module holds, or has held, an op that release 1 did not know.
fn has_newly_known_op(ir: &Ir) -> bool {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut ops = (1..=ir.op_count() as u32).map(Op::from_number).filter(|&op| seen.insert(ir.op_name(op)));
    // An op whose syntax is inferred has no definition at hand, but passes see its traits.
    ops.any(|op| !was_known(ir.written_name(op)) && ir.registry().resolve(ir.written_name(op)).def().is_some())
}

fn has_numbers(view: &ViewState) -> bool {
    let ViewState { position, top, selection, pins, folds, slice, .. } = view;
    position.rewrite > Some(0) || *top > 0 || selection.is_some() || slice.is_some() || pins.len() + folds.len() > 0
}

pub fn open(document: Document, view: ViewState, report: &mut dyn FnMut(Progress)) -> Session {
    let mut session = Session::new(document, view.clone(), None, report);
    let scene = &session.timeline.scene;
    if has_numbers(&view) && scene.before.iter().chain([&scene.after]).any(|side| has_newly_known_op(&side.ir)) {
        let record = record_as_release_1(&session.document, view, report);
        session.restore(record, &EarlierTexts::default());
    }
    session
}

fn record_as_release_1(document: &Document, view: ViewState, report: &mut dyn FnMut(Progress)) -> ViewRecord {
    // SAFETY: the session ends within the context, and a record is plain strings and numbers.
    let context = unsafe { Context::new() };
    context.enter(|| {
        REGISTRY.know_only(was_known);
        Session::new(document.clone(), view, None, report).frame().record()
    })
}
