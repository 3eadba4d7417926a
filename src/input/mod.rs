//! Files as people save them, turned into clean text, and places in that text.

mod aliases;
mod chunks;
mod clean;
mod decode;
mod lines;
mod prefixes;
mod pretty_locations;
mod reproducer;
mod source_files;
#[cfg(not(target_arch = "wasm32"))]
mod terminal;

pub use aliases::{AliasDefinition, alias_definitions, alias_names};
pub use chunks::{chunks, standalone_chunks};
pub use clean::is_lesson;
#[cfg(not(target_arch = "wasm32"))]
pub use decode::MAX_SOURCE_BYTES;
pub use decode::{InputError, decode, decode_source, expand};
pub use lines::{Lines, shortened};
pub use reproducer::reproducer_pipeline;
pub use source_files::{named_paths, pair_paths, path_parts};
#[cfg(not(target_arch = "wasm32"))]
pub use terminal::{render, render_at};
