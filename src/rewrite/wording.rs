//! Turns a recorded reason into the parts of a sentence.

use crate::ir::{Ir, Mention, Op, Why};

pub enum Phrase {
    Words(&'static str),
    Mention(Mention),
}

/// The op decided on: the first mention, or the op that defines or holds it.
pub fn subject(ir: &Ir, why: &Why) -> Option<Op> {
    match *why.mentions.first()? {
        Mention::Op(op) => Some(op),
        Mention::Value(value) => ir.value_op(value),
        Mention::Block(block) => ir.block_op(block),
        _ => None,
    }
}

pub fn phrases(why: &Why) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    let wording = why.reason.wording;
    let mut start = 0;
    for (at, window) in wording.as_bytes().windows(3).enumerate() {
        if let [b'{', digit @ b'0'..=b'9', b'}'] = window
            && let Some(&mention) = why.mentions.get(usize::from(digit - b'0'))
        {
            phrases.extend([Phrase::Words(&wording[start..at]), Phrase::Mention(mention)]);
            start = at + 3;
        }
    }
    phrases.push(Phrase::Words(&wording[start..]));
    if let Some(name) = why.unknown_op {
        let [before, after] = match name.is_misfit() {
            true => [
                "; opscope does not know this way of writing ",
                " (its generic form is read exactly, and --dialect can load another definition)",
            ],
            false => ["; opscope does not know ", " (--dialect loads a dialect's definitions)"],
        };
        phrases.extend([Phrase::Words(before), Phrase::Mention(Mention::Text(name.as_str())), Phrase::Words(after)]);
    }
    phrases.retain(|phrase| !matches!(phrase, Phrase::Words("")));
    phrases
}
