//! The user's own dialects. One that is loaded serves the open document and all that are opened after it.

use super::Store;
use super::keeping::Keeping;
use super::queue::Job;
use crate::ui::browser::dom;
use crate::ui::browser::files::NamedBlob;
use crate::workspace::protocol::{InputFile, Request, Response, Tone};
use std::rc::Rc;

/// Those that `opscope --dialect` serves with the page.
pub(super) fn served_tables() -> Vec<String> {
    dom::meta("opscope-dialects", "content")
        .unwrap_or_default()
        .split_terminator("\n\n")
        .map(|it| it.to_owned() + "\n")
        .collect()
}

impl Store {
    /// The tables, and then the loaded ones, which win where they differ.
    pub(super) fn with_loaded_dialects(&self, tables: &[String]) -> Vec<String> {
        let loaded = self.0.loaded_dialects.borrow();
        tables.iter().filter(|table| !loaded.contains(table)).chain(loaded.iter()).cloned().collect()
    }

    /// Loads the files that define dialects, and opens the others.
    pub fn open_files(&self, files: Vec<NamedBlob>) {
        let may_define = |file: &NamedBlob| [".json", ".json.gz", ".td"].iter().any(|end| file.name.ends_with(end));
        let (candidates, mut inputs): (Vec<_>, Vec<_>) = files.into_iter().partition(may_define);
        if candidates.is_empty() {
            return self.open_inputs(inputs);
        }
        let names = candidates.iter().map(|file| InputFile { name: file.name.clone(), bytes: Vec::new() }).collect();
        let blobs = candidates.iter().map(|file| file.blob.clone()).collect();
        let mut job = Job::new(Request::ImportDialects(names), move |store, _, response| {
            let Response::Dialects(imported) = response else { return };
            let is_input = |(index, _): &(usize, NamedBlob)| imported.other_files.contains(&(*index as u32));
            inputs.extend(candidates.into_iter().enumerate().filter(is_input).map(|(_, file)| file));
            let has_dialects = !imported.tables.is_empty();
            let mut loaded = store.0.loaded_dialects.take();
            loaded.retain(|table| !imported.tables.contains(table));
            store.0.loaded_dialects.replace([loaded, imported.tables].concat());
            if inputs.is_empty() {
                store.apply_loaded_dialects();
            }
            store.open_inputs(inputs);
            if has_dialects {
                store.update(|state| state.notify(Tone::Plain, &imported.notice));
            }
        });
        job.blobs = blobs;
        self.enqueue(job);
    }

    fn apply_loaded_dialects(&self) {
        self.flush_editor();
        let Some(mut open) = self.state().document.clone() else { return };
        let document = Rc::make_mut(&mut open);
        document.content.dialects = self.with_loaded_dialects(&document.content.dialects);
        document.summary.place = self.place();
        self.keep(open.clone(), Keeping::Optional);
        self.read_again(open, |_| {});
    }
}
