//! The name under which each value and block is printed.

use crate::ir::{Ir, Value};
use crate::syntax::cursor::suffix_len;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stem {
    #[default]
    Missing,
    Number(u32),
    Argument(u32),
    Block(u32),
    /// The name at this offset of the source.
    Source(u32),
    /// An index into `Names::texts`.
    Text(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Name {
    pub stem: Stem,
    /// The position in a group of results plus 1, or 0 outside any group.
    pub member: u32,
}

#[derive(Clone, Default)]
pub struct Names {
    pub(super) names: Vec<Name>,
    /// With their sigils.
    pub(super) texts: Vec<String>,
    /// The next free numbers for values and for blocks among kept names, once they are known.
    pub(super) next_numbers: [Option<u32>; 2],
}

impl Names {
    #[inline]
    pub(super) fn get(&self, value: Value) -> Name {
        self.names.get(value.number() as usize).copied().unwrap_or_default()
    }

    /// Names `count` values from `first` on as one group.
    #[inline]
    pub(super) fn set_group(&mut self, first: Value, count: usize, stem: Stem) {
        for (position, name) in self.names[first.number() as usize..][..count].iter_mut().enumerate() {
            *name = Name { stem, member: if count == 1 { 0 } else { position as u32 + 1 } };
        }
    }

    pub(super) fn add_text(&mut self, text: String) -> Stem {
        self.texts.push(text);
        Stem::Text(self.texts.len() as u32 - 1)
    }

    /// Whether the result shares the name of the one before it.
    #[inline]
    pub fn continues_group(&self, value: Value) -> bool {
        self.get(value).member > 1
    }

    /// Orders the blocks of one region as the text does.
    pub(super) fn rank(&self, label: Value) -> u32 {
        match self.get(label).stem {
            Stem::Block(rank) | Stem::Source(rank) => rank,
            _ => u32::MAX,
        }
    }

    /// As a use spells it, such as `%sum#1`.
    pub fn text(&self, ir: &Ir, value: Value) -> String {
        let mut text = String::new();
        self.write(&mut text, ir, value);
        text
    }

    #[inline]
    pub(super) fn write(&self, out: &mut String, ir: &Ir, value: Value) {
        self.write_group(out, ir, value);
        if let Some(member) = self.get(value).member.checked_sub(1) {
            write_number(out, "#", member);
        }
    }

    #[inline]
    pub(super) fn write_group(&self, out: &mut String, ir: &Ir, value: Value) {
        match self.get(value).stem {
            Stem::Number(number) => write_number(out, "%", number),
            Stem::Argument(number) => write_number(out, "%arg", number),
            Stem::Block(number) => write_number(out, "^bb", number),
            Stem::Text(index) => out.push_str(&self.texts[index as usize]),
            Stem::Source(at) => out.push_str(source_name(ir, at)),
            Stem::Missing => {
                out.push_str(ir.name_offset(value).map_or("<<UNKNOWN SSA VALUE>>", |at| source_name(ir, at)))
            }
        }
    }
}

/// The `%name` or `^name` at this offset.
pub(super) fn source_name(ir: &Ir, at: u32) -> &str {
    let rest = &ir.source()[at as usize..];
    &rest[..1 + suffix_len(&rest.as_bytes()[1..])]
}

#[inline]
fn write_number(out: &mut String, prefix: &str, number: u32) {
    out.push_str(prefix);
    out.push_str(itoa::Buffer::new().format(number));
}

/// The name that an op's table entry suggests, with its sigil, and made safe to print.
pub(super) fn hinted_name(ir: &Ir, op: crate::ir::Op, value: Value) -> Option<String> {
    safe_name(&ir.def(op)?.name_hint?(ir, value)?)
}

pub(super) fn safe_name(hint: &str) -> Option<String> {
    if hint.is_empty() {
        return None;
    }
    // With room for a suffix that makes it unique.
    let mut name = String::with_capacity(hint.len() + 8);
    name.push_str(if hint.starts_with(|c: char| c.is_ascii_digit()) { "%_" } else { "%" });
    for byte in hint.bytes() {
        match byte {
            b' ' => name.push('_'),
            _ if byte.is_ascii_alphanumeric() || b"$._-".contains(&byte) => name.push(byte as char),
            _ => name.push_str(&format!("{byte:X}")),
        }
    }
    Some(name)
}
