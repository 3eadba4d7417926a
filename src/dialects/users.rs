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

/// Gives the current context these tables. Of two entries for one name, the later table's counts.
pub fn add_tables<'a>(tables: impl IntoIterator<Item = &'a String>) -> Result<(), String> {
    tables.into_iter().try_for_each(|table| REGISTRY.add_table(table))
}

/// The user's tables whose dialects the texts name, or the tables that they need do: a format may strip a type's name.
pub fn tables_needed_by(texts: &[&str]) -> Vec<String> {
    let tables = REGISTRY.all_users_tables();
    let names = |text: &str, dialect: &str| {
        let is_prefix = |at: usize| matches!(text.as_bytes().get(at + dialect.len()), Some(b'.' | b'<'));
        memchr::memmem::find_iter(text.as_bytes(), dialect).any(is_prefix)
    };
    let (mut is_needed, mut pending) = (vec![false; tables.len()], texts.to_vec());
    while let Some(text) = pending.pop() {
        for (table, is_needed) in tables.iter().zip(&mut is_needed) {
            if !*is_needed && names(text, table.dialect()) {
                *is_needed = true;
                pending.push(table.text());
            }
        }
    }
    tables.iter().zip(is_needed).filter(|needed| needed.1).map(|(table, _)| table.text().to_owned()).collect()
}
