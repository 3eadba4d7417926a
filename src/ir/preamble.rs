//! What a file holds outside its ops: aliases and resources.

use super::{Ident, Part};

#[derive(Clone, Debug, Default)]
pub struct Preamble {
    /// In the order of the text. A name includes its `#` or `!`.
    pub aliases: Vec<(Ident, Part)>,
    /// How many of the aliases must be defined above the ops. The rest are locations.
    pub leading_aliases: usize,
    pub resources: Vec<Resource>,
}

/// One entry between `{-#` and `#-}`.
#[derive(Clone, Debug)]
pub struct Resource {
    /// `dialect_resources` or `external_resources`.
    pub section: Ident,
    /// The dialect or tool that owns the entry.
    pub group: Ident,
    pub key: Ident,
    /// As written, with any quotes.
    pub value: std::sync::Arc<str>,
}
