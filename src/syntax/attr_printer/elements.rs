//! Prints constants of shaped types.

use super::{AttrPrinter, HEX_DIGITS, write_float};
use crate::ir::{Attr, AttrKind, Dense};

/// mlir-opt prints longer constants in hexadecimal.
const MAX_LISTED_ELEMENTS: usize = 100;

impl AttrPrinter {
    pub(super) fn dense(&mut self, attr: Attr) {
        let is_splat = match attr.kind() {
            AttrKind::DenseStrings { values, .. } => values.len() == 1,
            _ => attr.as_dense().is_some_and(Dense::is_splat),
        };
        if !is_splat && self.elide(attr) {
            return;
        }
        self.out.push_str("dense<");
        self.elements(attr, self.style.hex_above.unwrap_or(MAX_LISTED_ELEMENTS));
        self.out.push('>');
    }

    /// Prints a stand-in for a constant that is too large for the style. False if it is still to be printed.
    fn elide(&mut self, attr: Attr) -> bool {
        let Some(most) = self.style.elide_above else { return false };
        let is_large = attr.ty().and_then(|ty| ty.element_count()).is_some_and(|count| count > most as u64);
        if is_large {
            self.out.push_str("dense_resource<__elided__>");
        }
        is_large
    }

    pub(super) fn sparse(&mut self, indices: Attr, values: Attr) {
        let is_splat = |attr: Attr| attr.as_dense().is_some_and(Dense::is_splat);
        if [indices, values].into_iter().any(|part| !is_splat(part) && self.elide(part)) {
            return;
        }
        self.out.push_str("sparse<");
        if indices.as_dense().is_some_and(|indices| indices.len() > 0) {
            self.elements(indices, usize::MAX);
            self.out.push_str(", ");
            self.elements(values, self.style.hex_above.unwrap_or(MAX_LISTED_ELEMENTS));
        }
        self.out.push('>');
    }

    fn elements(&mut self, attr: Attr, max_listed: usize) {
        match attr.kind() {
            AttrKind::Dense(dense) if dense.is_splat() => self.element(dense, 0),
            AttrKind::Dense(dense) if dense.len() > max_listed => self.hex(dense),
            AttrKind::Dense(dense) => {
                self.nested_lists(dense.ty().shape(), dense.len(), &|printer, index| printer.element(dense, index))
            }
            AttrKind::DenseStrings { ty, values } => {
                let shape = ty.shape().filter(|_| values.len() != 1);
                self.nested_lists(shape, values.len(), &|printer, index| {
                    printer.string(values[index].as_bytes().unwrap_or_default())
                });
            }
            _ => {}
        }
    }

    fn nested_lists(&mut self, shape: Option<&[i64]>, count: usize, element: &dyn Fn(&mut Self, usize)) {
        let shape = shape.unwrap_or_default();
        let lists_starting_at = |index: usize| {
            let list_sizes = shape.iter().rev().scan(1usize, |size, &dimension| {
                *size = size.saturating_mul(dimension as usize);
                Some(*size)
            });
            list_sizes.take_while(|&size| index.is_multiple_of(size)).count()
        };
        self.list(0..count, |printer, index| {
            printer.out.extend(std::iter::repeat_n('[', lists_starting_at(index)));
            element(printer, index);
            printer.out.extend(std::iter::repeat_n(']', lists_starting_at(index + 1)));
        });
    }

    fn element(&mut self, dense: &Dense, index: usize) {
        if !dense.ty().element_or_self().is_complex() {
            return self.scalar(dense, index);
        }
        self.out.push('(');
        self.scalar(dense, 2 * index);
        self.out.push(',');
        self.scalar(dense, 2 * index + 1);
        self.out.push(')');
    }

    fn scalar(&mut self, dense: &Dense, index: usize) {
        if let Some(float) = dense.float_at(index) {
            write_float(&mut self.out, float);
        } else if let Some(int) = dense.int_at(index) {
            let ty = Dense::scalars_of(dense.ty().element_or_self()).0;
            self.int(if int.width() == 1 { crate::ir::Type::i1() } else { ty }, &int);
        }
    }

    fn hex(&mut self, dense: &Dense) {
        let packed: Vec<u8>;
        let mut bytes = dense.bytes();
        if dense.ty().element_or_self().int_width() == Some(1) {
            packed = bytes.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit)).collect();
            bytes = &packed;
        }
        self.out.reserve(2 * bytes.len() + 4);
        self.out.push_str("\"0x");
        let mut digits = [[0; 2]; 2048];
        for chunk in bytes.chunks(digits.len()) {
            for (pair, &byte) in digits.iter_mut().zip(chunk) {
                *pair = [HEX_DIGITS[byte as usize >> 4], HEX_DIGITS[byte as usize & 15]];
            }
            self.out.push_str(std::str::from_utf8(digits[..chunk.len()].as_flattened()).unwrap_or_default());
        }
        self.out.push('"');
    }
}
