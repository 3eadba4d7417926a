//! Hashes the text of unknown syntax as if its aliases were written out and its blanks and locations removed.

use crate::input::alias_definitions;
use crate::ir::{InferredSyntax, Ir, KeptPiece};
use crate::syntax::scan::{bracketed_len, string_len};
use crate::syntax::suffix_len;
use rustc_hash::FxHashMap;

const MODULUS: u64 = (1 << 61) - 1;
const BASE: u64 = 0x0b5a_d4ec_eda1_ce2b;

/// A polynomial hash, so that an alias is appended in one step, however much it stands for.
#[derive(Clone, Copy)]
struct Hash {
    value: u64,
    scale: u64,
}

impl Hash {
    const EMPTY: Self = Self { value: 0, scale: 1 };

    fn append(&mut self, other: Self) {
        let reduce = |wide: u128| {
            let folded = (wide as u64 & MODULUS) + (wide >> 61) as u64;
            if folded >= MODULUS { folded - MODULUS } else { folded }
        };
        self.value = reduce(u128::from(self.value) * u128::from(other.scale) + u128::from(other.value));
        self.scale = reduce(u128::from(self.scale) * u128::from(other.scale));
    }

    fn append_bytes(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.append(Self { value: u64::from(byte) + 1, scale: BASE }));
    }
}

pub struct TextHasher<'a> {
    aliases: FxHashMap<&'a [u8], Hash>,
}

impl<'a> TextHasher<'a> {
    pub fn new(ir: &'a Ir) -> Self {
        let mut hasher = Self { aliases: FxHashMap::default() };
        for alias in alias_definitions(ir.source()) {
            let mut hash = Hash::EMPTY;
            hasher.append_text(&mut hash, alias.value.as_bytes());
            hasher.aliases.insert(alias.name.as_bytes(), hash);
        }
        hasher
    }

    pub fn hash(&self, text: &InferredSyntax) -> u64 {
        let mut hash = Hash::EMPTY;
        for piece in &text.pieces {
            match piece {
                KeptPiece::Text(text) => self.append_text(&mut hash, text.as_bytes()),
                KeptPiece::Operand(_) | KeptPiece::Argument { .. } => hash.append_bytes(b"%"),
                KeptPiece::Successor(_) => hash.append_bytes(b"^"),
                KeptPiece::Region(_) => hash.append_bytes(b"{}"),
            }
        }
        hash.value
    }

    pub fn hash_text(&self, text: &str) -> u64 {
        let mut hash = Hash::EMPTY;
        self.append_text(&mut hash, text.as_bytes());
        hash.value
    }

    fn append_text(&self, hash: &mut Hash, mut text: &[u8]) {
        while let Some(&first) = text.first() {
            let len = match first {
                b'"' => string_len(text).unwrap_or(text.len()),
                b'#' | b'!' => 1 + suffix_len(&text[1..]),
                b'l' if text.starts_with(b"loc(") => bracketed_len(&text[3..]).map_or(text.len(), |len| 3 + len),
                _ => suffix_len(text).max(1),
            };
            let (token, rest) = text.split_at(len.min(text.len()));
            let alias =
                if matches!(first, b'#' | b'!') && !rest.starts_with(b"<") { self.aliases.get(token) } else { None };
            match alias {
                Some(&alias) => hash.append(alias),
                None if first.is_ascii_whitespace() || token.starts_with(b"loc(") => {}
                None => hash.append_bytes(token),
            }
            text = rest;
        }
    }
}
