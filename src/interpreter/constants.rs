//! The values of attributes.

use super::site::static_shape;
use super::{Datum, Element, Machine, OrMalformed, Outcome, Site, Strided, Tensor, cannot_run};
use crate::ir::{Attr, AttrKind, Dense, Ident, Int, Ir};
use std::cell::OnceCell;
use std::rc::Rc;

/// A tensor constant of at most this many elements is made once and kept. A larger one is freed like any result.
const KEPT_ELEMENTS: usize = 1 << 12;

pub fn from_int(value: Int) -> Datum {
    if value.width() <= 64 { Datum::Bits(value.to_u64().unwrap_or(0)) } else { Datum::Wide(Rc::new(value)) }
}

/// An integer, a float, or a complex number as a pair of floats.
pub fn scalar(attr: Attr) -> Outcome<Datum> {
    match attr.kind() {
        AttrKind::Int(_, value) => Ok(from_int(value.clone())),
        AttrKind::Float(ty, value) => Element::of(*ty).map(|_| Datum::Bits(value.bits() as u64)),
        AttrKind::Array(parts) => Ok(Datum::tuple(parts.iter().map(|&part| scalar(part)).collect::<Outcome<_>>()?)),
        _ => Err(cannot_run("has a kind of constant that the interpreter cannot read")),
    }
}

/// From little-endian bytes: those of every element, or of one for all.
pub fn from_bytes(element: Element, shape: &[usize], bytes: &[u8]) -> Option<Tensor> {
    let size = element.width().div_ceil(8) as usize;
    let scalars = bytes
        .chunks_exact(size)
        .map(|bytes| element.wrap(bytes.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte))));
    let (per_element, count) = (size * element.parts(), super::strided::count(shape));
    if bytes.len() == per_element {
        return Some(Tensor::from_bits(element, &[], scalars).select(shape, std::iter::repeat_n(0, count)));
    }
    (count.checked_mul(per_element) == Some(bytes.len())).then(|| Tensor::from_bits(element, shape, scalars))
}

pub fn from_dense(dense: &Dense) -> Outcome<Tensor> {
    from_bytes(Element::of(dense.ty())?, &static_shape(dense.ty())?, dense.bytes()).or_malformed()
}

/// A blob is in hexadecimal, and starts with four bytes that give its alignment.
fn resource_bytes(ir: &Ir, key: Ident) -> Option<Vec<u8>> {
    let resource = ir.preamble().resources.iter().find(|resource| resource.key == key)?;
    let digits = resource.value.trim_matches('"').strip_prefix("0x")?.as_bytes().get(8..)?;
    let digit = |byte: u8| char::from(byte).to_digit(16);
    digits.chunks_exact(2).map(|pair| Some((digit(pair[0])? << 4 | digit(pair[1])?) as u8)).collect()
}

impl Machine<'_> {
    /// The value of a `dense`, `dense_resource` or `sparse` attribute.
    pub fn constant(&mut self, attr: Attr) -> Outcome<Tensor> {
        let ty = attr.ty().or_malformed()?;
        let (element, shape) = (Element::of(ty)?, static_shape(ty)?);
        self.reserve(element, &shape)?;
        match attr.kind() {
            AttrKind::Dense(dense) => from_dense(dense),
            AttrKind::DenseResource { key, .. } => {
                let tensor = resource_bytes(self.ir, *key).and_then(|bytes| from_bytes(element, &shape, &bytes));
                tensor
                    .ok_or_else(|| cannot_run(format_args!("needs the resource {key}, whose data is not in the file")))
            }
            AttrKind::Sparse { indices, values, .. } => {
                let (indices, values) = (self.constant(*indices)?, self.constant(*values)?);
                (indices.len() == values.len() * shape.len()).or_malformed()?;
                let (mut tensor, view) = (Tensor::zeros(element, &shape), Strided::dense(&shape));
                for entry in 0..values.len() {
                    let index: Vec<_> =
                        (0..shape.len()).map(|axis| indices.i64_at(entry * shape.len() + axis)).collect();
                    tensor.copy_element(view.position(&index)? as usize, &values, entry);
                }
                Ok(tensor)
            }
            _ => Err(cannot_run("has a kind of constant that the interpreter cannot read")),
        }
    }
}

impl Site<'_> {
    /// Compiles the op as a constant.
    pub fn constant(&mut self, attr: Attr) -> Outcome<()> {
        if !attr.is_elements() {
            return self.set(scalar(attr)?);
        }
        let kept = OnceCell::new();
        self.kernel1(move |machine, _| {
            if let Some(kept) = kept.get() {
                return Ok(Datum::clone(kept));
            }
            let tensor = machine.constant(attr)?;
            Ok(if tensor.len() <= KEPT_ELEMENTS { kept.get_or_init(|| tensor.into()).clone() } else { tensor.into() })
        })
    }
}
