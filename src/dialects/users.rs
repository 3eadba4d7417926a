//! A user's own dialects.

use super::REGISTRY;
use crate::tablegen::{self, Prose};

/// The tables of the dialects that these records define. Those that the file merely includes are left out.
pub fn import_definitions(records: &str) -> Result<Vec<String>, String> {
    let is_wanted = |name: &str, has_ops: bool| {
        let is_core = REGISTRY.dialect_named(name).is_some_and(|dialect| dialect.is_core);
        !is_core && (has_ops || !REGISTRY.built_in.names.contains(&name))
    };
    let tables = tablegen::import(records, Prose::Kept, &is_wanted)?;
    if tables.is_empty() {
        return Err("it defines no op, type or attribute of a dialect of its own".to_owned());
    }
    Ok(tables)
}
