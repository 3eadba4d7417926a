//! What the page shows.

use std::rc::Rc;

use super::Editing;
use crate::ui::documents::Document;
use crate::ui::modes::Mode;
use crate::workspace::protocol::{Hover, Progress, Row, Screen, StoredView, Target, Text, Tone, ViewOptions};

/// Cheap to clone: whatever is large is shared.
#[derive(Clone, Default)]
pub struct State {
    pub document: Option<Rc<Document>>,
    /// The ids of the documents that the browser would not store, or that the user has deleted.
    pub unkept: Vec<String>,
    /// Why changes to the file of `opscope FILE` do not show.
    pub served_trouble: Option<Rc<str>>,
    /// The engine's last screen, less its rows, which scrolling replaces.
    pub screen: Rc<Screen>,
    /// What to keep, and to open the input with again, to get this screen back.
    pub stored_view: StoredView,
    /// As the user last set them, which the screen may not yet show.
    pub options: ViewOptions,
    /// Counts screens, so that lists know when to ask for their items again.
    pub revision: u32,
    /// Counts the inputs opened, edits aside.
    pub openings: u32,
    pub rows: Rc<ShownRows>,
    pub scroll: Option<ScrollRequest>,
    pub hovered: Option<Target>,
    pub hover: Rc<Hover>,
    /// The engine has requests to answer.
    pub working: bool,
    /// A document is on its way from the network or from storage.
    pub fetching: bool,
    /// How many documents are on their way to storage.
    pub saving: u32,
    pub progress: Option<Progress>,
    pub notice: Option<Notice>,
    pub mode: Mode,
    pub playing: bool,
    /// The query box is open, though it may be empty.
    pub querying: bool,
    pub dialog: Option<Dialog>,
    /// The `?src=` that [`Dialog::Source`] asks about.
    pub foreign_source: Option<web_sys::Url>,
    pub editor: Option<Rc<Editing>>,
    /// A line and byte column for the editor to show.
    pub editor_place: Option<(u32, u32)>,
}

#[derive(Default, PartialEq)]
pub struct ShownRows {
    pub total: u32,
    pub start: u32,
    pub items: Vec<Rc<Row>>,
    pub enclosing: Text,
}

impl ShownRows {
    pub fn get(&self, row: u32) -> Option<&Row> {
        self.items.get(row.checked_sub(self.start)? as usize).map(Rc::as_ref)
    }
}

/// Asks a scroller to put a row at its top. `serial` tells one request from the next.
#[derive(Clone, Copy, PartialEq)]
pub struct ScrollRequest {
    pub top: u32,
    pub serial: u32,
}

#[derive(Clone, PartialEq)]
pub struct Notice {
    /// An `Error` or a `Warning` stays until dismissed; anything else fades.
    pub tone: Tone,
    pub text: Rc<str>,
    pub offers: Vec<Offer>,
    /// A link that the browser would not copy.
    pub link: Option<Rc<str>>,
}

/// A button in a notice.
#[derive(Clone, Copy, PartialEq)]
pub enum Offer {
    StepLink,
    Html,
    Snapshot,
    LinkBase,
    Documents,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Dialog {
    Documents,
    Examples,
    Lessons,
    Embed,
    LinkBase,
    Passes,
    RunUntil,
    Keys,
    Source,
}

impl State {
    pub fn is_busy(&self) -> bool {
        self.working || self.fetching || self.saving > 0
    }

    /// Whether it is worth rendering first only what is in sight.
    pub fn is_large(&self) -> bool {
        self.screen.document.bytes > 1 << 20
    }

    pub fn has_input_errors(&self) -> bool {
        self.screen.document.diagnostics.iter().any(|problem| problem.tone == Tone::Error)
    }

    pub fn has_errors(&self) -> bool {
        let refused = self.notice.as_ref().is_some_and(|notice| notice.tone == Tone::Error);
        refused || self.has_input_errors() || self.screen.document.pipeline_error.is_some()
    }

    pub fn notify(&mut self, tone: Tone, text: &str) {
        self.offer(tone, text, &[]);
    }

    pub fn offer(&mut self, tone: Tone, text: &str, offers: &[Offer]) {
        self.notice = Some(Notice { tone, text: text.into(), offers: offers.to_vec(), link: None });
    }

    pub fn scroll_to(&mut self, top: u32) {
        self.scroll = Some(ScrollRequest { top, serial: self.scroll.map_or(0, |last| last.serial + 1) });
    }
}
