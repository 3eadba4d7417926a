//! Files as people save them, turned into clean text, and places in that text.

mod chunks;
mod clean;
mod decode;
mod lines;
#[cfg(not(target_arch = "wasm32"))]
mod terminal;

pub use chunks::chunks;
pub use clean::is_lesson;
pub use decode::{InputError, decode, expand};
pub use lines::{Lines, shortened};
#[cfg(not(target_arch = "wasm32"))]
pub use terminal::render;
