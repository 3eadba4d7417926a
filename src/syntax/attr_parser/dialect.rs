//! What starts with `!` or `#`: aliases, and the types and attributes of dialects.

use super::AttrParser;
use crate::ir::{Attr, AttrKind, Part, Type};
use crate::syntax::PResult;
use crate::syntax::cursor::is_word_byte;
use crate::syntax::scan::string_len;

/// Lets known dialects give their types and attributes structure.
///
/// `name` is what follows the `!` or `#`: `tf_type.resource`, or just the dialect for `#tfl<…>`.
/// The parser stands after it. A hook that returns `None` leaves the text as it is written.
pub trait DialectHooks: Sync {
    fn parse_type(&self, name: &str, parser: &mut AttrParser) -> Option<PResult<Type>>;
    fn parse_attr(&self, name: &str, parser: &mut AttrParser) -> Option<PResult<Attr>>;
}

/// The length of the name in a body that could be written `dialect.name<…>`.
fn pretty_name_len(body: &str) -> Option<usize> {
    let len = body.bytes().take_while(|&byte| is_word_byte(byte) && byte != b'$').count();
    let is_pretty = body.starts_with(|first: char| first.is_ascii_alphabetic())
        && (len == body.len() || (body[len..].starts_with('<') && body.ends_with('>')));
    is_pretty.then_some(len)
}

impl<'a> AttrParser<'a> {
    pub(super) fn dialect_type(&mut self) -> PResult<Type> {
        let (at, name) = (self.at(), self.sigil_name(b'!').ok_or_else(|| self.error("invalid type identifier"))?);
        if self.is_alias(name)
            && let Part::Type(ty) = self.expand_alias(at, name)?
        {
            return Ok(ty);
        }
        self.dialect_item(
            &name[1..],
            |name, parser| parser.hooks.parse_type(name, parser),
            |name, text| Type::dialect(name, &[], text),
        )
    }

    /// `ty` is the type that the context gives; without one, an unknown attribute may state its own.
    pub(super) fn dialect_attr(&mut self, ty: Option<Type>) -> PResult<Attr> {
        let (at, name) = (self.at(), self.sigil_name(b'#').ok_or_else(|| self.error("invalid attribute name"))?);
        if self.is_alias(name)
            && let Part::Attr(attr) = self.expand_alias(at, name)?
        {
            return Ok(attr);
        }
        let mut is_opaque = false;
        let opaque = |name: &str, text: &str| {
            is_opaque = true;
            Attr::dialect(name, &[], text)
        };
        let attr = self.dialect_item(&name[1..], |name, parser| parser.hooks.parse_attr(name, parser), opaque)?;
        if is_opaque && ty.is_none() { self.with_optional_type(attr) } else { Ok(attr) }
    }

    pub(super) fn with_optional_type(&mut self, value: Attr) -> PResult<Attr> {
        let ty = if self.eat(":") { Some(self.ty()?).filter(|ty| !ty.is_none()) } else { None };
        Ok(ty.map_or(value, |ty| Attr::new(AttrKind::Typed { value, ty })))
    }

    fn has_body(&self) -> bool {
        self.peek() == b'<' && self.at() == self.previous_end()
    }

    fn is_alias(&self, name: &str) -> bool {
        !name.contains('.') && !self.has_body()
    }

    fn dialect_item<T>(
        &mut self,
        name: &'a str,
        hook: fn(&str, &mut Self) -> Option<PResult<T>>,
        opaque: impl FnOnce(&str, &str) -> T,
    ) -> PResult<T> {
        let after_name = self.cursor.clone();
        if let Some(known) = hook(name, self) {
            return known;
        }
        self.cursor = after_name;
        let start = self.at();
        let text = if self.has_body() { self.dialect_body()? } else { "" };
        let body = text.get(1..text.len().saturating_sub(1)).filter(|_| !name.contains('.'));
        let Some((body, len)) = body.and_then(|body| Some((body, pretty_name_len(body)?))) else {
            return Ok(opaque(name, text));
        };
        // `!dialect<name<…>>` is another spelling of `!dialect.name<…>`.
        let (full_name, after_body) = (format!("{name}.{}", &body[..len]), self.cursor.clone());
        self.seek(start + 1 + len as u32);
        let known = hook(&full_name, self);
        self.cursor = after_body;
        known.unwrap_or_else(|| Ok(opaque(&full_name, &body[len..])))
    }

    /// Consumes `<…>`, in which brackets must balance, and returns it as written.
    pub fn dialect_body(&mut self) -> PResult<&'a str> {
        let bytes = self.searchable_rest();
        let mut open = smallvec::SmallVec::<[u8; 16]>::new();
        let mut at = 0;
        loop {
            match bytes[at..] {
                [bracket @ (b'<' | b'(' | b'[' | b'{'), ..] => open.push(bracket),
                [b'-', b'>', ..] => at += 1,
                // A comparison, as in an integer set.
                [b'>', b'=', ..] if open.last() != Some(&b'<') => {}
                [close @ (b'>' | b')' | b']' | b'}'), ..]
                    if matches!(
                        (open.last(), close),
                        (Some(b'<'), b'>') | (Some(b'('), b')') | (Some(b'['), b']') | (Some(b'{'), b'}')
                    ) =>
                {
                    open.pop();
                }
                [] | [b'>' | b')' | b']' | b'}', ..] => {
                    self.wasted_search = self.wasted_search.saturating_add(at);
                    let bracket = open.last().map_or('<', |&bracket| bracket as char);
                    return Err(self.error(format!("unbalanced '{bracket}' character in pretty dialect name")));
                }
                [b'"', ..] => {
                    at += string_len(&bytes[at..])
                        .ok_or_else(|| self.error_at(self.at() + at as u32, "expected '\"' in string literal"))?
                        - 1
                }
                _ if open.is_empty() => return Err(self.expected("'<'")),
                _ => {}
            }
            at += 1;
            if open.is_empty() {
                return Ok(self.take(at));
            }
        }
    }
}
