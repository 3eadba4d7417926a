//! Where the built-in tables come from. The command holds them all; the page fetches one when a file names its dialect.

use crate::syntax::BuiltInTables;
use std::sync::Arc;

pub const TABLE_NAMES: &[&str] = include!(concat!(env!("OUT_DIR"), "/dialect_names.rs"));
pub const BUILT_IN: BuiltInTables = BuiltInTables { names: TABLE_NAMES, fetch };

#[cfg(not(target_arch = "wasm32"))]
fn fetch(dialect: &str) -> Result<Arc<str>, String> {
    const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/dialects.rs"));
    let file = FILES.iter().find(|file| file.0.strip_suffix(".txt") == Some(dialect));
    file.map(|file| file.1.into()).ok_or_else(|| "there is no such table".to_owned())
}

#[cfg(not(target_arch = "wasm32"))]
pub fn tensorflow_facts() -> &'static str {
    include_str!("../tf/facts.txt")
}

/// Its passes cannot do without them, so a failure ends the worker, as that of the engine's second part does.
#[cfg(target_arch = "wasm32")]
pub fn tensorflow_facts() -> &'static str {
    load("tf").unwrap_or_else(|error| wasm_bindgen::throw_val(error.into())).leak()
}

#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
extern "C" {
    /// In `www/worker-boot.js`.
    #[wasm_bindgen(catch, js_name = loadDialectTable)]
    fn load(dialect: &str) -> Result<String, js_sys::Error>;
}

#[cfg(target_arch = "wasm32")]
fn fetch(dialect: &str) -> Result<Arc<str>, String> {
    macro_rules! held_or_loaded {
        ($($name:literal)*) => {
            match dialect {
                $($name => Ok(include_str!(concat!($name, ".txt")).into()),)*
                _ => load(dialect).map(Arc::from).map_err(|error| error.message().into()),
            }
        };
    }
    // Passes make ops of these, so they must not depend on the network.
    held_or_loaded!("arith" "cf" "func" "math" "memref" "scf" "tensor" "ub")
}
