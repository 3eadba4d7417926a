//! Thin wrappers round the browser's own services.

pub mod assets;
pub mod dom;
pub mod files;
pub mod folders;
pub mod network;
pub mod storage;
