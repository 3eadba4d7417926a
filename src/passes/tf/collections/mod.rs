//! Three passes that replace a kind of collection with one tensor of fixed size, and what they share.

mod buffer;
mod element_type;
mod gradients;
mod site;
pub mod stack;
pub mod tensor_array;
pub mod tensor_list;
mod tracked;
mod traversal;
mod unvisited;
mod widen;
