//! Runs IR. `docs/running.md` gives the semantics.
//!
//! A function is compiled once, on its first call, to a flat list of instructions over numbered slots. Each op finds
//! how it compiles in the tables of `ops`. Structured control flow becomes jumps, scalar arithmetic becomes one
//! instruction that points to its function, and all else becomes a closure that has already read the op's attributes.
//! An op that cannot be compiled stops a run only if the run reaches it.

mod arguments;
mod code;
mod compile;
mod constants;
mod datum;
mod element;
mod entry;
mod execute;
mod layout;
mod machine;
mod memory;
mod memref;
mod models;
mod npy;
mod observer;
mod ops;
mod scalar;
mod shaped;
mod site;
mod stop;
mod strided;
mod tensor;
#[cfg(test)]
mod tests;

pub use arguments::{Spread, literal, parse_literal, seeded};
pub use code::Body;
pub use compile::Site;
pub use datum::Datum;
pub use element::Element;
pub use entry::{field_type, find_entry, nested, show_element, signature};
pub use machine::{Limits, Machine};
pub use memref::MemRef;
pub use models::real_values;
pub use npy::from_npy;
pub use observer::{Event, Observer};
pub use stop::{OrMalformed, Outcome, Stop, StopKind, cannot_run, trap};
pub use strided::Strided;
pub use tensor::{Buffer, Tensor};
