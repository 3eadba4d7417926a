//! Text to IR and back.

mod attr_parser;
mod attr_printer;
mod cursor;
mod format;
mod index_list;
mod notation;
mod op_parser;
mod op_printer;
mod patience;
mod recover;
mod registry;
pub mod scan;
mod short_number;

use attr_parser::builtin_scalar;
pub use attr_parser::{AttrParser, DialectHooks};
pub use attr_printer::{AffineToken, AliasCollector, Aliases, AttrPrinter, AttrStyle, affine_tokens, write_float};
pub use cursor::{Cursor, PResult, suffix_len};
pub use format::{Directive, Slot};
pub use notation::{CustomNotation, Notation};
#[cfg(test)]
pub use op_parser::parse_each_op_in_full;
pub use op_parser::{Argument, OpParser, OpState, Operand, Operands, parse, parse_tolerantly};
#[cfg(not(target_arch = "wasm32"))]
pub use op_printer::{FilePrinter, Layout};
pub use op_printer::{MarkKind, Names, OpPrinter, OpText, PrintOptions, RegionStyle, print_to_string};
pub use registry::{BuiltInTables, CustomSyntax, Dialect, NamedTypeMap, Registry};
pub use short_number::short_number;

/// Appends within the longer list's memory. Lists of aliases can take megabytes.
fn append_in_place<T>(list: &mut Vec<T>, mut more: Vec<T>) {
    if more.len() > list.len() {
        more.splice(0..0, list.drain(..));
        *list = more;
    } else {
        list.append(&mut more);
    }
}
