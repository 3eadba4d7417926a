//! Reading inputs and writing outputs, with `-` for the standard streams.

use super::Failure;
use super::output::Output;
use crate::input::{self, InputError};
use crate::ir::limits::MAX_FILE_BYTES;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub(super) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// What diagnostics call the input.
pub fn input_name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".into() } else { path.display().to_string() }
}

/// What the page calls the input. The folders above it are nobody else's business.
pub fn short_name(path: &Path) -> String {
    input_name(path.file_name().map_or(path, Path::new))
}

/// A failure that concerns an input as a whole.
pub fn bad_input(path: &Path, cause: impl Display) -> Failure {
    Failure::input(format!("{}: {cause}", input_name(path)))
}

pub fn read_input(path: &Path) -> Result<String, Failure> {
    input::decode(read_bytes(path)?).map_err(|error| bad_input(path, error))
}

/// Also reads a folder of dumps, or an archive of one, as a log.
pub fn read_input_or_folder(path: &Path) -> Result<String, Failure> {
    let mut files = Vec::new();
    let mut size = 0;
    for file in files_under(path)? {
        let bytes = read_bytes(&file)?;
        size += bytes.len();
        if size > MAX_FILE_BYTES {
            return Err(bad_input(path, InputError::TooLarge));
        }
        files.push((file.to_string_lossy().replace('\\', "/"), bytes));
    }
    crate::dumps::read_files(files).map_err(|error| bad_input(path, error))
}

/// The path itself, unless it is a folder.
pub fn files_under(path: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    let mut pending = vec![path.to_owned()];
    while let Some(next) = pending.pop() {
        if !next.is_dir() || is_standard_stream(&next) {
            files.push(next);
            continue;
        }
        for entry in fs::read_dir(&next).map_err(|error| bad_input(&next, error))? {
            let entry = entry.map_err(|error| bad_input(&next, error))?;
            // Links are left out, since they can form a cycle.
            if entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_file()) {
                pending.push(entry.path());
            }
        }
    }
    Ok(files)
}

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
    let unreadable = |error: io::Error| bad_input(path, format_args!("cannot read it: {error}"));
    let limit = MAX_FILE_BYTES as u64;
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if is_standard_stream(path) {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).map_err(unreadable)?;
        let size = file.metadata().map_err(unreadable)?.len();
        if size > limit {
            return Err(bad_input(path, InputError::TooLarge));
        }
        bytes.reserve_exact(size as usize);
        Box::new(file)
    };
    source.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

/// Writes to a file, all or nothing, or to standard output.
pub fn write_output(path: Option<&Path>, contents: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut output = Output::new(path)?;
    output.write(contents.as_ref());
    output.finish()
}

/// Writes a value to standard output as one line of JSON.
pub fn write_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    let mut json = serde_json::to_vec(value).map_err(Failure::input)?;
    json.push(b'\n');
    write_output(None, json)
}
