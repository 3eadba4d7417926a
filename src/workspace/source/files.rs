//! Takes in the user's source files.

use crate::input::{decode_source, named_paths, pair_paths, path_parts, shortened};
use crate::snapshot::Source;
use crate::workspace::Session;
use crate::workspace::protocol::InputFile;

/// For each file, the paths by which the document's locations name it, or a sentence on why there are none.
pub fn source_paths(session: &Session, files: &[String]) -> Vec<Result<Vec<String>, String>> {
    let document = &session.document;
    let named = named_paths(&[document.text.as_str(), document.against.as_ref().map_or("", |against| &against.1)]);
    let chosen = session.viewport.options.source.file.as_str();
    let judge = |(file, paths): (&String, Vec<&str>)| match paths[..] {
        [] if named.is_empty() => Err(format!("{file} was not added as source: no location in the IR names a file.")),
        [] => Err(format!("{file} was not added as source: no location in the IR names it.")),
        [first, ..] if paths.iter().all(|path| path_parts(path) == path_parts(first)) => {
            Ok(paths.iter().map(|&path| path.to_owned()).collect())
        }
        _ if paths.contains(&chosen) => Ok(vec![chosen.to_owned()]),
        _ => Err(format!(
            "{file} could be any of {}. Drop its folder, or first choose one under Tools, Source.",
            shortened(&paths.join(", "), 300)
        )),
    };
    files.iter().zip(pair_paths(files, &named)).map(judge).collect()
}

pub fn read_sources(files: Vec<InputFile>) -> Result<Vec<Source>, String> {
    let read = |InputFile { name, bytes }| match decode_source(bytes) {
        Ok(text) => Ok(Source { name, text }),
        Err(cause) => Err(format!("{name}: {cause}")),
    };
    files.into_iter().map(read).collect()
}
