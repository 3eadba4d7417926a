//! Thin wrappers round the browser's own services.

pub mod assets;
pub mod clipboard;
pub mod dom;
pub mod files;
pub mod folders;
pub mod indexed_db;
pub mod network;
pub mod storage;
