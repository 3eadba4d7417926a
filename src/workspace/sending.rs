//! The session as a link or a file.

use super::document::Document;
use super::protocol::{InputFile, Position, Response, SliceView, Target, TimelineKind, ViewOptions, ViewState};
use super::scene::Side;
use super::selection::Selection;
use super::session::Session;
use crate::diff::compare;
use crate::snapshot::html::single_file;
use crate::snapshot::{LONGEST_URL, MAX_LINK_BYTES, Snapshot};
use std::sync::Arc;

impl Session {
    fn snapshot(&self) -> Snapshot {
        let unanswered = self.unanswered();
        let sent = unanswered.as_ref().unwrap_or(self);
        let sources = if self.viewport.options.source.is_shared { self.document.sources.to_vec() } else { Vec::new() };
        Snapshot { sources, ..sent.document.snapshot(sent.frame().view_json()) }
    }

    pub(super) fn link(&self) -> Response {
        // A large log is refused before it is copied.
        let link = (self.document.text.len() <= MAX_LINK_BYTES).then(|| self.snapshot().to_link());
        link.and_then(Result::ok).filter(|link| link.len() <= LONGEST_URL).map_or(Response::TooLarge, Response::Text)
    }

    pub(super) fn snapshot_file(&self) -> Vec<u8> {
        self.snapshot().to_file()
    }

    pub(super) fn html_file(&self, site: &[InputFile]) -> Vec<u8> {
        let name = Some(&*self.document.name).filter(|name| !name.is_empty()).unwrap_or("input");
        single_file(name, &self.snapshot_file(), site.iter().map(|file| (&*file.name, &*file.bytes))).into_bytes()
    }

    /// Just what is in sight: the two sides of the diff as two files, or else the one module.
    pub(super) fn step_alone(&self) -> Self {
        let text = |side: &Side| match self.timeline.source.kind() {
            TimelineKind::Pipeline => Arc::new(self.text_of(side)),
            _ => side.ir.source().clone(),
        };
        let after = (format!("step-{}.mlir", self.timeline.position().step), text(&self.timeline.scene.after));
        let ((name, text), against) = match &self.timeline.scene.before {
            Some(before) => (("before.mlir".to_owned(), text(before)), Some(after)),
            None => (after, None),
        };
        let view = ViewState {
            position: Position { step: against.is_some().into(), rewrite: None },
            top: self.viewport.top,
            search: self.search.text.clone(),
            query: self.query.clone(),
            options: ViewOptions { step_filter: String::new(), ..self.viewport.options.clone() },
            ..ViewState::default()
        };
        let document = Document { name, text, against, sources: self.document.sources.clone(), ..Document::default() };
        let mut alone = Self::new(document, view, None, &mut |_| {});
        self.carry_marks_to(&mut alone);
        alone
    }

    /// Reading the printed text gives everything another id.
    fn carry_marks_to(&self, other: &mut Self) {
        let mut diffs = [None, None];
        let mut carry = |target: Target| {
            let (from, entity) = self.timeline.scene.locate(target)?;
            let to = if from.is_old { other.timeline.scene.old_lens() } else { other.timeline.scene.lens() };
            let diff = diffs[usize::from(from.is_old)].get_or_insert_with(|| compare(&from, &to));
            Some(to.target(entity.counterpart(&from, &to, diff)?))
        };
        let mut carry = |target| carry(self.timeline.follow(target));
        let Selection { current, pins, slice, .. } = &self.selection;
        let (current, pins) = (current.and_then(&mut carry), pins.iter().copied().filter_map(&mut carry).collect());
        let slice = slice.and_then(|slice| Some(SliceView { root: carry(slice.root)?, ..slice }));
        other.selection = Selection::new(current, pins, slice);
    }
}
