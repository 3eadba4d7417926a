//! Text to IR and back.

mod cursor;

pub use cursor::{Cursor, PResult};
