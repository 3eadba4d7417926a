//! What a link or a snapshot file stores. `docs/formats.md` is the specification; every version must open for ever.

pub mod html;
#[cfg(test)]
mod tests;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::bufread::{GzEncoder, ZlibDecoder, ZlibEncoder};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::fmt;
use std::io::Read;

const VERSION: u64 = 2;
/// The most that a link may expand to. Anyone can send one, and it opens without a question.
pub const MAX_LINK_BYTES: usize = 64 << 20;
/// Firefox refuses a longer address.
pub const LONGEST_URL: usize = 1 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub input: Source,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Source>,
    /// The tables of the user's dialects. Of two entries for one name, the later table's counts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dialects: Vec<String>,
    /// The program's source files, each named as locations name it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Source>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub pipeline: String,
    /// PDLL, for the pass `apply-patterns`.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub patterns: String,
    /// The workspace's record of position, selection and options. It says its own version, so it can be passed on unread.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<Box<RawValue>>,
}

/// IR, a pass log or a source file, decoded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Source {
    #[serde(default)]
    pub name: String,
    pub text: String,
}

/// A newer file takes the place of its namesake.
pub fn merge_sources(sources: &mut Vec<Source>, newer: Vec<Source>) {
    sources.retain(|source| newer.iter().all(|other| other.name != source.name));
    sources.extend(newer);
}

#[derive(Debug, PartialEq)]
pub enum SnapshotError {
    NotALink,
    DamagedLink,
    DamagedFile,
    TooNew(u64),
    TooLarge,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotALink => f.write_str("this link is damaged, or is not an opscope link"),
            Self::DamagedLink => f.write_str("this link is damaged; it may have been cut short when it was copied"),
            Self::DamagedFile => f.write_str("this snapshot file is damaged"),
            Self::TooNew(version) => {
                write!(f, "this was made by a newer opscope (format {version}; this one reads up to format {VERSION})")
            }
            Self::TooLarge => write!(f, "a link may hold at most {} MiB of text", MAX_LINK_BYTES >> 20),
        }
    }
}

impl Snapshot {
    /// The oldest that holds it, so that a site which still runs an older release can open it.
    fn version(&self) -> u64 {
        let needs_format_2 = !self.dialects.is_empty() || !self.patterns.is_empty() || !self.sources.is_empty();
        if self.view.is_some() || needs_format_2 { VERSION } else { 1 }
    }

    /// The URL fragment, without `#`.
    pub fn to_link(&self) -> Result<String, SnapshotError> {
        let json = self.to_json();
        if json.len() > MAX_LINK_BYTES {
            return Err(SnapshotError::TooLarge);
        }
        let packed = drain(ZlibEncoder::new(&json[..], Compression::best()));
        Ok(format!("v{}.{}", self.version(), URL_SAFE_NO_PAD.encode(packed)))
    }

    /// Reads a URL fragment, without `#`.
    pub fn from_link(fragment: &str) -> Result<Self, SnapshotError> {
        serde_json::from_slice(&unpack_link(fragment, MAX_LINK_BYTES)?).map_err(|_| SnapshotError::DamagedLink)
    }

    /// The bytes of a `.opscope` file.
    pub fn to_file(&self) -> Vec<u8> {
        let head = format!("{{\"opscope\":{},", self.version());
        let json = self.to_json();
        drain(GzEncoder::new(head.as_bytes().chain(&json[1..]), Compression::fast()))
    }

    /// Reads a file that `input::decode` has made text of. `None` if that is not a snapshot.
    pub fn from_file(text: &str) -> Option<Result<Self, SnapshotError>> {
        let rest =
            ["{", "\"opscope\"", ":"].iter().try_fold(text, |rest, token| rest.trim_start().strip_prefix(token))?;
        let version = rest.split([',', '}']).next().and_then(|digits| digits.trim().parse().ok());
        Some(match version {
            Some(1..=VERSION) => serde_json::from_str(text).map_err(|_| SnapshotError::DamagedFile),
            Some(version) if version > VERSION => Err(SnapshotError::TooNew(version)),
            _ => Err(SnapshotError::DamagedFile),
        })
    }

    fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a snapshot is plain data")
    }
}

fn drain(mut encoder: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    encoder.read_to_end(&mut bytes).expect("compressing from memory cannot fail");
    bytes
}

fn unpack_link(fragment: &str, limit: usize) -> Result<Vec<u8>, SnapshotError> {
    let (version, payload) = fragment.trim().split_once('.').ok_or(SnapshotError::NotALink)?;
    match version.strip_prefix('v').and_then(|digits| digits.parse().ok()) {
        Some(1..=VERSION) => {}
        Some(version) if version > VERSION => return Err(SnapshotError::TooNew(version)),
        _ => return Err(SnapshotError::NotALink),
    }
    // Mail wraps a long link, and a sentence leaves its punctuation on the end.
    let mut payload = ["%20", "%0A", "%0D"].iter().fold(payload.to_owned(), |text, blank| text.replace(blank, ""));
    payload.retain(|c| !c.is_whitespace());
    let payload = payload.trim_end_matches(['.', ',', ')', '>', '=']);
    let packed = URL_SAFE_NO_PAD.decode(payload).map_err(|_| SnapshotError::DamagedLink)?;
    let mut json = Vec::new();
    ZlibDecoder::new(&packed[..])
        .take(limit as u64 + 1)
        .read_to_end(&mut json)
        .map_err(|_| SnapshotError::DamagedLink)?;
    if json.len() > limit { Err(SnapshotError::TooLarge) } else { Ok(json) }
}
