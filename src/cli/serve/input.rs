//! The one input that the server gives out.

use crate::cli::{Failure, files};
use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

pub struct Input {
    pub name: String,
    contents: Contents,
}

enum Contents {
    /// From a pipe, which can be read only once.
    Fixed(String),
    OnDisk(PathBuf),
}

impl Input {
    /// Reads it even if it is on disk, so that a bad input fails before anything is served.
    pub fn open(path: PathBuf) -> Result<Self, Failure> {
        let text = files::read_input_or_folder(&path)?;
        let name = files::short_name(&path);
        let is_on_disk = !files::is_standard_stream(&path) && (path.is_file() || path.is_dir());
        Ok(Self { name, contents: if is_on_disk { Contents::OnDisk(path) } else { Contents::Fixed(text) } })
    }

    pub fn text(&self) -> Result<Cow<'_, [u8]>, Failure> {
        Ok(match &self.contents {
            Contents::Fixed(text) => text.as_bytes().into(),
            Contents::OnDisk(path) => files::read_input_or_folder(path)?.into_bytes().into(),
        })
    }

    /// Changes when the input does; `None` if that cannot. Blank while the input is missing or empty,
    /// as it is while a compiler writes it again.
    pub fn version(&self) -> Option<String> {
        let Contents::OnDisk(path) = &self.contents else { return None };
        Some(fingerprint(path).map(|hash| format!("{hash:x}")).unwrap_or_default())
    }
}

fn fingerprint(path: &Path) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    let mut size = 0;
    for file in files::files_under(path).ok()? {
        let metadata = file.metadata().ok()?;
        size += metadata.len();
        (file, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    }
    (size > 0).then(|| hasher.finish())
}
