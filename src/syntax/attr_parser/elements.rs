//! Constants of shaped types: `dense`, `sparse` and `dense_resource`.
//!
//! The type follows the literal. It is read first, so that elements go straight to their bytes.

use super::AttrParser;
use crate::ir::limits::MAX_INT_VALUE_BITS;
use crate::ir::{Attr, AttrKind, Dense, Int, Type};
use crate::syntax::PResult;
use crate::syntax::scan::string_len;

/// The elements of one literal, as they are read.
struct Literal {
    at: u32,
    element: Type,
    /// `None` for one element without brackets.
    shape: Option<Vec<i64>>,
    is_hex: bool,
    bytes: Vec<u8>,
    strings: Vec<Attr>,
}

static HEX_VALUES: [u8; 256] = {
    let mut values = [0xFF; 256];
    let mut digit = 0;
    while digit < 16 {
        values[b"0123456789ABCDEF"[digit] as usize] = digit as u8;
        values[b"0123456789abcdef"[digit] as usize] = digit as u8;
        digit += 1;
    }
    values
};

fn decode_hex(text: &[u8]) -> Option<Vec<u8>> {
    let (pairs, []) = text.strip_prefix(b"0x")?.as_chunks::<2>() else { return None };
    let mut all_digits = 0;
    let decode = |pair: &[u8; 2]| {
        let [high, low] = pair.map(|digit| HEX_VALUES[digit as usize]);
        all_digits |= high | low;
        high << 4 | low
    };
    let bytes = pairs.iter().map(decode).collect();
    (all_digits < 16).then_some(bytes)
}

/// Booleans in hexadecimal come eight to a byte, or as one whole byte for a splat. From MLIR 23 on, each has a byte.
fn unpack_bits(packed: &[u8], count: u64) -> Option<Vec<u8>> {
    match packed {
        [all @ (0 | 0xFF)] => Some(vec![all & 1]),
        _ if packed.len() as u64 == count => Some(packed.iter().map(|byte| byte & 1).collect()),
        _ => (packed.len() as u64 == count.div_ceil(8))
            .then(|| (0..count as usize).map(|bit| packed[bit / 8] >> (bit % 8) & 1).collect()),
    }
}

impl AttrParser<'_> {
    /// Reads `<…> : type`, with `body` for what is in the brackets.
    fn typed_literal(&mut self, ty: Option<Type>, body: fn(&mut Self, Type) -> PResult<Attr>) -> PResult<Attr> {
        self.expect("<")?;
        let start = self.cursor.clone();
        let wasted_before = self.skip_elements()?;
        let (at, ty) = self.shaped_type(ty)?;
        if !ty.has_static_shape() {
            return Err(self.error_at(at, "elements literal type must have static shape"));
        }
        if Dense::scalars_of(ty.element_or_self()).0.int_width().is_some_and(|width| width > MAX_INT_VALUE_BITS) {
            return Err(
                self.error_at(at, format!("the elements are wider than the limit of {MAX_INT_VALUE_BITS} bits"))
            );
        }
        let end = std::mem::replace(&mut self.cursor, start);
        let attr = body(self, ty)?;
        self.expect(">")?;
        self.wasted_search = wasted_before;
        self.cursor = end;
        Ok(attr)
    }

    /// Moves past the next `>`. That counts as a wasted search until the elements have been read, so
    /// it returns the count from before.
    fn skip_elements(&mut self) -> PResult<usize> {
        let bytes = self.searchable_rest();
        let mut at = 0;
        while let Some(found) = memchr::memchr3(b'>', b'"', b'/', &bytes[at..]).map(|offset| at + offset) {
            at = found
                + match bytes[found] {
                    b'>' => {
                        self.advance(found + 1);
                        let wasted = self.wasted_search.saturating_add(found);
                        return Ok(std::mem::replace(&mut self.wasted_search, wasted));
                    }
                    b'"' => string_len(&bytes[found..]).unwrap_or(bytes.len() - found),
                    _ => memchr::memchr(b'\n', &bytes[found..]).unwrap_or(bytes.len() - found),
                };
        }
        self.wasted_search = self.wasted_search.saturating_add(bytes.len());
        Err(self.error("expected '>' after the elements"))
    }

    fn shaped_type(&mut self, known: Option<Type>) -> PResult<(u32, Type)> {
        if known.is_none() {
            self.expect(":")?;
        }
        let (at, ty) = (self.at(), known.map_or_else(|| self.ty(), Ok)?);
        if ty.is_shaped() { Ok((at, ty)) } else { Err(self.error_at(at, "elements literal must be a shaped type")) }
    }

    pub(super) fn dense(&mut self, ty: Option<Type>) -> PResult<Attr> {
        self.typed_literal(ty, |parser, ty| {
            if !parser.is_at(">") {
                let literal = parser.literal(ty.element_or_self())?;
                return parser.literal_as_attr(literal, ty);
            }
            if ty.element_count() != Some(0) {
                return Err(parser.error(format!("parsed zero elements, but type ({ty}) expected at least 1")));
            }
            Ok(no_elements(ty))
        })
    }

    pub(super) fn sparse(&mut self, ty: Option<Type>) -> PResult<Attr> {
        self.typed_literal(ty, |parser, ty| {
            let (at, shape, element) = (parser.at(), ty.shape().unwrap_or_default(), ty.element_or_self());
            let rank = shape.len() as i64;
            if parser.is_at(">") {
                let (indices, values) = (no_elements(Type::tensor(&[0, rank], Type::i64())), no_elements(Type::tensor(&[0], element)));
                return Ok(Attr::new(AttrKind::Sparse { ty, indices, values }));
            }
            let indices = parser.literal(Type::i64())?;
            parser.expect(",")?;
            let values = parser.literal(element)?;
            let index_shape = indices.shape.clone().unwrap_or(vec![1, rank]);
            let value_shape = values.shape.clone().unwrap_or(vec![index_shape[0]]);
            let shapes_agree = value_shape == index_shape[..1] && (index_shape[1..] == [rank] || (index_shape.len() == 1 && rank == 1));
            if !shapes_agree || indices.is_hex {
                return Err(parser.error_at(at, format!("expected shape ({shape:?}); inferred shape of indices literal ({index_shape:?}); inferred shape of values literal ({value_shape:?})")));
            }
            let indices = parser.literal_as_attr(indices, Type::tensor(&index_shape, Type::i64()))?;
            let coordinates = indices.as_dense().and_then(Dense::to_i64s).unwrap_or_default();
            if let Some(bad) = coordinates.iter().zip(shape.iter().cycle()).position(|(index, &size)| !(0..size).contains(index)) {
                return Err(parser.error_at(at, format!("sparse index #{} is not contained within the value shape of '{ty}'", bad / shape.len())));
            }
            let values = parser.literal_as_attr(values, Type::tensor(&value_shape, element))?;
            Ok(Attr::new(AttrKind::Sparse { ty, indices, values }))
        })
    }

    pub(super) fn dense_resource(&mut self, ty: Option<Type>) -> PResult<Attr> {
        self.expect("<")?;
        let key = self.key("resource key")?;
        self.expect(">")?;
        Ok(Attr::new(AttrKind::DenseResource { ty: self.shaped_type(ty)?.1, key }))
    }

    fn literal(&mut self, element: Type) -> PResult<Literal> {
        let mut literal =
            Literal { at: self.at(), element, shape: None, is_hex: false, bytes: Vec::new(), strings: Vec::new() };
        if self.peek() == b'"' && Dense::element_size(element).is_some() {
            literal.is_hex = true;
            literal.bytes = decode_hex(&self.string()?)
                .ok_or_else(|| self.error_at(literal.at, "expected string containing hex digits starting with `0x`"))?;
        } else {
            literal.shape = Some(self.literal_part(&mut literal)?).filter(|shape| !shape.is_empty());
        }
        Ok(literal)
    }

    /// Reads one element or one list, and returns its shape.
    fn literal_part(&mut self, literal: &mut Literal) -> PResult<Vec<i64>> {
        if !self.eat("[") {
            return self.literal_element(literal).map(|()| Vec::new());
        }
        let mut inner = None;
        let items = self.list_until("]", |parser| {
            let shape = parser.nested(|parser| parser.literal_part(literal))?;
            if *inner.get_or_insert_with(|| shape.clone()) != shape {
                return Err(parser.error("tensor literal is invalid; ranks are not consistent between elements"));
            }
            Ok(())
        })?;
        Ok([vec![items.len() as i64], inner.unwrap_or_default()].concat())
    }

    fn literal_element(&mut self, literal: &mut Literal) -> PResult<()> {
        match Dense::scalars_of(literal.element) {
            (part, 2) => {
                self.expect("(")?;
                self.scalar(part, &mut literal.bytes)?;
                self.expect(",")?;
                self.scalar(part, &mut literal.bytes)?;
                self.expect(")")
            }
            (scalar, _) if scalar.bit_width().is_some() => self.scalar(scalar, &mut literal.bytes),
            _ => self.string().map(|string| literal.strings.push(Attr::bytes(&string))),
        }
    }

    fn scalar(&mut self, ty: Type, bytes: &mut Vec<u8>) -> PResult<()> {
        match ty.float_kind() {
            Some(kind) => {
                let number = self.number()?;
                Dense::push_float(bytes, self.number_as_float(number, kind)?);
            }
            None => Dense::push_int(bytes, &self.int_element(ty)?),
        }
        Ok(())
    }

    pub(super) fn int_element(&mut self, ty: Type) -> PResult<Int> {
        let word = self.peek_word();
        if !matches!(word, "true" | "false") {
            let number = self.number()?;
            return self.number_as_int(number, ty);
        }
        if ty.int_width() != Some(1) {
            return Err(self.error("expected i1 type for 'true' or 'false' values"));
        }
        Ok(Int::from_bool(self.take(word.len()) == "true"))
    }

    fn literal_as_attr(&self, literal: Literal, ty: Type) -> PResult<Attr> {
        let Literal { at, element, shape, is_hex, mut bytes, strings } = literal;
        let wanted = ty.shape().unwrap_or_default();
        if let Some(shape) = shape.filter(|shape| shape != wanted) {
            return Err(self.error_at(
                at,
                format!("inferred shape of elements literal ({shape:?}) does not match type ({wanted:?})"),
            ));
        }
        let Some(size) = Dense::element_size(element) else { return Ok(Attr::dense_strings(ty, &strings)) };
        if is_hex {
            let count = ty.element_count().unwrap_or(u64::MAX);
            let fits = bytes.len() == size || count.checked_mul(size as u64) == Some(bytes.len() as u64);
            let checked =
                if element.int_width() == Some(1) { unpack_bits(&bytes, count) } else { fits.then_some(bytes) };
            bytes = checked.ok_or_else(|| {
                self.error_at(at, format!("elements hex data size is invalid for provided type: '{ty}'"))
            })?;
        }
        Ok(Attr::dense(Dense::from_bytes(ty, bytes)))
    }
}

fn no_elements(ty: Type) -> Attr {
    match Dense::element_size(ty.element_or_self()) {
        Some(_) => Attr::dense(Dense::from_bytes(ty, Vec::new())),
        None => Attr::dense_strings(ty, &[]),
    }
}
