//! Dialects as data: TableGen's records, as `llvm-tblgen --dump-json` prints them, boiled down to tables.
//!
//! The one importer makes the built-in tables and those of users' dialects. What the records state
//! only in C++ is recognised where it has one of the few usual shapes, and is otherwise left unchecked.

mod attributes;
mod classes;
mod constraints;
mod cpp;
mod import;
mod ops;
mod parameters;
mod records;
mod table;

pub use classes::builtin_class;
pub use import::{Prose, import, is_records};
pub use ops::{HAS_CANONICALIZER, HAS_CUSTOM_SYNTAX, HAS_EFFECTS, HAS_FOLDER};
pub use table::*;
