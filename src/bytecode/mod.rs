//! Turns MLIR bytecode into MLIR text, so that nothing else in opscope has to know about bytecode.
//!
//! A file is a few tables (strings, op names, attributes, types, properties, resources) and a tree of ops that refer
//! to them by index: see `file`. `ops` walks the tree and writes it in generic form, while `entries` decodes each
//! attribute and type on first use. The ordinary reader and printer then make the custom form of that. So a file can
//! say nothing that text could not, and it is checked by the same verifier.

mod encodings;
mod entries;
mod file;
mod jax_export;
mod layout;
mod named_op;
mod ops;
mod portable;
mod properties;
mod reader;
mod resources;
mod spelling;
#[cfg(test)]
mod tests;

use crate::dialects::{self, REGISTRY};
use crate::syntax::{PrintOptions, print_to_string};
use entries::Decoder;
use file::File;
pub use reader::BytecodeError;
use std::sync::Arc;

const MAGIC: &[u8] = b"ML\xefR";

/// `None` if the bytes are no bytecode.
pub fn to_text(bytes: &[u8]) -> Option<Result<String, BytecodeError>> {
    let module = if bytes.starts_with(MAGIC) { 0..bytes.len() } else { jax_export::find_module(bytes)? };
    // SAFETY: only strings come out. The weights of a model would otherwise stay in the caller's context.
    Some(unsafe { REGISTRY.in_scratch_context(|| text_of(&File::read(bytes, module)?)) })
}

fn text_of(file: &File) -> Result<String, BytecodeError> {
    let mut decoder = Decoder::new(file);
    let mut text = ops::write(&mut decoder)?;
    text.insert_str(0, &decoder.alias_definitions);
    resources::write(file, &mut text)?;
    let mut text = in_custom_form(text);
    text.insert_str(0, &heading(file, decoder.has_undecoded));
    Ok(text)
}

/// Text that does not verify stays generic, and whoever reads it next reports the error with its place.
fn in_custom_form(generic: String) -> String {
    let generic = Arc::new(generic);
    match dialects::read(generic.clone()) {
        Ok(ir) => print_to_string(&ir, PrintOptions { locations: true, ..PrintOptions::default() }),
        Err(_) => Arc::unwrap_or_clone(generic),
    }
}

fn heading(file: &File, has_undecoded: bool) -> String {
    let producer = spelling::quoted(file.producer);
    let mut heading = format!("// Read from MLIR bytecode of version {}, written by {producer}.\n", file.version);
    if has_undecoded {
        heading += "// What is marked `undecoded` needs a definition or an encoding that opscope does not have.\n";
    }
    heading
}
