//! Finds the shape of ops whose syntax is unknown, from brackets, lines and indentation alone.

mod definitions;
mod hints;
pub mod lookahead;
mod stretch;

pub use definitions::{Definitions, WHOLE_FILE};
pub use hints::{Hint, hint_for};
pub use stretch::{Mention, MentionKind, Scanner, Stop};
