//! The builtin types.

use super::AttrParser;
use crate::ir::limits::MAX_INT_WIDTH;
use crate::ir::{Attr, AttrKind, DYNAMIC, FloatKind, Signedness, Type, TypeKind};
use crate::syntax::PResult;
use crate::syntax::cursor::is_word_byte;
use crate::syntax::scan::bracketed_len;

/// The sign and the digits of a word such as `ui8`.
fn integer_type_parts(word: &str) -> Option<(Signedness, &str)> {
    let (sign, digits) = match word.as_bytes() {
        [b'i', ..] => (Signedness::Signless, &word[1..]),
        [b's', b'i', ..] => (Signedness::Signed, &word[2..]),
        [b'u', b'i', ..] => (Signedness::Unsigned, &word[2..]),
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((sign, digits))
}

pub fn is_type_keyword(word: &str) -> bool {
    matches!(word, "index" | "none" | "tensor" | "memref" | "vector" | "complex" | "tuple")
        || integer_type_parts(word).is_some()
        || FloatKind::from_name(word).is_some()
}

/// The type that is written as this one word.
pub fn builtin_scalar(word: &str) -> Option<Type> {
    Some(Type::new(match (word, FloatKind::from_name(word)) {
        ("index", _) => TypeKind::Index,
        ("none", _) => TypeKind::None,
        (_, Some(kind)) => TypeKind::Float(kind),
        _ => {
            let (sign, digits) = integer_type_parts(word)?;
            TypeKind::Int { width: digits.parse().ok().filter(|&width| width <= MAX_INT_WIDTH)?, sign }
        }
    }))
}

/// The length of the type that `bytes` starts with, if it is spelt as printers spell it.
fn spelling_len(bytes: &[u8]) -> Option<usize> {
    let plain_len = |bytes: &[u8]| {
        let name = 1 + bytes.get(1..)?.iter().take_while(|&&byte| is_word_byte(byte)).count();
        match bytes.get(name)? {
            b'<' => Some(name + bracketed_len(&bytes[name..])?),
            b'-' => None,
            _ => Some(name),
        }
    };
    if !bytes.starts_with(b"(") {
        return plain_len(bytes);
    }
    let results = bytes[bracketed_len(bytes)?..].strip_prefix(b" -> ")?;
    Some(
        bytes.len() - results.len()
            + if results.starts_with(b"(") { bracketed_len(results) } else { plain_len(results) }?,
    )
}

impl AttrParser<'_> {
    pub fn ty(&mut self) -> PResult<Type> {
        let (common, len) = match self.rest() {
            [b'i', b'3', b'2', next, ..] if !is_word_byte(*next) => (Type::i32(), 3),
            [b'f', b'3', b'2', next, ..] if !is_word_byte(*next) => (Type::f32(), 3),
            [b'i', b'6', b'4', next, ..] if !is_word_byte(*next) => (Type::i64(), 3),
            [b'i', b'n', b'd', b'e', b'x', next, ..] if !is_word_byte(*next) => (Type::index(), 5),
            [b'(', ..] => return self.cached(spelling_len, |parser| &mut parser.function_types, Self::uncached_type),
            _ => return self.cached(spelling_len, |parser| &mut parser.types, Self::uncached_type),
        };
        self.advance(len);
        Ok(common)
    }

    /// Whether the next token can start a type.
    pub fn is_at_type(&self) -> bool {
        matches!(self.peek(), b'(' | b'!') || is_type_keyword(self.peek_word())
    }

    /// One or more types, separated by commas.
    pub fn type_list(&mut self) -> PResult<Vec<Type>> {
        let mut types = vec![self.ty()?];
        while self.eat(",") {
            types.push(self.ty()?);
        }
        Ok(types)
    }

    /// What follows `->`: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> PResult<Vec<Type>> {
        if self.eat("(") { self.list_until(")", Self::ty) } else { Ok(vec![self.ty()?]) }
    }

    fn uncached_type(&mut self) -> PResult<Type> {
        if !self.is_at_type() {
            return Err(self.expected("non-function type"));
        }
        if self.peek() == b'!' {
            return self.dialect_type();
        }
        if self.eat("(") {
            let inputs = self.list_until(")", Self::ty)?.into();
            self.expect("->")?;
            return Ok(Type::new(TypeKind::Function { inputs, results: self.result_types()?.into() }));
        }
        let at = self.at();
        let kind = match self.word().unwrap_or_default() {
            "tensor" => self.in_angles("tensor", Self::tensor_body)?,
            "memref" => self.in_angles("memref", Self::memref_body)?,
            "vector" => self.in_angles("vector", Self::vector_body)?,
            "complex" => self.in_angles("complex", |parser| {
                parser.element_type("complex", |ty| ty.is_int() || ty.is_float()).map(TypeKind::Complex)
            })?,
            "tuple" => {
                self.expect("<")?;
                TypeKind::Tuple(self.list_until(">", Self::ty)?.into())
            }
            word => {
                let too_wide = || self.error_at(at, format!("integer bitwidth is limited to {MAX_INT_WIDTH} bits"));
                return builtin_scalar(word).ok_or_else(too_wide);
            }
        };
        Ok(Type::new(kind))
    }

    fn in_angles(&mut self, name: &str, body: fn(&mut Self) -> PResult<TypeKind>) -> PResult<TypeKind> {
        if !self.eat("<") {
            return Err(self.expected(format_args!("'<' in {name} type")));
        }
        let kind = body(self)?;
        if self.eat(">") { Ok(kind) } else { Err(self.expected(format_args!("'>' in {name} type"))) }
    }

    fn element_type(&mut self, container: &str, is_valid: fn(Type) -> bool) -> PResult<Type> {
        let (at, element) = (self.at(), self.ty()?);
        if is_valid(element) {
            Ok(element)
        } else {
            Err(self.error_at(at, format!("invalid element type for {container}")))
        }
    }

    /// A size in decimal, so that `0xf32` starts with 0.
    fn dimension(&mut self) -> PResult<i64> {
        let (at, len) = (self.at(), self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count());
        self.take(len).parse().map_err(|_| self.error_at(at, "invalid dimension"))
    }

    fn dimension_separator(&mut self) -> PResult<()> {
        if self.peek() != b'x' {
            return Err(self.expected("'x' in dimension list"));
        }
        self.advance(1);
        Ok(())
    }

    /// `4x?x` or `*x`, which gives `None`.
    fn shape(&mut self) -> PResult<Option<Box<[i64]>>> {
        if self.eat("*") {
            return self.dimension_separator().map(|()| None);
        }
        let mut shape = Vec::new();
        while matches!(self.peek(), b'?' | b'0'..=b'9') {
            shape.push(if self.eat("?") { DYNAMIC } else { self.dimension()? });
            self.dimension_separator()?;
        }
        Ok(Some(shape.into()))
    }

    fn tensor_body(&mut self) -> PResult<TypeKind> {
        let shape = self.shape()?;
        let element = self.element_type("tensor", |ty| is_scalar(ty) || ty.is_complex() || ty.is_vector())?;
        let encoding = if self.eat(",") { Some(self.attr()?) } else { None };
        if shape.is_none() && encoding.is_some() {
            return Err(self.error("cannot apply encoding to unranked tensor"));
        }
        Ok(TypeKind::Tensor { shape, element, encoding })
    }

    fn vector_body(&mut self) -> PResult<TypeKind> {
        let (mut shape, mut scalable) = (Vec::new(), Vec::new());
        while matches!(self.peek(), b'[' | b'0'..=b'9') {
            let (at, is_scalable) = (self.at(), self.eat("["));
            let size = self.dimension()?;
            if size == 0 {
                return Err(self.error_at(at, "vector types must have positive constant sizes but got 0"));
            }
            if is_scalable {
                self.expect("]")?;
            }
            self.dimension_separator()?;
            shape.push(size);
            scalable.push(is_scalable);
        }
        Ok(TypeKind::Vector {
            shape: shape.into(),
            scalable: scalable.into(),
            element: self.element_type("vector", is_scalar)?,
        })
    }

    fn memref_body(&mut self) -> PResult<TypeKind> {
        let shape = self.shape()?;
        let element =
            self.element_type("memref", |ty| is_scalar(ty) || ty.is_complex() || ty.is_vector() || ty.is_memref())?;
        let (mut layout, mut space) = (None, None);
        while self.eat(",") {
            let (at, attr) = (self.at(), self.attr()?);
            let is_layout = matches!(attr.kind(), AttrKind::AffineMap(_) | AttrKind::Strided { .. });
            // Of two attributes of unknown dialects, the first can only be a layout.
            if !is_layout && layout.is_none() && space.is_some_and(|first: Attr| first.dialect_name().is_some()) {
                layout = space.take();
            }
            let problem = match (is_layout, space) {
                (true, Some(_)) => Some("expected memory space to be last in memref type"),
                (false, Some(_)) => Some("multiple memory spaces specified in memref type"),
                (true, None) => layout_problem(attr, shape.as_deref()),
                (false, None) => (!is_memory_space(attr)).then_some("unsupported memory space attribute"),
            };
            if let Some(problem) = problem {
                return Err(self.error_at(at, problem));
            }
            *if is_layout { &mut layout } else { &mut space } = Some(attr);
        }
        let layout = layout.filter(|layout| !matches!(layout.kind(), AttrKind::AffineMap(map) if map.is_identity()));
        Ok(TypeKind::MemRef { shape, element, layout, space: space.filter(|space| space.as_i64() != Some(0)) })
    }
}

fn is_scalar(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::Int { .. } | TypeKind::Index | TypeKind::Float(_) | TypeKind::Dialect { .. })
}

fn is_memory_space(attr: Attr) -> bool {
    matches!(
        attr.kind(),
        AttrKind::Int(..) | AttrKind::String(_) | AttrKind::Dict(_) | AttrKind::Typed { .. } | AttrKind::Dialect { .. }
    )
}

fn layout_problem(layout: Attr, shape: Option<&[i64]>) -> Option<&'static str> {
    match (layout.kind(), shape.map(<[i64]>::len)) {
        (_, None) => Some("cannot have a layout for unranked memref type"),
        (AttrKind::AffineMap(map), Some(rank)) if map.dims as usize != rank => {
            Some("memref layout mismatch between rank and affine map")
        }
        (AttrKind::Strided { strides, .. }, Some(rank)) if strides.len() != rank => {
            Some("expected the number of strides to match the rank")
        }
        _ => None,
    }
}
