//! `--source DIR`: the files under a folder that the input's locations name, and no others.

use super::{Failure, files, report};
use crate::input::{MAX_SOURCE_BYTES, decode_source, named_paths, pair_paths, path_parts};
use crate::snapshot::{Snapshot, Source};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default)]
#[group(skip)]
pub struct SourceFolder {
    /// Show the source beside the IR: those files under this folder that a location names
    #[arg(long, value_name = "DIR", requires = "file", value_parser = real_folder)]
    source: Option<PathBuf>,
}

fn real_folder(text: &str) -> Result<PathBuf, String> {
    let path = Path::new(text).canonicalize().map_err(|error| error.to_string())?;
    if path.is_dir() { Ok(path) } else { Err("it is not a folder".into()) }
}

impl SourceFolder {
    pub fn is_given(&self) -> bool {
        self.source.is_some()
    }

    /// The same as [`Self::read`], and says on standard error what it has found.
    pub fn read_aloud(&self, input: &str) -> Vec<Source> {
        let Some(folder) = &self.source else { return Vec::new() };
        let (sources, notes) = gather(folder, input);
        notes.iter().for_each(report);
        if sources.is_empty() {
            report(format!("warning: no location names a file under {}", folder.display()));
        }
        sources
    }

    /// Each is named as the locations name it.
    pub fn read(&self, input: &str) -> Vec<Source> {
        self.source.as_ref().map(|folder| gather(folder, input).0).unwrap_or_default()
    }
}

/// With a line for the user about each file.
fn gather(folder: &Path, input: &str) -> (Vec<Source>, Vec<String>) {
    let named = match Snapshot::from_file(input) {
        Some(Ok(snapshot)) => named_paths(&[&snapshot.input.text, &snapshot.against.unwrap_or_default().text]),
        _ => named_paths(&[input]),
    };
    let found: BTreeMap<String, PathBuf> = named.iter().flat_map(|path| candidates(folder, path)).collect();
    let (mut sources, mut notes) = (Vec::new(), Vec::new());
    let names: Vec<String> = found.keys().cloned().collect();
    for (file, paths) in found.values().zip(pair_paths(&names, &named)) {
        // Two spellings of one path, such as `m.py` and `./m.py`, are no rivals.
        let is_ambiguous = paths.iter().any(|path| path_parts(path) != path_parts(paths[0]));
        match read_source(file) {
            _ if paths.is_empty() => {}
            _ if is_ambiguous => {
                notes.push(format!("warning: {} could be any of {}", file.display(), paths.join(", ")))
            }
            Ok(text) => {
                notes.push(format!("Source: {}", file.display()));
                sources.extend(paths.into_iter().map(|path| Source { name: path.into(), text: text.clone() }));
            }
            Err(failure) => notes.push(format!("warning: {}", failure.cause())),
        }
    }
    (sources, notes)
}

/// The files in the folder whose paths the named one ends with, each with its path from the folder's name on.
/// One that a link or `..` leads out to is not in the folder.
fn candidates(folder: &Path, named: &str) -> Vec<(String, PathBuf)> {
    let (parts, own_name) = (path_parts(named), folder.file_name().unwrap_or("root".as_ref()).to_string_lossy());
    let inside = |start: usize| {
        let relative = parts[start..].join("/");
        let real = folder.join(&relative).canonicalize().ok()?;
        (real.starts_with(folder) && real.is_file()).then(|| (format!("{own_name}/{relative}"), real))
    };
    (0..parts.len()).filter_map(inside).collect()
}

fn read_source(path: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| files::bad_input(path, error))?;
    decode_source(bytes).map_err(|cause| files::bad_input(path, cause))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::fs;
    use std::os::unix::fs::symlink;

    #[test]
    fn only_named_files_within_the_folder_are_read() {
        let scratch = tempfile::tempdir().unwrap();
        let outer = scratch.path().canonicalize().unwrap();
        let folder = outer.join("project");
        fs::create_dir_all(folder.join("net")).unwrap();
        for file in ["outside.py", "project/run.py", "project/unnamed.py", "project/net/m.py", "project/m.py"] {
            fs::write(outer.join(file), file).unwrap();
        }
        symlink(outer.join("outside.py"), folder.join("link.py")).unwrap();
        symlink(&outer, folder.join("up")).unwrap();
        let absolute = outer.join("outside.py").display().to_string();
        let named =
            ["/ci/net/m.py", "run.py", "../outside.py", "net/../../outside.py", "link.py", "up/outside.py", "net"];
        let input: String =
            named.into_iter().chain([&*absolute]).map(|path| format!("loc(\"{path}\":1:1)\n")).collect();
        let found: Vec<_> = gather(&folder, &input).0.into_iter().map(|source| (source.name, source.text)).collect();
        assert_eq!(
            found,
            [("/ci/net/m.py".into(), "project/net/m.py".into()), ("run.py".into(), "project/run.py".into())]
        );
    }
}
