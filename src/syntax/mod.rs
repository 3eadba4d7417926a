//! Text to IR and back.

mod cursor;

pub use cursor::{Cursor, PResult};
mod attr_parser;
mod attr_printer;
mod scan;
pub use attr_parser::{AttrParser, DialectHooks};
pub use attr_printer::{AliasCollector, Aliases, AttrPrinter, write_float};
