//! MLIR's model: ops, values, blocks, regions, types and attributes.

mod diagnostic;
mod intern;

pub use diagnostic::{Diagnostic, Severity};
pub use intern::Ident;
