//! Finds the notations of dialects' types and attributes.

use super::load::enum_def;
use super::{Loaded, NOTHING_BY_HAND, Registry, Strictness, prefix_of};
use crate::ir::{Attr, Context, Ident, Type, locked};
use crate::syntax::notation::{Body, DeclaredNotation, Parameter};
use crate::syntax::{AttrParser, DialectHooks, Notation, PResult};
use crate::tablegen::{EntryKind, NotationEntry};

/// For printers. Whatever made the type or attribute has brought the registry to the context.
pub(in crate::syntax) fn notation_in_context(name: &str, is_type: bool) -> Option<&'static Notation> {
    Context::local::<Loaded>().registry.get()?.notation(name, is_type)
}

/// Likewise, whether the dialect of this type or attribute `keeps_aliases`.
pub(in crate::syntax) fn keeps_aliases_in_context(name: &str) -> bool {
    let registry = Context::local::<Loaded>().registry.get();
    registry.and_then(|registry| registry.dialect_of(name)).is_some_and(|dialect| dialect.keeps_aliases)
}

impl Registry {
    fn load_notation(&'static self, name: &str, is_type: bool) -> Option<Notation> {
        let (kind, sigil) = if is_type { (EntryKind::Type, '!') } else { (EntryKind::Attr, '#') };
        let (prefix, dialect) = (prefix_of(name)?, self.dialect_of(name).unwrap_or(&NOTHING_BY_HAND));
        let theirs = if dialect.is_core { None } else { self.users_entry::<NotationEntry>(kind, name) };
        let ours = self.built_in_table(prefix).and_then(|table| Some((table, table.get(kind, name)?)));
        // The code that was written for our ops counts on our parameters.
        let strictness = if ours.is_none() && theirs.is_some() { Strictness::Exact } else { Strictness::of(dialect) };
        let found: Option<(_, NotationEntry)> = ours.or(theirs);
        let (is_typed, has_alias) = found.as_ref().map_or((false, false), |(_, it)| (it.is_typed, it.has_alias));
        let body = match dialect.notations.iter().find(|custom| custom.name.strip_prefix(sigil) == Some(name)) {
            Some(custom) => Body::Custom(custom),
            None => {
                let (table, entry) = found.filter(|(_, entry)| !entry.parameters.is_empty())?;
                let parameter =
                    |it| Parameter::new(it, &|name| enum_def(table, name), &|text| AttrParser::new(text, self));
                let parameters = entry.parameters.into_iter().map(parameter).collect::<Option<_>>()?;
                Body::Declared(DeclaredNotation::compile(Context::keep(entry.format), parameters)?)
            }
        };
        let alias = has_alias.then(|| Ident::new(&format!("{sigil}{}", &name[prefix.len() + 1..])).as_str());
        Some(Notation {
            body,
            is_typed,
            alias,
            alias_by_dialect: dialect.alias,
            strictness,
            is_tight: dialect.has_tight_notations,
        })
    }
}

impl DialectHooks for Registry {
    fn parse_type(&self, name: &str, parser: &mut AttrParser) -> Option<PResult<Type>> {
        self.dialect_of(name)?.parse_type?(name, parser)
    }

    fn parse_attr(&self, name: &str, parser: &mut AttrParser) -> Option<PResult<Attr>> {
        self.dialect_of(name)?.parse_attr?(name, parser)
    }

    fn notation(&'static self, name: &str, is_type: bool) -> Option<&'static Notation> {
        let (notations, key) = (&self.loaded().notations, (Ident::new(name), is_type));
        let known = locked(notations).get(&key).copied();
        known.unwrap_or_else(|| {
            let made = self.load_notation(name, is_type).map(Context::keep);
            *locked(notations).entry(key).or_insert(made)
        })
    }
}
