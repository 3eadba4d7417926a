//! MLIR's model: ops, values, blocks, regions, types and attributes.

mod diagnostic;
mod intern;

pub use diagnostic::{Diagnostic, Severity};
pub use intern::Ident;
mod affine;
mod attributes;
mod dense;
mod dictionary;
mod extent;
mod float;
mod int;
pub mod limits;
mod location;
mod preamble;
mod types;
pub use affine::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet};
pub use attributes::{Attr, AttrKind};
pub use dense::Dense;
pub use dictionary::Dict;
pub use float::{Float, FloatKind, FloatValue};
pub use int::Int;
pub use location::Location;
pub use preamble::{Preamble, Resource};
pub use types::{DYNAMIC, Part, Signedness, Type, TypeKind};
