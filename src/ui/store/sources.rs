//! Tells source files from inputs, and adds them to the open document.

use std::rc::Rc;

use super::Store;
use super::keeping::Keeping;
use super::opening::Opening;
use super::queue::Job;
use crate::snapshot::{Source, merge_sources};
use crate::ui::browser::files::NamedBlob;
use crate::ui::browser::{dom, network};
use crate::workspace::protocol::{InputFile, Panel, Request, Response, Tone};

/// These open as inputs even if a location names them, as it names the file that `mlir-opt` read.
const INPUT_ENDINGS: [&str; 8] = ["mlir", "mlirbc", "log", "gz", "tar", "opscope", "ttir", "ttgir"];
/// These never open as inputs. Any other file is source only if a location names it.
const SOURCE_ENDINGS: [&str; 10] = ["py", "ipynb", "c", "cc", "cpp", "cu", "h", "f90", "jl", "rs"];

fn has_ending(file: &NamedBlob, endings: &[&str]) -> bool {
    file.name.rsplit_once('.').is_some_and(|(_, ending)| endings.contains(&ending))
}

/// Those of `opscope FILE --source DIR`.
pub(super) async fn served_sources() -> Vec<Source> {
    let fetched = async {
        let json = network::fetch_text(&dom::meta("opscope-sources", "content")?).await?;
        serde_wasm_bindgen::from_value(js_sys::JSON::parse(&json).ok()?).ok()
    };
    fetched.await.unwrap_or_default()
}

impl Store {
    /// Files that come with an input are its source. Those that come alone, and any folder, are first offered to the
    /// open document.
    pub(super) fn open_inputs(&self, files: Vec<NamedBlob>) {
        if let [only] = &files[..]
            && has_ending(only, &["pdll"])
        {
            return self.open_patterns(only.clone());
        }
        let is_folder = files.iter().any(|file| file.name.contains('/'));
        // A project's folder has text files that are no logs.
        let is_input =
            |file: &NamedBlob| has_ending(file, &INPUT_ENDINGS) || (!is_folder && has_ending(file, &["txt"]));
        let (inputs, others): (Vec<_>, Vec<_>) = files.iter().cloned().partition(is_input);
        let has_source = others.iter().any(|file| has_ending(file, &SOURCE_ENDINGS));
        let (is_offered, offered) = (!others.is_empty() && (is_folder || inputs.is_empty()), others.clone());
        let open = move |store: &Store, cause: String| match (has_source, inputs.is_empty()) {
            (true, true) => store.refuse_sources(cause),
            (true, false) => {
                store.open(Opening::of_files(inputs));
                store.add_sources(others, move |store, cause| {
                    if !is_folder {
                        store.refuse_sources(cause);
                    }
                });
            }
            (false, _) if files.is_empty() => {}
            (false, _) => store.open(Opening::of_files(files)),
        };
        if is_offered { self.add_sources(offered, open) } else { open(self, String::new()) }
    }

    pub fn refuse_sources(&self, cause: String) {
        self.update(|state| state.notify(Tone::Warning, &cause));
    }

    /// Only the files that a location names are read. `otherwise` gets the cause, if there are none.
    pub fn add_sources(&self, files: Vec<NamedBlob>, otherwise: impl FnOnce(&Store, String) + 'static) {
        let names = files.iter().map(|file| file.name.clone()).collect();
        self.ask(Request::SourcePaths(names), move |store, response| {
            let Response::SourcePaths(found) = response else { return };
            let (mut named, mut blobs, mut causes) = (Vec::new(), Vec::new(), Vec::new());
            for (file, paths) in files.iter().zip(found) {
                match paths {
                    Ok(paths) => {
                        blobs.extend(paths.iter().map(|_| file.blob.clone()));
                        named.extend(paths.into_iter().map(|name| InputFile { name, bytes: Vec::new() }));
                    }
                    Err(_) if file.name.contains('/') && !has_ending(file, &SOURCE_ENDINGS) => {}
                    Err(cause) => causes.push(cause),
                }
            }
            if named.is_empty() {
                return otherwise(store, causes.into_iter().next().unwrap_or_default());
            }
            // Most files of a folder are not meant.
            let left_out = causes.pop().filter(|_| !files[0].name.contains('/'));
            let mut job = Job::new(Request::ReadSources(named), move |store, _, response| {
                if let Response::Sources(sources) = response {
                    store.attach_sources(sources);
                    left_out.into_iter().for_each(|cause| store.refuse_sources(cause));
                }
            });
            job.blobs = blobs;
            store.enqueue_first(job);
        });
    }

    fn attach_sources(&self, sources: Vec<Source>) {
        self.flush_editor();
        let Some(mut open) = self.state().document.clone() else { return };
        let document = Rc::make_mut(&mut open);
        merge_sources(&mut document.content.sources, sources);
        document.summary.bytes = document.content.bytes();
        document.summary.place = self.place();
        self.keep(open.clone(), Keeping::Needed);
        if self.is_leaving() {
            return;
        }
        self.read_again(open, |store| {
            // Leave to share the earlier files does not cover these.
            store.set_options(|options| (options.panel, options.source.is_shared) = (Panel::Source, false));
        });
    }
}
