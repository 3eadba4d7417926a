//! Small pieces of MLIR's text.

use crate::ir::{DYNAMIC, Float, FloatKind};
use crate::syntax::{Aliases, AttrPrinter, write_float};
use std::fmt::{Display, Write};

pub fn quoted(bytes: &[u8]) -> String {
    let mut printer = AttrPrinter::new(Aliases::none());
    printer.string(bytes);
    printer.out
}

/// A name in a dictionary or after `@`, quoted if need be.
pub fn key(name: &[u8]) -> String {
    let mut printer = AttrPrinter::new(Aliases::none());
    printer.key(name);
    printer.out
}

pub fn push_hex(out: &mut String, bytes: &[u8]) {
    out.reserve(2 * bytes.len());
    for &byte in bytes {
        out.extend([byte >> 4, byte & 15].map(|digit| char::from(b"0123456789ABCDEF"[digit as usize])));
    }
}

pub fn hex_string(bytes: &[u8]) -> String {
    let mut text = String::from("\"0x");
    push_hex(&mut text, bytes);
    text + "\""
}

/// With commas between the items.
pub fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        let _ = write!(text, "{}{item}", if index > 0 { ", " } else { "" });
    }
    text
}

pub fn float(kind: FloatKind, bits: u128) -> String {
    let mut text = String::new();
    write_float(&mut text, Float::from_bits(kind, bits));
    text
}

pub fn size(size: i64) -> String {
    if size == DYNAMIC { "?".into() } else { size.to_string() }
}

/// `2x?x`.
pub fn dimensions(shape: &[i64]) -> String {
    shape.iter().map(|&dimension| size(dimension) + "x").collect()
}
