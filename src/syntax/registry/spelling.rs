//! What to say of an op that no definition has, when its dialect is known or nearly so.

use super::Registry;
use crate::ir::{Code, Diagnostic};
use crate::tablegen::EntryKind;
use strsim::osa_distance;

/// No known name is longer, and comparing is quadratic.
const MAX_NAME_BYTES: usize = 128;

/// The one candidate that is nearest to the word, if it is near enough to be meant: a slip, or a missing ending.
fn nearest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let is_near = |&(distance, _): &(usize, &str)| distance <= 1 + usize::from(word.len() > 7);
    let distances = candidates.iter().map(|&candidate| (osa_distance(word, candidate), candidate));
    // Of equals, one that the word starts is likelier.
    distances.filter(is_near).min_by_key(|&(distance, it)| (distance, !it.starts_with(word))).map(|found| found.1)
}

impl Registry {
    /// All that have definitions, the user's first. A name may repeat.
    pub fn dialect_names(&'static self) -> Vec<&'static str> {
        let users = self.all_users_tables().into_iter().map(|table| table.dialect());
        users
            .chain(self.dialects.iter().map(|dialect| dialect.name))
            .chain(self.built_in.names.iter().copied())
            .collect()
    }

    /// The ops of a dialect whose tables are whole, without its prefix.
    pub fn short_names(&'static self, dialect: &str) -> Vec<&'static str> {
        let tables = self.users_tables(dialect).into_iter().chain(self.built_in_table(dialect));
        let names = tables.flat_map(|table| table.names(EntryKind::Op));
        names.filter_map(|name| Some(name.split_once('.')?.1)).collect()
    }

    /// A warning on the word at `at`, for an op of this full name that has no definition.
    pub fn doubt_op(&'static self, name: &str, at: u32) -> Option<Diagnostic> {
        let (dialect, short) = name.split_once('.')?;
        if name.len() > MAX_NAME_BYTES || self.loaded().is_known.get().is_some() {
            return None;
        }
        if let Some(cause) = self.table_failure(dialect) {
            let message = format!("the dialect '{dialect}' could not be loaded, so its ops are unknown: {cause}");
            return Some(Diagnostic::warning(Code::MissingDialect, at, message));
        }
        let known = self.short_names(dialect);
        let advice = if known.is_empty() {
            format!("did you mean '{}.{short}'?", self.dialect_meant(dialect, short)?)
        } else if let Some(meant) = nearest(short, &known) {
            let alike = known.iter().filter(|it| it.starts_with(short) && it.len() == meant.len() && **it != meant);
            let names: Vec<_> = [&meant].into_iter().chain(alike).map(|it| format!("'{dialect}.{it}'")).collect();
            format!("did you mean {}?", names.join(" or "))
        } else if short.split_once('.').is_some_and(|(family, _)| !known.iter().any(|it| it.starts_with(family))) {
            // Projects extend some dialects under a prefix of their own, as in `transform.iree`.
            return None;
        } else {
            "if it is of another version, load that version's definitions with --dialect".to_owned()
        };
        Some(Diagnostic::warning(Code::UnknownOp, at, format!("'{name}' is not a known op; {advice}")))
    }

    /// A known dialect that has the op, and whose name is one slip away. Short names are too alike for that,
    /// unless the letters are the same.
    fn dialect_meant(&'static self, written: &str, op: &str) -> Option<&'static str> {
        if self.dialect_named(written).is_some() {
            return None;
        }
        let is_slip = |known: &&str| {
            let is_shuffled = known.len() == written.len() && known.chars().all(|letter| written.contains(letter));
            osa_distance(written, known) == 1 && (is_shuffled || known.len() > 4)
        };
        let dialects =
            self.all_users_tables().into_iter().map(|table| table.dialect()).chain(self.built_in.names.iter().copied());
        dialects.filter(is_slip).find(|dialect| self.short_names(dialect).contains(&op))
    }
}
