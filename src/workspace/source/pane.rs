//! What the Source panel shows.

use super::{Listing, shown_ops};
use crate::analysis::source::{StackFrame, all_frames};
use crate::workspace::frame::Frame;
use crate::workspace::phrasing::{counted, grouped};
use crate::workspace::protocol::{Mark, Panel, SourcePane, SourceRow, Window, Windowed};
use std::collections::BTreeMap;
use std::rc::Rc;

const MAX_FILES: usize = 500;
const MAX_ROWS: u32 = 500;
/// The calls of a shared function whose lines are marked for one of its ops.
const MAX_CALLS: usize = 100;

/// By file and line, how many ops have it in their call stack.
pub type LineCounts = BTreeMap<&'static str, BTreeMap<u32, u32>>;

impl Frame<'_> {
    fn line_counts(&self) -> Rc<LineCounts> {
        self.cache.line_counts.get(self.timeline.revision(), || {
            let (lens, mut counts) = (self.scene.lens(), LineCounts::new());
            for op in shown_ops(lens) {
                for frame in lens.side.source_lines().frames(&lens, op).iter() {
                    *counts.entry(frame.file).or_default().entry(frame.line).or_default() += 1;
                }
            }
            counts
        })
    }

    /// The selection's frames, the innermost first. That is `Selected` only if it is the op's one line.
    fn selected_frames(&self) -> Vec<(StackFrame, Mark)> {
        let Some((lens, op)) = self.selected_op() else { return Vec::new() };
        let lines = lens.side.source_lines();
        let own = lines.line(&lens, op).frame();
        let mark =
            |frame| if own.is_some_and(|own| own.is_on_line_of(&frame)) { Mark::Selected } else { Mark::Related };
        let lenders = lines.lenders(&lens, op);
        let locations = lenders.iter().take(MAX_CALLS).filter_map(|&lender| lens.location(lender));
        locations.flat_map(all_frames).map(|frame| (frame, mark(frame))).collect()
    }

    /// The user's choice, or else the selection's innermost file that is at hand, or else the first.
    fn shown_file(&self) -> String {
        let chosen = Some(self.viewport.options.source.file.as_str()).filter(|file| !file.is_empty());
        let selected: Vec<&str> = self.selected_frames().iter().map(|(frame, _)| frame.file).collect();
        let named: Vec<&str> = self.line_counts().keys().copied().collect();
        let file = chosen
            .or_else(|| selected.iter().chain(&named).copied().find(|file| self.document.source(file).is_some()))
            .or_else(|| self.document.sources.first().map(|source| source.name.as_str()))
            .or_else(|| selected.iter().chain(&named).copied().next());
        file.unwrap_or_default().to_owned()
    }

    fn listing(&self, file: &str) -> Rc<Listing> {
        self.cache.listing.get(file.to_owned(), || Listing::new(file, self.document.source(file).unwrap_or_default()))
    }

    pub(in crate::workspace) fn source_pane(&self) -> Option<SourcePane> {
        if self.viewport.options.panel != Panel::Source {
            return None;
        }
        let (counts, file, sources) = (self.line_counts(), self.shown_file(), &self.document.sources);
        let missing = counts.keys().copied().filter(|file| self.document.source(file).is_none()).take(MAX_FILES);
        let files = sources.iter().map(|source| source.name.as_str()).chain(missing).map(str::to_owned).collect();
        let (lines, line_count) = (counts.get(file.as_str()), self.listing(&file).line_count());
        let picked = self.viewport.options.source.line;
        let selected = self.selected_frames().into_iter().find(|(frame, _)| frame.file == file);
        let focus = picked.or(selected.map(|(frame, _)| frame.line)).or_else(|| lines?.keys().next().copied());
        let note = match lines.and_then(|lines| lines.keys().next_back()) {
            _ if counts.is_empty() => "No op here has a source line. Print the IR with locations: \
                --mlir-print-debuginfo, or as_text(debug_info=True) in JAX."
                .to_owned(),
            _ if self.document.source(&file).is_none() => {
                format!("Locations name {file}. Drop it or its folder on the page, or pass --source DIR.")
            }
            Some(&last) if last > line_count => format!(
                "This file has {}, but a location names line {}. It may not be the version that made the IR.",
                counted(line_count as usize, "line"),
                grouped(last as usize)
            ),
            Some(_) => String::new(),
            None => "No op at this step comes from this file.".to_owned(),
        };
        Some(SourcePane { files, at_hand: sources.len() as u32, file, line_count, focus: focus.unwrap_or(1), note })
    }

    pub(in crate::workspace) fn source_rows(&self, window: Window) -> Windowed<SourceRow> {
        let (file, counts, selected) = (self.shown_file(), self.line_counts(), self.selected_frames());
        let (listing, text) = (self.listing(&file), self.document.source(&file).unwrap_or_default());
        let row = |index: u32| {
            let line = index + 1;
            let mark = match selected.iter().find(|(frame, _)| frame.line == line && frame.file == file) {
                _ if self.viewport.options.source.line == Some(line) => Some(Mark::Selected),
                found => found.map(|&(_, mark)| mark),
            };
            let ops = counts.get(file.as_str()).and_then(|lines| lines.get(&line)).copied().unwrap_or(0);
            SourceRow { tokens: listing.tokens(text, index), ops, mark }
        };
        let indices = Window { count: window.count.min(MAX_ROWS), ..window }.indices(listing.line_count());
        Windowed { total: listing.line_count(), start: indices.start, items: indices.map(row).collect() }
    }
}
