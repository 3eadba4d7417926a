//! Files as people save them, turned into clean text, and places in that text.

mod aliases;
mod chunks;
mod clean;
mod decode;
mod lines;
mod prefixes;
mod pretty_locations;
mod reproducer;
#[cfg(not(target_arch = "wasm32"))]
mod terminal;

pub use aliases::{AliasDefinition, alias_definitions, alias_names};
pub use chunks::{chunks, standalone_chunks};
pub use clean::is_lesson;
#[cfg(not(target_arch = "wasm32"))]
pub use decode::plain_text;
pub use decode::{InputError, decode, expand};
pub use lines::{Lines, shortened};
pub use reproducer::reproducer_pipeline;
#[cfg(not(target_arch = "wasm32"))]
pub use terminal::{render, render_at};
