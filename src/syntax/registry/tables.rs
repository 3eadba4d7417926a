//! The tables that a context has opened: the built-in ones that its files named, and the user's.

use super::{Registry, prefix_of};
use crate::ir::limits::MAX_DIALECT_TABLES;
use crate::ir::{Context, locked};
use crate::tablegen::{EntryKind, Table};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use std::sync::{Arc, Mutex};

pub struct BuiltInTables {
    /// The dialects that have one.
    pub names: &'static [&'static str],
    /// An error completes "could not be loaded: ".
    pub fetch: fn(&str) -> Result<Arc<str>, String>,
}

#[derive(Default)]
pub(super) struct Tables {
    built_in: Mutex<FxHashMap<&'static str, Result<&'static Table, String>>>,
    users: Mutex<Vec<&'static Table>>,
}

impl Registry {
    /// Gives the current context a user's table, before any IR is read. Of two entries, the later table's wins.
    pub fn add_table(&'static self, text: &str) -> Result<(), String> {
        let mut tables = locked(&self.loaded().tables.users);
        tables.retain(|table| table.text() != text);
        if tables.len() == MAX_DIALECT_TABLES {
            return Err(format!("a document may have at most {MAX_DIALECT_TABLES} tables of dialects"));
        }
        let table = Table::read(text.into()).ok_or("a dialect's table is damaged, or was made by a newer opscope")?;
        tables.push(Context::keep(table));
        Ok(())
    }

    /// Runs `work` in a context of its own, which knows the user's tables too and ends with it.
    ///
    /// # Safety
    /// What `work` returns or keeps must hold nothing of that context: see `Context::new`.
    pub unsafe fn in_scratch_context<R>(&'static self, work: impl FnOnce() -> R) -> R {
        let texts: Vec<_> = locked(&self.loaded().tables.users).iter().map(|table| Arc::from(table.text())).collect();
        // SAFETY: the caller's promise.
        unsafe { Context::new() }.enter(|| {
            let tables = texts.into_iter().filter_map(Table::read).map(Context::keep);
            locked(&self.loaded().tables.users).extend(tables);
            work()
        })
    }

    fn open_built_in(&'static self, dialect: &str) -> Option<Result<&'static Table, String>> {
        let &name = self.built_in.names.iter().find(|&&name| name == dialect)?;
        let open = || Ok(Context::keep(Table::read((self.built_in.fetch)(name)?).ok_or("the file is damaged")?));
        Some(locked(&self.loaded().tables.built_in).entry(name).or_insert_with(open).clone())
    }

    pub fn built_in_table(&'static self, dialect: &str) -> Option<&'static Table> {
        self.open_built_in(dialect)?.ok()
    }

    /// Why the dialect's built-in table could not be had, if it could not.
    pub(super) fn table_failure(&'static self, dialect: &str) -> Option<String> {
        self.open_built_in(dialect)?.err()
    }

    /// The user's tables of the dialect, the latest first.
    pub(super) fn users_tables(&'static self, dialect: &str) -> Vec<&'static Table> {
        let tables = locked(&self.loaded().tables.users);
        tables.iter().rev().copied().filter(|table| table.dialect() == dialect).collect()
    }

    pub(super) fn users_entry<T: DeserializeOwned>(
        &'static self,
        kind: EntryKind,
        name: &str,
    ) -> Option<(&'static Table, T)> {
        self.users_tables(prefix_of(name)?).into_iter().find_map(|table| Some((table, table.get(kind, name)?)))
    }

    pub fn all_users_tables(&'static self) -> Vec<&'static Table> {
        locked(&self.loaded().tables.users).clone()
    }
}
