//! Strings, symbol names and numbers.

use super::AttrParser;
use crate::ir::limits::MAX_INT_VALUE_BITS;
use crate::ir::{Attr, Float, FloatKind, Int, Signedness, Type};
use crate::syntax::PResult;
use num_bigint::{BigInt, BigUint};
use num_traits::{Num, ToPrimitive};
use std::borrow::Cow;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notation {
    Decimal,
    Hex,
    Float,
}

/// A number as written; its type, which gives it meaning, often comes later.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub at: u32,
    pub is_negative: bool,
    pub notation: Notation,
    /// Without a sign or `0x`.
    digits: &'a str,
}

impl Number<'_> {
    fn radix(self) -> u32 {
        if self.notation == Notation::Hex { 16 } else { 10 }
    }

    fn small_magnitude(self) -> Option<u64> {
        u64::from_str_radix(self.digits, self.radix()).ok()
    }

    fn magnitude(self) -> Option<BigUint> {
        let is_short = self.digits.trim_start_matches('0').len() <= MAX_INT_VALUE_BITS as usize / 3;
        is_short.then(|| BigUint::from_str_radix(self.digits, self.radix()).ok())?
    }

    /// `None` if it is out of the type's range.
    fn to_int(self, ty: Type) -> Option<Int> {
        let width = ty.bit_width()?;
        let magnitude = match self.small_magnitude() {
            Some(small) => (u64::BITS - small.leading_zeros() <= width).then(|| Int::from_u64(width, small))?,
            None => Int::from_big(width, BigInt::from(self.magnitude().filter(|big| big.bits() <= width.into())?)),
        };
        if self.is_negative {
            return Some(magnitude.neg()).filter(Int::is_negative);
        }
        let is_signed = ty.is_index() || ty.signedness() == Some(Signedness::Signed);
        Some(magnitude).filter(|value| !(is_signed && value.is_negative()))
    }
}

fn hex_digit(byte: u8) -> Option<u8> {
    (byte as char).to_digit(16).map(|digit| digit as u8)
}

impl<'a> AttrParser<'a> {
    /// A string literal, without its quotes and escapes.
    pub fn string(&mut self) -> PResult<Cow<'a, [u8]>> {
        if self.peek() != b'"' {
            return Err(self.expected("a string"));
        }
        let rest = self.rest();
        let mut unescaped = Vec::new();
        let mut from = 1;
        loop {
            let stop = memchr::memchr3(b'"', b'\\', b'\n', &rest[from..]).map_or(rest.len(), |offset| from + offset);
            let plain = &rest[from..stop];
            let (byte, len) = match rest[stop..] {
                [b'"', ..] => {
                    self.advance(stop + 1);
                    return Ok(if from == 1 { Cow::Borrowed(plain) } else { Cow::Owned([&unescaped, plain].concat()) });
                }
                [b'\\', byte @ (b'"' | b'\\'), ..] => (Some(byte), 2),
                [b'\\', b'n', ..] => (Some(b'\n'), 2),
                [b'\\', b't', ..] => (Some(b'\t'), 2),
                [b'\\', high, low, ..] => (hex_digit(high).zip(hex_digit(low)).map(|(high, low)| high << 4 | low), 3),
                [b'\\', ..] => (None, 1),
                _ => return Err(self.error_at(self.at() + stop as u32, "expected '\"' in string literal")),
            };
            let Some(byte) = byte else {
                return Err(self.error_at(self.at() + stop as u32, "unknown escape in string literal"));
            };
            unescaped.extend_from_slice(plain);
            unescaped.push(byte);
            from = stop + len;
        }
    }

    /// `@name` or `@"name"`, as a string attribute.
    pub fn symbol_name(&mut self) -> PResult<Attr> {
        match self.rest() {
            [b'@', b'"', ..] => {
                self.advance(1);
                Ok(Attr::bytes(&self.string()?))
            }
            [b'@', first, ..] if first.is_ascii_alphabetic() || *first == b'_' => {
                self.advance(1);
                Ok(Attr::string(self.word().unwrap_or_default()))
            }
            [b'@', ..] => Err(self.error("@ identifier expected to start with letter or '_'")),
            _ => Err(self.expected("valid '@'-identifier for symbol name")),
        }
    }

    pub(super) fn number(&mut self) -> PResult<Number<'a>> {
        let is_negative = self.eat("-");
        let (at, rest) = (self.at(), self.rest());
        let run_end =
            |from: usize, accepts: fn(&u8) -> bool| from + rest[from..].iter().take_while(|byte| accepts(byte)).count();
        if matches!(rest, [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) {
            let digits = &self.take(run_end(2, u8::is_ascii_hexdigit))[2..];
            return Ok(Number { at, is_negative, notation: Notation::Hex, digits });
        }
        let mut len = run_end(0, u8::is_ascii_digit);
        if len == 0 {
            return Err(self.expected("an integer or floating point literal"));
        }
        let notation = if rest.get(len) == Some(&b'.') { Notation::Float } else { Notation::Decimal };
        if notation == Notation::Float {
            len = run_end(len + 1, u8::is_ascii_digit);
            len = match rest[len..] {
                [b'e' | b'E', b'0'..=b'9', ..] => run_end(len + 1, u8::is_ascii_digit),
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => run_end(len + 2, u8::is_ascii_digit),
                _ => len,
            };
        }
        Ok(Number { at, is_negative, notation, digits: self.take(len) })
    }

    /// A few digits, with no sign, point or `0x`, are read at once.
    #[inline]
    pub fn integer(&mut self) -> PResult<i64> {
        const MAX_DIGITS: usize = 18;
        let (mut value, rest) = (0, self.rest());
        for (len, &byte) in rest.iter().enumerate().take(MAX_DIGITS) {
            match byte {
                b'0'..=b'9' => value = value * 10 + i64::from(byte - b'0'),
                _ if len == 0 || matches!(byte, b'.' | b'x') => break,
                _ => {
                    self.advance(len);
                    return Ok(value);
                }
            }
        }
        self.any_integer()
    }

    fn any_integer(&mut self) -> PResult<i64> {
        if !matches!(self.peek(), b'-' | b'0'..=b'9') {
            return Err(self.expected("integer value"));
        }
        let number = self.number()?;
        if number.notation == Notation::Float {
            return Err(self.error_at(number.at, "expected integer value"));
        }
        let value =
            number.small_magnitude().map(|magnitude| i128::from(magnitude) * if number.is_negative { -1 } else { 1 });
        value.and_then(|value| value.try_into().ok()).ok_or_else(|| self.error_at(number.at, "integer value too large"))
    }

    /// A double: with a decimal point, or its bits in hexadecimal.
    pub fn float_literal(&mut self) -> PResult<f64> {
        let number = self.number()?;
        Ok(self.number_as_float(number, FloatKind::F64)?.to_f64())
    }

    pub(super) fn number_as_float(&self, number: Number, kind: FloatKind) -> PResult<Float> {
        let refuse = |message| self.error_at(number.at, message);
        match number.notation {
            Notation::Float => {
                let magnitude: f64 = number.digits.parse().map_err(|_| refuse("invalid floating point literal"))?;
                Ok(Float::from_f64(kind, if number.is_negative { -magnitude } else { magnitude }))
            }
            Notation::Decimal => {
                Err(refuse("unexpected decimal integer literal for a floating point value; add a trailing dot"))
            }
            Notation::Hex if number.is_negative => {
                Err(refuse("hexadecimal float literal should not have a leading minus"))
            }
            Notation::Hex => {
                let bits = number
                    .magnitude()
                    .filter(|bits| bits.bits() <= kind.width().into())
                    .and_then(|bits| bits.to_u128());
                Ok(Float::from_bits(
                    kind,
                    bits.ok_or_else(|| refuse("hexadecimal float constant out of range for type"))?,
                ))
            }
        }
    }

    pub(super) fn number_as_int(&self, number: Number, ty: Type) -> PResult<Int> {
        let refuse = |message: &str| self.error_at(number.at, message);
        if number.notation == Notation::Float {
            return Err(refuse("floating point value not valid for specified type"));
        }
        if !ty.is_int_or_index() {
            return Err(refuse("integer literal not valid for specified type"));
        }
        if number.is_negative && ty.is_unsigned_int() {
            return Err(refuse("negative integer literal not valid for unsigned integer type"));
        }
        number.to_int(ty).ok_or_else(|| match ty.int_width() {
            Some(width) if width > MAX_INT_VALUE_BITS => {
                refuse(&format!("integer constant is past the limit of {MAX_INT_VALUE_BITS} bits"))
            }
            _ => refuse("integer constant out of range for attribute"),
        })
    }

    pub(super) fn number_as_attr(&self, number: Number, ty: Type) -> PResult<Attr> {
        Ok(match ty.float_kind() {
            Some(kind) => Attr::new(crate::ir::AttrKind::Float(ty, self.number_as_float(number, kind)?)),
            None => Attr::int(ty, self.number_as_int(number, ty)?),
        })
    }
}
