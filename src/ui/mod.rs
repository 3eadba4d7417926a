//! The page (Yew components round one [`store::Store`]) and the worker that runs the engine for it.
//!
//! Only `worker` may name the engine: all else sees the protocol's plain data, which keeps the
//! engine out of the page's wasm.

mod app;
mod blob_reader;
mod browser;
mod dialogs;
mod documents;
mod editor;
mod examples;
mod graph;
mod header;
mod intake;
mod ir_view;
mod keys;
mod lessons;
mod modes;
mod panels;
mod panes;
mod store;
mod widgets;
mod wire;
mod worker;

pub use app::run_app;
pub use worker::run_worker;
