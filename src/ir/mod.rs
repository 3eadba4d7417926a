//! MLIR's model: ops, values, blocks, regions, types and attributes.

mod affine;
mod attributes;
mod branches;
mod change;
mod context;
mod declarations;
mod dense;
mod diagnostic;
mod dictionary;
mod enums;
mod extent;
mod float;
#[cfg(not(target_arch = "wasm32"))]
mod fork;
mod id_table;
mod ids;
mod inferred_syntax;
mod int;
mod interfaces;
mod intern;
mod layout;
pub mod limits;
mod links;
mod location;
#[cfg(test)]
mod number_tests;
mod op_def;
mod op_error;
mod op_name;
mod ops;
mod part_map;
mod preamble;
mod reason;
mod store;
mod symbols;
mod threads;
mod types;
mod values;
mod view;
#[cfg(test)]
mod view_tests;

pub use affine::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet};
pub use attributes::{Attr, AttrKind};
pub use branches::CASE_OPERAND_SEGMENTS;
pub use change::{BlockSlot, Change, OpSlot};
pub use context::{Context, locked};
pub use declarations::*;
pub use dense::Dense;
pub use diagnostic::{Code, Diagnostic, Severity};
pub use dictionary::Dict;
pub use enums::EnumDef;
pub use float::{Float, FloatKind, FloatValue};
pub use id_table::IdTable;
pub use ids::{Block, Op, Region, Use, Value};
pub use inferred_syntax::{InferredSyntax, KeptPiece, KeptRegion};
pub use int::Int;
pub use interfaces::*;
pub use intern::Ident;
pub use location::Location;
pub use op_def::{
    DeclaredEffect, Effect, EffectKind, Fold, OpDef, SymbolVerifier, Trait, UNNAMED, Verifier, group_name,
};
pub use op_error::{OpError, PassResult};
pub use op_name::{Defaults, OpName, OpRegistry};
pub use ops::{OPERAND_SEGMENT_SIZES, RESULT_SEGMENT_SIZES, even_range};
pub use part_map::{FETCHED_AT_ONCE, PartMap};
pub use preamble::{AliasName, Excerpt, Preamble, Resource};
pub use reason::{Evidence, Mention, Reason, Why};
pub use store::{Ir, OpExtras, OpParts, ValueDef};
pub use symbols::{FUNCTION_TYPE, SYMBOL_NAME, SYMBOL_VISIBILITY, SymbolTables};
pub use threads::{beside, is_worth_a_thread};
pub use types::{DYNAMIC, Part, Signedness, Type, TypeKind};
pub use view::{Group, View};
pub(crate) use view::{view_part, views};
#[cfg(test)]
pub use view_tests::check_view;
