//! Text to IR and back.

mod cursor;

pub use cursor::{Cursor, PResult, suffix_len};
mod attr_parser;
mod attr_printer;
pub mod scan;
pub use attr_parser::{AttrParser, DialectHooks};
pub use attr_printer::{AliasCollector, Aliases, AttrPrinter, write_float};
mod format;
mod op_parser;
mod op_printer;
mod recover;
mod registry;
pub use op_parser::{Argument, OpParser, OpState, Operand, Operands, parse, parse_tolerantly};
#[cfg(not(target_arch = "wasm32"))]
pub use op_printer::print;
pub use op_printer::{MarkKind, Names, OpPrinter, OpText, PrintOptions, RegionStyle, print_to_string};
pub use registry::{CustomSyntax, Dialect, Registry};
mod index_list;
mod short_number;
pub use short_number::short_number;
