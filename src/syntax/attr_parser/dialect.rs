//! What starts with `!` or `#`: aliases, and the types and attributes of dialects.

use super::AttrParser;
use crate::ir::{Attr, AttrKind, Code, Diagnostic, EnumDef, Part, Type};
use crate::syntax::cursor::is_word_byte;
use crate::syntax::registry::Strictness;
use crate::syntax::scan::string_len;
use crate::syntax::{Cursor, Notation, PResult};

/// Lets known dialects give their types and attributes structure.
///
/// `name` is what follows the `!` or `#`: `tf_type.resource`, or just the dialect for `#tfl<…>`.
/// The parser stands after it. Without a hook or a notation, the text stays as it is written.
pub trait DialectHooks: Sync {
    fn parse_type(&self, name: &str, parser: &mut AttrParser) -> Option<PResult<Type>>;
    fn parse_attr(&self, name: &str, parser: &mut AttrParser) -> Option<PResult<Attr>>;
    fn notation(&'static self, name: &str, is_type: bool) -> Option<&'static Notation>;
}

/// What types and attributes of dialects have in common.
trait DialectItem: Sized {
    const SIGIL: char;
    fn new(name: &str, parameters: &[Attr], text: &str) -> Self;
    fn hook(name: &str, parser: &mut AttrParser) -> Option<PResult<Self>>;
}

impl DialectItem for Type {
    const SIGIL: char = '!';

    fn new(name: &str, parameters: &[Attr], text: &str) -> Self {
        Self::dialect(name, parameters, text)
    }

    fn hook(name: &str, parser: &mut AttrParser) -> Option<PResult<Self>> {
        parser.hooks.parse_type(name, parser)
    }
}

impl DialectItem for Attr {
    const SIGIL: char = '#';

    fn new(name: &str, parameters: &[Attr], text: &str) -> Self {
        Self::dialect(name, parameters, text)
    }

    fn hook(name: &str, parser: &mut AttrParser) -> Option<PResult<Self>> {
        parser.hooks.parse_attr(name, parser)
    }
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
        self.dialect_item(&name[1..])
    }

    /// `ty` is the type that the context gives; without one, an attribute may state its own.
    pub(super) fn dialect_attr(&mut self, ty: Option<Type>) -> PResult<Attr> {
        let (at, name) = (self.at(), self.sigil_name(b'#').ok_or_else(|| self.error("invalid attribute name"))?);
        if self.is_alias(name)
            && let Part::Attr(attr) = self.expand_alias(at, name)?
        {
            return Ok(attr);
        }
        let attr: Attr = self.dialect_item(&name[1..])?;
        if ty.is_none() && self.peek() == b':' && self.may_be_typed(attr) {
            self.with_optional_type(attr)
        } else {
            Ok(attr)
        }
    }

    fn may_be_typed(&self, attr: Attr) -> bool {
        let AttrKind::Dialect { name, params, .. } = attr.kind() else { return false };
        params.is_empty() || self.hooks.notation(name.as_str(), false).is_some_and(|notation| notation.is_typed)
    }

    pub(super) fn with_optional_type(&mut self, value: Attr) -> PResult<Attr> {
        let ty = if self.eat(":") { Some(self.ty()?).filter(|ty| !ty.is_none()) } else { None };
        Ok(ty.map_or(value, |ty| Attr::new(AttrKind::Typed { value, ty })))
    }

    /// The dialect attribute of this name, with or without that name.
    pub fn stripped_attr(&mut self, name: &str) -> PResult<Attr> {
        if self.peek() == b'#' {
            self.attr_with_type(Type::none())
        } else {
            self.nested(|parser| parser.stripped(name))
        }
    }

    pub fn stripped_type(&mut self, name: &str) -> PResult<Type> {
        if self.peek() == b'!' { self.ty() } else { self.nested(|parser| parser.stripped(name)) }
    }

    fn stripped<T: DialectItem>(&mut self, name: &str) -> PResult<T> {
        let has_body = self.peek() == b'<';
        self.known_item(name, has_body).unwrap_or_else(|| {
            if !has_body {
                return Err(self
                    .error(format!("the syntax of '{}{name}' is not known", T::SIGIL))
                    .coded(Code::UnknownSyntax));
            }
            Ok(T::new(name, &[], self.dialect_body()?))
        })
    }

    fn has_body(&self) -> bool {
        self.peek() == b'<' && self.at() == self.previous_end()
    }

    fn is_alias(&self, name: &str) -> bool {
        !name.contains('.') && !self.has_body()
    }

    /// Stands after the name. `None`, with nothing consumed, if the text is to be kept as it is written;
    /// where it `can_be_kept`, that goes for what does not fit a built-in notation too.
    fn known_item<T: DialectItem>(&mut self, name: &str, can_be_kept: bool) -> Option<PResult<T>> {
        let start = Cursor::clone(self);
        if let Some(known) = T::hook(name, self) {
            return Some(known);
        }
        self.cursor = start.clone();
        let notation = self.hooks.notation(name, T::SIGIL == '!')?;
        let may_be_other_version = match notation.strictness {
            Strictness::Exact => false,
            Strictness::Core => self.is_tolerant,
            Strictness::Versioned => true,
        };
        match notation.parse(self) {
            Err(error) if can_be_kept && may_be_other_version && error.code != Code::Limit => {
                if error.code == Code::Syntax {
                    self.warn_of_syntax(&format!("{}{name}", T::SIGIL), &error);
                }
                self.cursor = start;
                None
            }
            parameters => Some(parameters.map(|parameters| T::new(name, &parameters, ""))),
        }
    }

    /// Says, once for each name, that `error` has not stopped the reading.
    pub(in crate::syntax) fn warn_of_syntax(&mut self, name: &str, error: &Diagnostic) {
        let message = format!(
            "'{name}' does not fit the syntax that opscope knows, and is kept as written; \
             it may be of another version: {}",
            error.message
        );
        self.warn_once(name, || Some(Diagnostic::warning(Code::UnknownSyntax, error.at, message)));
    }

    fn dialect_item<T: DialectItem>(&mut self, name: &'a str) -> PResult<T> {
        // What follows a bare name is not the item's, so only a notation that takes nothing fits.
        let (start, has_body) = (Cursor::clone(self), self.has_body());
        if let Some(known) = self.known_item(name, true) {
            return known;
        }
        self.cursor = start.clone();
        let text = if has_body { self.dialect_body()? } else { "" };
        if name.contains('.') || !has_body {
            return Ok(T::new(name, &[], text));
        }
        // `!dialect<name…>` is another spelling of `!dialect.name…`.
        let (body, after_body) = (&text[1..text.len() - 1], self.cursor.clone());
        self.seek(start.at() + 1);
        let full_name = format!("{name}.{}", self.word().unwrap_or_default());
        let pretty_len = pretty_name_len(body);
        let may_be_known = pretty_len.is_some() || self.hooks.notation(&full_name, T::SIGIL == '!').is_some();
        let known = if may_be_known { self.known_item(&full_name, true) } else { None };
        let is_whole = self.at() + 1 == after_body.previous_end();
        self.cursor = after_body;
        match (known, pretty_len) {
            (Some(known), _) if is_whole || known.is_err() => known,
            (_, Some(len)) => Ok(T::new(&full_name, &[], &body[len..])),
            _ => Ok(T::new(name, &[], text)),
        }
    }

    /// The name of a case or, for flags, several, perhaps in quotes. `what` names it in an error.
    pub fn enum_value(&mut self, cases: &EnumDef, what: &str) -> PResult<u64> {
        let at = self.at();
        let mut value = match self.peek() {
            b'"' => cases.read(&String::from_utf8_lossy(&self.string()?)),
            _ => self.word().and_then(|word| cases.value_of(word)),
        };
        while let Some(bits) = value.filter(|_| !cases.separator.is_empty()) {
            let mut ahead = Cursor::clone(self);
            let next = ahead.eat(cases.separator.trim()).then(|| cases.value_of(ahead.word()?)).flatten();
            // A comma may also lead on to something else.
            let Some(next) = next.filter(|_| ahead.peek() != b'=') else { break };
            (self.cursor, value) = (ahead, Some(bits | next));
        }
        value.ok_or_else(|| {
            let words: Vec<&str> = cases.cases.iter().take(40).map(|case| case.0).collect();
            self.error_at(at, format!("expected '{what}' to be one of: {}", words.join(", ")))
        })
    }

    /// Whether `name =` comes next.
    pub fn is_at_key(&self) -> bool {
        let mut ahead = Cursor::clone(self);
        ahead.word().is_some() && ahead.peek() == b'='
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
