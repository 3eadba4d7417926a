//! TensorFlow's view of state: which handles name one resource, and which ops must keep their order.

mod access;
mod aliases;
mod calls;
mod order;
mod side_effects;
mod summaries;
#[cfg(test)]
mod tests;
mod views;

pub use access::{Access, Kinds, Resource};
pub use aliases::{ResourceAliases, holds_resource};
pub use calls::call_arguments;
pub use side_effects::SideEffects;
