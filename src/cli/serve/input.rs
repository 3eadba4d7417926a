//! The one input that the server gives out.

use crate::cli::sources::SourceFolder;
use crate::cli::trace::LiveTool;
use crate::cli::{Failure, files};
use crate::snapshot::html::input_id;
use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

pub struct Input {
    pub name: String,
    /// The same whenever this file, or this text from a pipe, is served.
    pub id: String,
    contents: Contents,
    source: SourceFolder,
}

enum Contents {
    /// From a pipe, which can be read only once.
    Fixed(String),
    OnDisk(PathBuf),
    /// It grows as the user steps into passes.
    Trace(LiveTool),
}

impl Input {
    /// Reads it even if it is on disk, so that a bad input fails before anything is served.
    pub fn open(path: PathBuf) -> Result<Self, Failure> {
        let text = files::read_input_or_folder(&path)?;
        let name = files::short_name(&path);
        let is_on_disk = !files::is_standard_stream(&path) && (path.is_file() || path.is_dir());
        let (id, contents) = if is_on_disk {
            let whole_path = std::path::absolute(&path).map_err(Failure::input)?;
            (input_id(whole_path.as_os_str().as_encoded_bytes()), Contents::OnDisk(path))
        } else {
            (input_id(text.as_bytes()), Contents::Fixed(text))
        };
        Ok(Self { name, id, contents, source: SourceFolder::default() })
    }

    pub fn with_source(self, source: SourceFolder) -> Result<Self, Failure> {
        if source.is_given() {
            source.read_aloud(&String::from_utf8_lossy(&self.text()?));
        }
        Ok(Self { source, ..self })
    }

    pub fn has_source(&self) -> bool {
        self.source.is_given()
    }

    /// As JSON: the source files that the input names now.
    pub fn sources(&self) -> Option<Vec<u8>> {
        serde_json::to_vec(&self.source.read(&String::from_utf8_lossy(&self.text().ok()?))).ok()
    }

    pub fn of_trace(name: String, tool: LiveTool) -> Self {
        let id = input_id(tool.first_log().as_bytes());
        Self { name, id, contents: Contents::Trace(tool), source: SourceFolder::default() }
    }

    pub fn tool(&self) -> Option<&LiveTool> {
        if let Contents::Trace(tool) = &self.contents { Some(tool) } else { None }
    }

    pub fn text(&self) -> Result<Cow<'_, [u8]>, Failure> {
        Ok(match &self.contents {
            Contents::Fixed(text) => text.as_bytes().into(),
            Contents::Trace(tool) => tool.first_log().into_bytes().into(),
            Contents::OnDisk(path) => files::read_input_or_folder(path)?.into_bytes().into(),
        })
    }

    /// The id and a word that changes when the input does; `None` if that cannot. The word is `missing` or `empty` for a
    /// while when a compiler writes the file again.
    pub fn version(&self) -> Option<String> {
        let Contents::OnDisk(path) = &self.contents else { return None };
        Some(format!("{} {}", self.id, fingerprint(path).as_deref().unwrap_or("missing")))
    }
}

fn fingerprint(path: &Path) -> Option<String> {
    let mut hasher = DefaultHasher::new();
    let mut size = 0;
    for file in files::files_under(path).ok()? {
        let metadata = file.metadata().ok()?;
        size += metadata.len();
        (file, metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    }
    Some(if size > 0 { format!("{:x}", hasher.finish()) } else { "empty".to_owned() })
}
