//! The source beside the IR: which ops a line made, and which line made an op.
//!
//! A line has every op whose call stack passes through it, so the line that calls a layer has all of that layer's ops.

mod files;
mod listing;
mod location;
mod pane;

pub use files::{read_sources, source_paths};
pub use listing::Listing;
pub use pane::LineCounts;

use super::Session;
use super::protocol::{Direction, Landmark, Panel, SourceOptions};
use super::scene::{Element, Entity, Lens};
use crate::ir::Op;

/// Those that have text of their own.
fn shown_ops(lens: Lens<'_>) -> impl Iterator<Item = Op> + '_ {
    let side = lens.side;
    side.ir.walk(side.ir.root()).skip(1).filter(move |&op| side.rows.height(Element::Op(op)) > 0)
}

fn is_from_line(lens: Lens, op: Op, file: &str, line: u32) -> bool {
    lens.side.source_lines().frames(&lens, op).iter().any(|frame| frame.line == line && frame.file == file)
}

/// In text order.
pub fn ops_of_line(lens: Lens, file: &str, line: u32) -> Vec<Op> {
    shown_ops(lens).filter(|&op| is_from_line(lens, op, file, line)).collect()
}

impl Session {
    /// The op that the selection is or belongs to.
    fn selected_op(&self) -> Option<(Lens<'_>, Op)> {
        let (lens, entity) = self.timeline.scene.locate(self.timeline.follow(self.selection.current?))?;
        match entity {
            Entity::Op(op) | Entity::Symbol(op) => Some((lens, op)),
            Entity::Value(value) => Some((lens, lens.defining_op(value)?)),
            _ => None,
        }
    }

    fn is_selection_from_picked_line(&self) -> bool {
        let SourceOptions { file, line, .. } = &self.viewport.options.source;
        line.is_some_and(|line| self.selected_op().is_some_and(|(lens, op)| is_from_line(lens, op, file, line)))
    }

    /// A selection among the line's ops stays, so that its call stack can be walked.
    pub(super) fn mark_source_line(&mut self, file: String, line: u32) {
        let options = &mut self.viewport.options;
        if self.document.source(&file).is_some() {
            options.panel = Panel::Source;
        }
        (options.source.file, options.source.line) = (file, Some(line));
        if !self.is_selection_from_picked_line() {
            self.selection.select(None);
            self.viewport.last_jump = None;
            self.jump(Landmark::Mark, Direction::Forward);
        }
    }

    /// The picked line stays while the user goes through its ops.
    pub(super) fn follow_selection_in_source(&mut self) {
        if !self.is_selection_from_picked_line() {
            let source = &mut self.viewport.options.source;
            source.line = None;
            if self.selection.current.is_some() {
                source.file.clear();
            }
        }
    }
}
