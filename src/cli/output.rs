//! A destination that takes its bytes in pieces. A file is replaced only when all have come.

use super::Failure;
use super::files::is_standard_stream;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

enum Destination {
    Stream(Box<dyn Write>),
    Replacement(NamedTempFile, PathBuf),
}

pub struct Output {
    name: String,
    destination: Destination,
    /// After the first error, nothing more is written.
    status: io::Result<()>,
}

impl Output {
    /// Standard output for `-` or no path.
    pub fn new(path: Option<&Path>) -> Result<Self, Failure> {
        let path = path.filter(|path| !is_standard_stream(path));
        let name = path.map_or("the output".into(), |path| path.display().to_string());
        let destination = path.map_or_else(|| Ok(Destination::Stream(Box::new(io::stdout()))), open);
        Ok(Self { destination: destination.map_err(|error| unwritable(&name, error))?, name, status: Ok(()) })
    }

    pub fn write(&mut self, bytes: &[u8]) {
        if self.status.is_ok() {
            self.status = match &mut self.destination {
                Destination::Stream(stream) => stream.write_all(bytes),
                Destination::Replacement(file, _) => file.write_all(bytes),
            };
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        let finished = self.status.and_then(|()| match self.destination {
            Destination::Stream(mut stream) => stream.flush(),
            Destination::Replacement(file, path) => file.persist(path).map(drop).map_err(io::Error::from),
        });
        match finished {
            // A reader such as `head` has all that it wants.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(&self.name, error)),
            _ => Ok(()),
        }
    }
}

fn unwritable(name: &str, error: io::Error) -> Failure {
    Failure::input(format!("cannot write {name}: {error}"))
}

fn open(path: &Path) -> io::Result<Destination> {
    let old = fs::metadata(path).ok();
    // A device or a pipe must be written, not replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Ok(Destination::Stream(Box::new(File::create(path)?)));
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    let new = tempfile::Builder::new().make_in(folder, |temporary| File::create_new(temporary))?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    Ok(Destination::Replacement(new, path))
}
