//! Guesses the type of a value that unknown syntax defines, from the types that its text and its users' texts mention.

use crate::dialects::REGISTRY;
use crate::input::alias_definitions;
use crate::ir::{Ir, Op, Type, Value};
use crate::syntax::AttrParser;
use crate::syntax::scan::{bracketed_len, string_len};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// How many of a value's users are looked at.
const MAX_USERS: usize = 4;

pub struct TypeGuesser<'a> {
    ir: &'a Ir,
    parsed: FxHashMap<&'a str, Option<Type>>,
}

/// The words of a text, each with any `<…>` after it. Strings and dictionaries are left out.
fn words(text: &str) -> Vec<&str> {
    let (bytes, mut words, mut at) = (text.as_bytes(), Vec::new(), 0);
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$!#@".contains(byte);
    while at < bytes.len() {
        let mut length = bytes[at..].iter().take_while(|byte| is_word(byte)).count();
        if length > 0 {
            if bytes.get(at + length) == Some(&b'<') {
                length += bracketed_len(&bytes[at + length..]).unwrap_or(0);
            }
            words.push(&text[at..at + length]);
        }
        at += match bytes[at] {
            b'"' => string_len(&bytes[at..]).unwrap_or(1),
            b'{' => bracketed_len(&bytes[at..]).unwrap_or(1),
            _ => length.max(1),
        };
    }
    words
}

impl<'a> TypeGuesser<'a> {
    pub fn new(ir: &'a Ir) -> Self {
        Self { ir, parsed: FxHashMap::default() }
    }

    fn parse(&mut self, word: &'a str) -> Option<Type> {
        let source = self.ir.source();
        *self.parsed.entry(word).or_insert_with(|| {
            let aliases =
                alias_definitions(if word.contains(['#', '!']) && !word.starts_with('#') { source } else { "" });
            let text: String = aliases.flat_map(|alias| [alias.text, "\n"]).chain(["(", word, ") -> ()"]).collect();
            let mut parser = AttrParser::new(&text, &REGISTRY);
            while parser.top_level_item().ok()? {}
            parser.ty().ok()?.as_function()?.0.first().copied()
        })
    }

    fn mentioned(&mut self, op: Op) -> Vec<Type> {
        let texts = self.ir.inferred_syntax(op).into_iter().flat_map(|syntax| syntax.texts());
        texts.flat_map(words).filter_map(|word| self.parse(word)).collect()
    }

    /// The likeliest has rank 0: an op's text mostly ends in the types of its results.
    pub fn guess(&mut self, value: Value, rank: usize) -> Option<Type> {
        let ir = self.ir;
        let mut guesses = IndexSet::<Type, FxBuildHasher>::default();
        if value.number() as usize > ir.value_count() {
            return None;
        }
        if let Some(op) = ir.value_op(value) {
            let types = self.mentioned(op);
            let from_end = ir.defining_op(value).map_or(1, |op| ir.result_count(op) - ir.value_index(value));
            guesses.extend(types.len().checked_sub(from_end).map(|index| types[index]));
            guesses.extend(types.into_iter().rev());
        }
        for user in ir.users(value).take(MAX_USERS) {
            guesses.extend(self.mentioned(user));
        }
        guesses.extend([Type::i1(), Type::index()]);
        guesses.get_index(rank).or(guesses.first()).copied()
    }
}
