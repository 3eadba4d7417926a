//! The files in a dropped folder.

use js_sys::{Array, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::files::NamedBlob;

/// All that was dropped, if a folder is among it. The browser tells only while the event lasts.
pub fn dropped_entries(transfer: &DataTransfer) -> Option<Vec<FileSystemEntry>> {
    let items = transfer.items();
    let entry = |index| items.get(index)?.webkit_get_as_entry().ok()?;
    let entries: Vec<FileSystemEntry> = (0..items.length()).filter_map(entry).collect();
    entries.iter().any(FileSystemEntry::is_directory).then_some(entries)
}

pub async fn files_in(mut entries: Vec<FileSystemEntry>) -> Result<Vec<NamedBlob>, JsValue> {
    let mut files = Vec::new();
    while let Some(entry) = entries.pop() {
        if entry.is_file() {
            let source: &FileSystemFileEntry = entry.unchecked_ref();
            let file = Promise::new(&mut |done, failed| source.file_with_callback_and_callback(&done, &failed));
            let name = entry.full_path().trim_start_matches('/').to_owned();
            files.push(NamedBlob { name, blob: JsFuture::from(file).await?.unchecked_into() });
            continue;
        }
        let reader = entry.unchecked_ref::<FileSystemDirectoryEntry>().create_reader();
        // A folder's entries come in batches, until one is empty.
        loop {
            let batch = Promise::new(&mut |done, failed| {
                if let Err(error) = reader.read_entries_with_callback_and_callback(&done, &failed) {
                    drop(failed.call1(&JsValue::NULL, &error));
                }
            });
            let batch: Array = JsFuture::from(batch).await?.unchecked_into();
            if batch.length() == 0 {
                break;
            }
            entries.extend(batch.iter().map(JsCast::unchecked_into));
        }
    }
    Ok(files)
}
