//! The builtin attributes, but for constants of shaped types, affine ones and locations.

use super::AttrParser;
use super::literals::Notation;
use crate::ir::{Attr, AttrKind, DYNAMIC, Dict, Ident, Type};
use crate::syntax::PResult;
use crate::syntax::scan::bracketed_len;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

impl AttrParser<'_> {
    pub fn attr(&mut self) -> PResult<Attr> {
        // A dictionary counts its own level.
        if self.peek() == b'{' { self.dict().map(Attr::dict) } else { self.nested(|parser| parser.any_attr(None)) }
    }

    /// An attribute whose type is known, so that no `: type` follows it.
    pub fn attr_with_type(&mut self, ty: Type) -> PResult<Attr> {
        self.nested(|parser| parser.any_attr(Some(ty)))
    }

    fn any_attr(&mut self, ty: Option<Type>) -> PResult<Attr> {
        match self.peek() {
            b'"' => {
                let string = Attr::bytes(&self.string()?);
                if ty.is_none() { self.with_optional_type(string) } else { Ok(string) }
            }
            b'-' | b'0'..=b'9' => self.number_attr(ty),
            b'[' => {
                self.advance(1);
                Ok(Attr::new(AttrKind::Array(self.list_until("]", Self::attr)?.into())))
            }
            b'{' => self.dict().map(Attr::dict),
            b'@' => self.symbol_ref(),
            b'#' => self.dialect_attr(ty),
            _ => self.keyword_attr(ty),
        }
    }

    fn keyword_attr(&mut self, ty: Option<Type>) -> PResult<Attr> {
        let word = self.peek_word();
        let parse: fn(&mut Self, Option<Type>) -> PResult<Attr> = match word {
            "true" => |_, _| Ok(Attr::bool(true)),
            "false" => |_, _| Ok(Attr::bool(false)),
            "unit" => |_, _| Ok(Attr::unit()),
            "dense" => Self::dense,
            "sparse" => Self::sparse,
            "dense_resource" => Self::dense_resource,
            "array" => |parser, _| parser.dense_array(),
            "affine_map" => |parser, _| parser.affine_map(),
            "affine_set" => |parser, _| parser.integer_set(),
            "strided" => |parser, _| parser.strided(),
            "distinct" => |parser, _| parser.distinct(),
            "loc" => |parser, _| parser.parenthesized_location(),
            _ if self.is_at_type() => return self.ty().map(Attr::of_type),
            _ => return Err(self.expected("attribute value")),
        };
        self.advance(word.len());
        parse(self, ty)
    }

    pub(in crate::syntax) fn number_attr(&mut self, ty: Option<Type>) -> PResult<Attr> {
        let number = self.number()?;
        let ty = match ty {
            Some(ty) => ty,
            None if self.eat(":") => self.ty()?,
            None if number.notation == Notation::Float => Type::f64(),
            None => Type::i64(),
        };
        self.number_as_attr(number, ty)
    }

    fn symbol_ref(&mut self) -> PResult<Attr> {
        let mut path = vec![self.symbol_name()?];
        while self.eat("::") {
            path.push(self.symbol_name()?);
        }
        Ok(Attr::new(AttrKind::Symbol(path.into())))
    }

    /// `{name = value, flag}`.
    pub fn dict(&mut self) -> PResult<Dict> {
        if self.peek() != b'{' {
            return Err(self.expected("'{' in attribute dictionary"));
        }
        self.cached(bracketed_len, |parser| &mut parser.dicts, Self::uncached_dict)
    }

    fn uncached_dict(&mut self) -> PResult<Dict> {
        self.advance(1);
        let mut entries = SmallVec::<[(Ident, Attr); 8]>::new();
        // Filled only once the keys are out of order, which in printed IR they never are.
        let mut seen = FxHashSet::default();
        while !self.eat("}") {
            if !entries.is_empty() && !self.eat(",") {
                return Err(self.expected("'}' in attribute dictionary"));
            }
            let (at, name) = (self.at(), self.key("attribute name")?);
            if seen.is_empty() && entries.last().is_some_and(|last| last.0.as_str() >= name.as_str()) {
                seen.extend(entries.iter().map(|entry| entry.0));
            }
            if !seen.is_empty() && !seen.insert(name) {
                return Err(self.error_at(at, format!("duplicate key '{name}' in dictionary attribute")));
            }
            entries.push((name, if self.eat("=") { self.attr()? } else { Attr::unit() }));
        }
        Ok(Dict::new(entries))
    }

    /// A bare or quoted name.
    pub(super) fn key(&mut self, what: &str) -> PResult<Ident> {
        if let Some(word) = self.word() {
            return Ok(self.ident(word));
        }
        let at = self.at();
        if self.peek() != b'"' {
            return Err(self.expected(what));
        }
        match self.string()? {
            name if name.is_empty() => Err(self.error_at(at, format!("expected valid {what}"))),
            name => Ok(Ident::new(&String::from_utf8_lossy(&name))),
        }
    }

    fn dense_array(&mut self) -> PResult<Attr> {
        self.expect("<")?;
        let (at, element) = (self.at(), self.ty()?);
        match element.bit_width().filter(|_| !element.is_index()) {
            None => return Err(self.error_at(at, format!("expected integer or float type, got: '{element}'"))),
            Some(width) if width % 8 != 0 && !element.is_i1() => {
                return Err(self.error_at(at, "element type bitwidth must be a multiple of 8"));
            }
            Some(_) => {}
        }
        if !self.is_at(">") {
            if !self.eat(":") {
                return Err(self.expected("':' after dense array type"));
            }
            if self.is_at(">") {
                return Err(self.expected("an integer or floating point literal"));
            }
        }
        self.dense_array_until(element, ">")
    }

    /// The elements of a dense array, and then `close`.
    pub fn dense_array_until(&mut self, element: Type, close: &str) -> PResult<Attr> {
        let small_int = |parser: &mut Self| Ok(parser.int_element(element)?.to_i64().unwrap_or_default());
        Ok(Attr::new(if element == Type::i32() {
            AttrKind::I32Array(self.list_until(close, small_int)?.into_iter().map(|value| value as i32).collect())
        } else if element == Type::i64() {
            AttrKind::I64Array(self.list_until(close, small_int)?.into())
        } else {
            let value = |parser: &mut Self| match element.is_float() {
                true => parser.number_attr(Some(element)),
                false => Ok(Attr::int(element, parser.int_element(element)?)),
            };
            AttrKind::DenseArray { element, values: self.list_until(close, value)?.into() }
        }))
    }

    fn strided(&mut self) -> PResult<Attr> {
        let stride = |parser: &mut Self| if parser.eat("?") { Ok(DYNAMIC) } else { parser.integer() };
        self.expect("<")?;
        self.expect("[")?;
        let strides = self.list_until("]", stride)?.into();
        let mut offset = 0;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = stride(self)?;
        }
        self.expect(">")?;
        Ok(Attr::new(AttrKind::Strided { strides, offset }))
    }

    fn distinct(&mut self) -> PResult<Attr> {
        self.expect("[")?;
        let at = self.at();
        let id = u64::try_from(self.integer()?).map_err(|_| self.error_at(at, "expected distinct ID"))?;
        self.expect("]")?;
        self.expect("<")?;
        let value = if self.is_at(">") { Attr::unit() } else { self.attr()? };
        self.expect(">")?;
        if *self.distinct.entry(id).or_insert(value) != value {
            return Err(self.error_at(at, "referenced attribute does not match previous definition"));
        }
        Ok(Attr::new(AttrKind::Distinct { id, value }))
    }
}
