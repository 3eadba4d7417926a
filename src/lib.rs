//! opscope is an MLIR explorer and pass debugger.
//!
//! The library holds the engine for the command line, the page and its worker. Its only public
//! items are their entry points; `docs/architecture.md` describes the modules inside.

mod analysis;
mod bytecode;
mod cost;
mod diagnosis;
mod dialects;
mod diff;
mod dumps;
mod equivalence;
mod input;
mod interpreter;
mod ir;
mod layout;
mod lesson;
mod lineage;
mod passes;
mod pdll;
mod query;
mod rewrite;
mod snapshot;
mod syntax;
mod tablegen;
mod workspace;

#[cfg(not(target_arch = "wasm32"))]
mod cli;
#[cfg(not(target_arch = "wasm32"))]
mod reduction;
#[cfg(test)]
mod testing;
#[cfg(target_arch = "wasm32")]
mod ui;

#[cfg(not(target_arch = "wasm32"))]
pub use cli::run_cli;
#[cfg(target_arch = "wasm32")]
pub use ui::{run_app, run_worker};
