//! The session as a link or a file.

use super::document::Document;
use super::protocol::{InputFile, Position, Response, SliceView, Target, TimelineKind, ViewOptions, ViewState};
use super::scene::Side;
use super::session::Session;
use crate::diff::compare;
use crate::snapshot::html::single_file;
use crate::snapshot::{LONGEST_URL, MAX_LINK_BYTES};
use std::sync::Arc;

impl Session {
    pub(super) fn link(&self) -> Response {
        // A large log is refused before it is copied.
        let link = (self.document.text.len() <= MAX_LINK_BYTES).then(|| self.document.snapshot(&self.view).to_link());
        link.and_then(Result::ok).filter(|link| link.len() <= LONGEST_URL).map_or(Response::TooLarge, Response::Text)
    }

    pub(super) fn snapshot_file(&self) -> Vec<u8> {
        self.document.snapshot(&self.view).to_file()
    }

    pub(super) fn html_file(&self, site: &[InputFile]) -> Vec<u8> {
        let name = Some(&*self.document.name).filter(|name| !name.is_empty()).unwrap_or("input");
        single_file(name, &self.snapshot_file(), site.iter().map(|file| (&*file.name, &*file.bytes))).into_bytes()
    }

    /// Just what is in sight: the two sides of the diff as two files, or else the one module.
    pub(super) fn step_alone(&self) -> Self {
        let text = |side: &Side| match self.source.kind() {
            TimelineKind::Pipeline => Arc::new(self.text_of(side)),
            _ => side.ir.source().clone(),
        };
        let after = (format!("step-{}.mlir", self.view.position.step), text(&self.scene.after));
        let ((name, text), against) = match &self.scene.before {
            Some(before) => (("before.mlir".to_owned(), text(before)), Some(after)),
            None => (after, None),
        };
        let view = ViewState {
            position: Position { step: against.is_some().into(), rewrite: None },
            top: self.view.top,
            search: self.view.search.clone(),
            query: self.view.query.clone(),
            options: ViewOptions { step_filter: String::new(), ..self.view.options.clone() },
            ..ViewState::default()
        };
        let mut alone = Self::new(Document { name, text, against, ..Document::default() }, view, None, &mut |_| {});
        self.carry_marks_to(&mut alone);
        alone
    }

    /// Reading the printed text gives everything another id.
    fn carry_marks_to(&self, other: &mut Self) {
        let mut diffs = [None, None];
        let mut carry = |target: Target| {
            let (from, entity) = self.scene.locate(target)?;
            let to = if from.is_old { other.scene.old_lens() } else { other.scene.lens() };
            let diff = diffs[usize::from(from.is_old)].get_or_insert_with(|| compare(&from, &to));
            Some(to.target(entity.counterpart(&from, &to, diff)?))
        };
        other.view.selection = self.shown_selection.and_then(&mut carry);
        other.view.pins = self.shown_pins.iter().copied().filter_map(&mut carry).collect();
        other.view.slice = self.view.slice.and_then(|slice| Some(SliceView { root: carry(slice.root)?, ..slice }));
    }
}
